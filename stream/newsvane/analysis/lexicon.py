"""A language's dictionaries and a profile's parameters, as plain data."""

from dataclasses import dataclass, field
from enum import IntEnum, IntFlag
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct

from newsvane.records import Entity


class Modifier(IntEnum):
    NONE = 0
    NEGATION = 1
    NEGATION_AFTER = 2
    ENHANCER = 3
    DIMINISHER = 4


class Cue(IntFlag):
    """What a word says about the capitalised words around it."""

    TITLE = 1
    SPEECH = 2
    COMPANY = 4
    LEGAL = 8
    ORGANIZATION = 16
    PLACE = 32
    PARTICLE = 64
    LINK = 128
    COMMON = 256
    GIVEN = 512


class Weights(NamedTuple):
    """A term's worth: `value` under `paper`, and under `news` when it stands before or after the name."""

    value: float
    before: float
    after: float


class Listed(NamedTuple):
    """An entity and the names that it goes by in one language."""

    entity: Entity
    aliases: list[str]
    own: bool  # from the user's list, which wins over the shipped one


Factor = Annotated[float, Meta(ge=-10, le=10)]
Share = Annotated[float, Meta(ge=0, le=10)]


class Profile(Struct, frozen=True, forbid_unknown_fields=True):
    """The scorer's parameters. The defaults are those of `news` for a dictionary that has not been fitted."""

    fitted: bool = True  # use `before`, `after` and the factors below, not `value` and the paper's modifiers
    reach: Annotated[int, Meta(ge=1, le=50)] = 12  # words on either side of the name
    fade_before: Share = 0.9  # per word of distance
    fade_after: Share = 0.9
    past_clause: Share = 0.5  # when a comma or the like lies between term and name
    past_name: Share = 0.5  # when another name does
    negation: Factor = -0.75
    enhancer: Factor = 1.5
    diminisher: Factor = 0.5
    subjective: Factor = 0.0  # a term counts 1 + subjective * (its sentence's subjectivity - 0.5) times
    positive_above: Share = 0.5
    negative_below: Annotated[float, Meta(ge=-10, le=0)] = -0.5


PAPER = Profile(
    fitted=False,
    reach=6,
    fade_before=1,
    fade_after=1,
    past_clause=1,
    past_name=1,
    positive_above=0,
    negative_below=0,
)


@dataclass(frozen=True)
class Classifier:
    """A linear subjectivity classifier over single tokens."""

    weights: dict[str, float] = field(default_factory=dict)
    bias: float = 0.0
    quoted: float = 1.0  # factor for tokens between quotation marks
    length_power: float = 0.0  # the sum is divided by the number of tokens to this power


@dataclass(frozen=True)
class Lexicon:
    language: str
    version: str = ""
    terms: dict[str, Weights] = field(default_factory=dict)
    modifiers: dict[str, Modifier] = field(default_factory=dict)
    news: Profile = field(default_factory=Profile)
    prefixes: list[str] = field(default_factory=list)
    negation_prefixes: list[str] = field(default_factory=list)
    negation_suffixes: list[str] = field(default_factory=list)
    abbreviations: list[str] = field(default_factory=list)
    endings: dict[str, list[str]] = field(default_factory=dict)  # a name's last letters -> what replaces them
    cues: dict[str, int] = field(default_factory=dict)  # word -> Cue flags
    clues: dict[str, bool] = field(default_factory=dict)  # term -> is it strong?
    classifier: Classifier = field(default_factory=Classifier)
