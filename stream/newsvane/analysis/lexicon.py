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
    """What a word says about the words around it, and chiefly the capitalised ones."""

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
    SURNAME = 1024
    LOCATION = 2048
    ORDINARY = 4096
    IMPERSONAL = 8192
    PERSONAL = 16384
    CONTRAST = 32768  # "but": it parts clauses, as a comma does
    SURNAME_ENDING = 65536
    VERB_ENDING = 131072
    WORD_ENDING = 262144
    NOUN_ENDING = 524288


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

    reach: Annotated[int, Meta(ge=1, le=50)] = 24  # words on either side of the name

    # A term's weight is multiplied by these, once for each such thing between it and the name:
    per_word: Share = 0.96
    per_comma: Share = 0.9  # or dash, bracket or "but"
    per_colon: Share = 0.55  # or semicolon
    per_name: Share = 0.85
    per_term: Share = 0.75
    per_speech_verb: Share = 0.7
    # and by these, where they apply:
    claimed: Share = 0.2  # it is close to a name in another clause, and this name is close to a term
    speaker: Share = 0.75  # the name stands next to a verb of saying
    attributive: Share = 0.5  # another name follows at once, which is the one spoken of
    enhanced: Share = 1.4
    diminished: Share = 0.7
    negated_positive: Factor = -0.8
    negated_negative: Factor = -0.4
    subjective: Factor = 0.0  # 1 + subjective * (the sentence's subjectivity - 0.5)

    positive_above: Share = 0.75
    negative_below: Annotated[float, Meta(ge=-10, le=0)] = -0.75


# The scorer knows this one by its identity, and then uses the terms' values and the paper's modifiers.
PAPER = Profile(reach=6, positive_above=0, negative_below=0)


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
    ordinary: str = ""  # words that are no names, with spaces between: too many to take one by one
    clues: dict[str, bool] = field(default_factory=dict)  # term -> is it strong?
    classifier: Classifier = field(default_factory=Classifier)
