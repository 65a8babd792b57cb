"""Says what a run of capitalised words is, from the cues in it and around it."""

from itertools import pairwise, repeat

import numpy as np

from newsvane.analysis.arrays import Flags, Ints, where
from newsvane.analysis.hashing import Hasher
from newsvane.analysis.lexicon import Cue

# Plain integers, because the enumeration's own operators are slow.
(
    TITLE, SPEECH, COMPANY, LEGAL, ORGANIZATION, PLACE, PARTICLE, LINK, COMMON, GIVEN,
    SURNAME, LOCATION, ORDINARY, IMPERSONAL, PERSONAL, CONTRAST, SURNAME_ENDING, VERB_ENDING, _, _LAST,
) = map(int, Cue)  # fmt: skip
# What its writing adds. A JOINED word follows a hyphen; an OPENING one starts its sentence.
LISTED, COUNTRY, ACRONYM, JOINED, OPENING, INITIAL, HONORIFIC, BRIDGE = (
    _LAST << shift for shift in range(1, 9)
)
ENDINGS = 2 * _LAST - SURNAME_ENDING
INFLECTING = GIVEN | SURNAME | LOCATION
NO_NAME = ORDINARY | TITLE | SPEECH | LEGAL | COMMON | ORGANIZATION | PLACE | COMPANY

UNCLASSED, PERSON, INSTITUTION = range(3)
# What has a capital: each word of any name, only the first unless it is a person's, all nouns, nothing.
EACH_WORD, FIRST_WORD, NOUNS, NO_CAPITALS = range(4)
_LONGEST_PERSON = 7  # tokens
_MOST_VERDICTS = 1 << 16


def _is_name(cue: int) -> bool:
    """Whether a word can be part of a person's name, now that something else speaks for one."""
    return bool(cue & (GIVEN | SURNAME | INITIAL | PARTICLE) or not cue & NO_NAME)


def _person(cues: tuple[int, ...], before: int, after: int, nouns: bool) -> tuple[int, int] | None:
    """Where in a run a person's name starts and ends. With `nouns`, any noun has a capital."""
    size = len(cues)
    introduced = before & TITLE or (before | after) & SPEECH

    def end_of(last: int) -> int:
        # Further words belong to the name until one is ordinary: "gab Anna Berg Geld".
        while last < size and (cues[last] & JOINED or cues[last - 1] & (INITIAL | PARTICLE) or goes_on(last)):
            last += 1
        return last

    def goes_on(at: int) -> bool:
        if nouns and not cues[at - 1] & GIVEN:
            return bool(cues[at] & (SURNAME | PARTICLE)) and not cues[at] & ORDINARY
        return _is_name(cues[at]) and not cues[at] & (ACRONYM | COUNTRY)

    for at, (cue, following) in enumerate(pairwise(cues)):
        weak = cue & (NO_NAME | LOCATION)
        if cue & GIVEN and (
            not weak or (_is_name(following) and (introduced or following & (ORDINARY | SURNAME) != ORDINARY))
        ):
            if following & JOINED and following & LISTED:
                return None  # "Kim-Trump talks"
            if (cue & ACRONYM and not following & ACRONYM) or (weak and following & (LOCATION | COUNTRY)):
                continue
            first = at
            while first and (
                cues[first] & JOINED or (not nouns and not cues[first - 1] & ~(INITIAL | JOINED))
            ):
                first -= 1
            return first, end_of(at + 2)

    first = 0
    while first < size and cues[first] & (NO_NAME | COUNTRY | LOCATION | BRIDGE):
        if cues[first] & (INITIAL | PARTICLE) and not cues[first] & BRIDGE:
            break
        if cues[first] & SURNAME and not cues[first] & OPENING and (before & TITLE or cues[-1] & GIVEN):
            break
        first += 1
    words = [cue for cue in cues[first:] if not cue & (JOINED | BRIDGE)]
    if not words or not all(map(_is_name, cues[first:])):
        return None
    union = 0
    for cue in cues[first:]:
        union |= cue
    if (
        cues[-1] & INITIAL
        or union & (COUNTRY | ACRONYM * (not cues[-1] & PERSONAL))
        or (union & LISTED and (len(words) == 1 or not cues[-1] & LISTED))
    ):
        return None
    if cues[-1] & PERSONAL and size > 1:
        return first, size
    surname_first = len(words) == 2 and cues[-1] & (GIVEN | NO_NAME | LOCATION) == GIVEN
    known = cues[-1] & (SURNAME | SURNAME_ENDING) and not cues[-1] & (NO_NAME | LOCATION)
    if before & TITLE and not first and not union & LOCATION:
        return 0, end_of(1)
    if nouns:
        return (size - 1, size) if known and not cues[-1] & JOINED else None
    if before & IMPERSONAL and not (surname_first or introduced):
        return None
    if len(words) == 1:
        return (first, size) if known or (introduced and not union & (LOCATION | ORDINARY)) else None
    unknown = len(words) <= 3 and not union & (LOCATION | ORDINARY | PARTICLE | LISTED)
    if surname_first or known or cues[0] & INITIAL or unknown or (introduced and not union & LOCATION):
        return first, size
    return None


