"""Finds people and organisations that are on no list, among the runs of capitalised words."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, pairwise

import numpy as np

from newsvane.analysis.arrays import Flags, Ints, Spans, ranges, spans_of, where
from newsvane.analysis.characters import CASELESS, LOWER
from newsvane.analysis.folding import ALL_CAPITALS, APOSTROPHE, DOT, Tokens
from newsvane.analysis.lexicon import Cue
from newsvane.analysis.sentences import Sentences

# Plain integers, because the enumeration's own operators are slow.
TITLE, SPEECH, COMPANY, LEGAL, ORGANIZATION, PLACE, PARTICLE, LINK, COMMON, GIVEN = map(int, Cue)
# What this module adds to a token's cues.
LISTED, COUNTRY, ACRONYM = (GIVEN << shift for shift in (1, 2, 3))

UNCLASSED, PERSON, INSTITUTION = range(3)
_LONGEST_PERSON, _LONGEST_RUN = 6, 12  # tokens


@dataclass(frozen=True)
class Guesses:
    names: Spans  # values are PERSON or INSTITUTION
    others: Spans  # runs that might refer back to a name


def declares_acronym(tokens: Tokens, end: Ints) -> Flags:
    """Whether "(ABC)" follows the spans that end there."""
    return (
        (tokens.code(end) == ord("("))
        & (tokens.shape[end + 1] == ALL_CAPITALS)
        & (tokens.code(end + 2) == ord(")"))
    )


def _members(tokens: Tokens, cues: Ints, taken: Flags, sentences: Sentences) -> Ints:
    """The tokens that can be a word of an unlisted name."""
    capitals = where(tokens.shape != 0)
    cue = cues[capitals]
    initial = (tokens.size(capitals) == 1) & (tokens.code(capitals + 1) == DOT)
    after_given = (cues[capitals - 1] & GIVEN != 0) & (tokens.shape[capitals - 1] != 0)
    plain = (cue & (COMMON | TITLE) == 0) | initial | (after_given & (cue & COMMON == 0))
    # In A Headline Like This One, Capitals Say Nothing, so only a first name and the next word are trusted.
    small = sentences.total((tokens.kind == LOWER) & (tokens.end - tokens.start > 2))
    sentence = sentences.of_token[capitals]
    headline = (small == 0) & (np.bincount(sentence, minlength=len(small)) > 4)
    plain &= ~headline[sentence] | after_given | (cue & GIVEN != 0)
    member = np.zeros(len(tokens), np.bool_)
    member[capitals[plain]] = True

    given = where((tokens.kind == CASELESS) & (cues & GIVEN != 0))
    following = given + 1
    member[given] = True
    member[following[(tokens.kind[following] == CASELESS) & (cues[following] & ~GIVEN & ~LISTED == 0)]] = True
    return where(member & ~taken)


def _runs(tokens: Tokens, cues: Ints, members: Ints) -> Spans:
    """Members joined into runs. A run's value is the union of its members' cues."""
    left, right = members[:-1], members[1:]
    gap, first, last = right - left - 1, cues[left + 1], cues[right - 1]
    first_code, last_code = tokens.code(left + 1), tokens.code(right - 1)
    letter = tokens.size(left) == 1
    bridged = (first_code == ord("&")) | (letter & ((first_code == DOT) | (first_code == APOSTROPHE)))
    bridged |= (first_code == ord(",")) & (cues[right] & COMPANY != 0)
    particles = (first & PARTICLE != 0) & ((last & PARTICLE != 0) | (last_code == APOSTROPHE))
    particles &= (cues[right] | cues[left]) & (LISTED | COUNTRY) == 0
    joins = (gap == 0) | ((gap == 1) & bridged) | ((gap <= 2) & particles)
    links = (gap <= 2) & (first & LINK != 0) & ((last & (LINK | COMMON) != 0) | (last_code == APOSTROPHE))

    def grouped(joins: Flags) -> tuple[Ints, Ints]:
        starts = where(np.concatenate([[True], ~joins]))
        return starts, np.bitwise_or.reduceat(cues[members], starts)

    starts, union = grouped(joins)
    joins[starts[1:] - 1] = links[starts[1:] - 1] & (union[:-1] & ORGANIZATION != 0)
    starts, union = grouped(joins)
    return Spans(members[starts], members[np.append(starts[1:], len(members)) - 1] + 1, union)


@lru_cache(maxsize=2**14)
def _classify(cues: tuple[int, ...], union: int, before: int, after: int, caseless: bool) -> tuple[int, int]:
    """What a run is and how many of its first tokens are not part of the name."""
    size = len(cues)
    if not caseless and not union & LISTED:
        if size > 1 and (cues[-1] & COMPANY or union & ORGANIZATION) and not before & TITLE:
            return (UNCLASSED if cues[-1] & PLACE else INSTITUTION), 0
        if (before & LEGAL and not union & COUNTRY) or (size > 1 and after & ACRONYM):
            return INSTITUTION, 0
    if union & (PLACE | ORGANIZATION | COMPANY) or before & PLACE:
        return UNCLASSED, 0
    if caseless:
        is_person = size > 1 and (before & TITLE or cues[0] & cues[1] & GIVEN)
        return (PERSON if is_person else UNCLASSED), 0
    for skipped, cue in enumerate(cues[:-1]):
        if cue & GIVEN and size - skipped <= _LONGEST_PERSON:
            unknown_first = skipped == 1 and before & TITLE and not cues[0]
            return PERSON, 0 if unknown_first else skipped
    introduced = before & TITLE or (size > 1 and (before | after) & SPEECH)
    if introduced and size <= 4 and not union & (LISTED | COUNTRY | ACRONYM):
        return PERSON, 0
    return UNCLASSED, 0


def guess_names(tokens: Tokens, cues: Ints, listed: Spans, gives_way: Flags, sentences: Sentences) -> Guesses:
    """A listed name of one word may turn out to be part of a longer one, as in "Michael Jordan"."""
    one_word = listed.end - listed.start == 1
    cues = cues | (tokens.shape == ALL_CAPITALS) * np.int32(ACRONYM)
    cues[listed.start[one_word]] |= np.where(gives_way[one_word], COUNTRY, LISTED).astype(np.int32)
    members = _members(tokens, cues, listed.take(~one_word).cover(len(tokens)), sentences)
    if not len(members):
        return Guesses(spans_of([]), spans_of([]))
    runs = _runs(tokens, cues, members)
    runs = runs.take(runs.end - runs.start <= _LONGEST_RUN)
    start, end, union = runs

    previous = start - 1
    code = tokens.code(previous)
    previous -= ((code == DOT) | (code == ord('"'))) & (
        sentences.of_token[previous] == sentences.of_token[start]
    )
    before = cues[previous] & np.where(code == ord('"'), LEGAL, TITLE | SPEECH | LEGAL)
    before |= cues[previous] & PLACE * (tokens.shape[previous] != 0)
    after = (cues[end] & SPEECH) | declares_acronym(tokens, end) * ACRONYM
    telling = (end - start > 1) & ((union & (GIVEN | COMPANY | ORGANIZATION) | before | after) != 0)
    chosen = where(telling | (before & (TITLE | LEGAL) != 0))

    inner = tuple(cues[ranges(start[chosen], end[chosen])[1]].tolist())
    verdicts = map(
        _classify,
        [inner[a:b] for a, b in pairwise([0, *(end - start)[chosen].cumsum().tolist()])],
        *(column[chosen].tolist() for column in (union, before, after, tokens.kind[start] == CASELESS)),
    )
    kind, skipped = np.zeros((2, len(start)), np.intp)
    kind[chosen], skipped[chosen] = np.fromiter(chain.from_iterable(verdicts), np.intp).reshape(-1, 2).T
    is_name = kind != UNCLASSED
    return Guesses(
        Spans(start + skipped, end, kind).take(is_name), runs.take(~is_name & (union & PLACE == 0))
    )