def classify(
    cues: tuple[int, ...], union: int, before: int, after: int, writing: int
) -> tuple[int, int, int]:
    """What a run is, and where in it the name starts and ends."""
    size, nothing = len(cues), (UNCLASSED, 0, 0)
    if writing == NO_CAPITALS:
        shown = (before | after) & (TITLE | SPEECH) or cues[1] & (GIVEN | ORDINARY) != ORDINARY
        end = size - (size > 2 and cues[-1] & (GIVEN | ORDINARY) == ORDINARY and not cues[-2] & PARTICLE)
        return (PERSON, 0, end) if shown and not union & (PLACE | ORGANIZATION | COMPANY) else nothing
    # "Michael Park" and "Anna Church" are people only where the sentence treats them so.
    if size == 2 and cues[0] & (GIVEN | NO_NAME) == GIVEN and (before | after) & (TITLE | SPEECH):
        return PERSON, 0, size
    # A person's name may follow an employer's with no comma between.
    ends_in_name = (
        size > 2 and cues[-2] & (GIVEN | NO_NAME | JOINED) == GIVEN and not cues[-1] & (NO_NAME | JOINED)
    )
    if ends_in_name and union & (ORGANIZATION | PLACE) and not cues[0] & (GIVEN | PLACE * (size == 3)):
        return PERSON, size - 2, size
    if not union & LISTED:
        if size > 1 and (cues[-1] & COMPANY or union & ORGANIZATION):
            plain = (
                writing == NOUNS
                and all(cue & NO_NAME for cue in cues)
                and cues[-1] & (ORGANIZATION | JOINED) != ORGANIZATION
            )
            return nothing if plain or cues[-1] & PLACE else (INSTITUTION, 0, size)
        if (before & LEGAL and not union & (COUNTRY | GIVEN)) or (size > 1 and after & ACRONYM):
            return INSTITUTION, 0, size
    if before & PLACE or any(
        cue & (PLACE | ORGANIZATION | COMPANY) and not cue & (GIVEN | SURNAME) for cue in cues
    ):
        return nothing
    if union & (PLACE | ORGANIZATION) and (before & IMPERSONAL or not cues[0] & GIVEN):
        return nothing
    # A second capital is no accident, even on an ordinary word.
    second_capital = writing == FIRST_WORD and size == 2 and cues[1] == ORDINARY and not before & IMPERSONAL
    if second_capital and not cues[0] & ~(GIVEN | OPENING) and (cues[0] != OPENING or after & SPEECH):
        return PERSON, 0, size
    name = _person(cues, before, after, writing == NOUNS)
    return (PERSON, *name) if name and name[1] - name[0] <= _LONGEST_PERSON else nothing


class Verdicts:
    """`classify` for many runs. Few of them differ in their cues, so it remembers what it has said."""

    def __init__(self) -> None:
        self._known: dict[int, int] = {}

    def of(self, cues: Ints, sizes: Ints, *around: Ints) -> tuple[Ints, Ints, Ints]:
        """`cues` are those of all the runs, one after the other. `around` are the further arguments."""
        if len(self._known) > _MOST_VERDICTS:
            self._known.clear()
        end = sizes.cumsum()
        keys = Hasher(cues.astype(np.uint32))(end - sizes, end).view(np.int64)
        for column in sizes, *around:
            keys = (keys ^ keys >> 29) * 0x2545F4914F6CDD1D + column
        packed = np.fromiter(map(self._known.get, keys.tolist(), repeat(-1)), np.intp, len(keys))
        if len(new := where(packed < 0)):
            words, columns = tuple(cues.tolist()), (keys, end - sizes, end, *around)
            for key, a, b, *rest in zip(*(column[new].tolist() for column in columns), strict=True):
                if key not in self._known:
                    kind, first, last = classify(words[a:b], *rest)
                    self._known[key] = kind << 16 | first << 8 | last
            packed[new] = list(map(self._known.__getitem__, keys[new].tolist()))
        return packed >> 16, packed >> 8 & 255, packed & 255


def lone_people(cue: Ints, before: Ints, after: Ints, nouns: bool) -> Flags:
    """Which runs of one word name a person."""
    free = cue & (LISTED | COUNTRY | ACRONYM | INITIAL | JOINED | LINK | PARTICLE | PERSONAL) == 0
    known = (cue & (GIVEN | SURNAME) != 0) | (cue & (SURNAME_ENDING | OPENING) == SURNAME_ENDING)
    plain = cue & (NO_NAME | LOCATION) == 0
    titled = (
        (before & TITLE != 0)
        & (after & ORGANIZATION == 0)
        & (plain | (cue & (SURNAME | LOCATION) == SURNAME))
    )
    alone = (
        plain & (before & (IMPERSONAL | PLACE | LEGAL) == 0) & (after & (JOINED | PLACE | ORGANIZATION) == 0)
    )
    if not nouns:
        known |= ((before | after) & SPEECH != 0) | ((after & PERSONAL != 0) & (before & LINK == 0))
    return free & (titled | (before & HONORIFIC != 0) | (alone & known))
