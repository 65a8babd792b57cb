"""Finds people and organisations that are on no list, among the runs of capitalised words."""

from dataclasses import dataclass

import numpy as np

from newsvane.analysis.arrays import Flags, Ints, Spans, among, indexes, spans_of, where
from newsvane.analysis.characters import CASELESS, DIGIT, LOWER
from newsvane.analysis.folding import ALL_CAPITALS, APOSTROPHE, CAPITALISED, DOT, Tokens
from newsvane.analysis.name_forms import NameForms
from newsvane.analysis.name_rules import (
    ACRONYM,
    BRIDGE,
    COMMON,
    COMPANY,
    COUNTRY,
    EACH_WORD,
    ENDINGS,
    FIRST_WORD,
    GIVEN,
    HONORIFIC,
    IMPERSONAL,
    INITIAL,
    INSTITUTION,
    JOINED,
    LEGAL,
    LINK,
    LISTED,
    NO_CAPITALS,
    NO_NAME,
    NOUNS,
    OPENING,
    ORDINARY,
    ORGANIZATION,
    PARTICLE,
    PERSON,
    PERSONAL,
    PLACE,
    SPEECH,
    SURNAME,
    SURNAME_ENDING,
    TITLE,
    UNCLASSED,
    Verdicts,
    lone_people,
)
from newsvane.analysis.sentences import Sentences

_LONGEST_RUN = 12  # tokens
_PERSONAL_REACH = 12  # tokens from a name to a "she" or "died" that shows it to be a person's
_LONGEST_SYLLABLE = 5
_LONGEST_HONORIFIC = 3  # Mr, Dr, Mme, Sir: unlike "General", these stand before nothing but a name


@dataclass(frozen=True)
class Guesses:
    names: Spans  # values are PERSON or INSTITUTION
    others: Spans  # runs that might refer back to a name
    places: Spans  # runs such as "Rhode Island" and "Trump Tower", whose words name nobody
    cues: Ints  # per token, with those that its writing gives


def declares_acronym(tokens: Tokens, end: Ints) -> Flags:
    """Whether "(ABC)" follows the spans that end there."""
    return (
        (tokens.code(end) == ord("("))
        & (tokens.shape[end + 1] == ALL_CAPITALS)
        & (tokens.code(end + 2) == ord(")"))
    )


def _members(tokens: Tokens, cues: Ints, taken: Flags, sentences: Sentences, forms: NameForms) -> Ints:
    """The tokens that can be a word of an unlisted name. Adds to their `cues` what their writing shows."""
    capitals = where(tokens.shape != 0)
    cue = cues[capitals]
    cue &= ~(ENDINGS)  # a word that is only the ending has none
    cues[capitals] = cue = cue | forms.cues_by_spelling(tokens, capitals, cue)
    initial = (tokens.size(capitals) == 1) & (tokens.code(capitals + 1) == DOT)
    previous = capitals - 1
    after_given = (cues[previous] & (GIVEN | NO_NAME) == GIVEN) & (tokens.shape[previous] != 0)
    plain = (cue & (COMMON | TITLE) == 0) | (after_given & (cue & COMMON == 0))
    # The French "M." is a title, unless it follows another initial.
    letters = where(initial)
    plain[letters] |= (
        (cue[letters] & TITLE == 0)
        | after_given[letters]
        | initial[letters - 1] & (capitals[letters - 1] == capitals[letters] - 2)
    )
    # In A Headline Like This One, Capitals Say Nothing, so only known names and the next word are trusted.
    sentence = sentences.of_token[capitals]
    opening = sentences.start[sentence] == capitals
    small = np.logical_or.reduceat((tokens.kind == LOWER) & (tokens.end - tokens.start > 2), sentences.start)
    headline = ~small & (np.bincount(sentence, minlength=len(small)) > 4)
    in_headline = headline[sentence]
    plain &= ~in_headline | after_given | ((cue & (GIVEN | SURNAME) != 0) & (cue & ORDINARY == 0))
    plain |= (
        (cue & (GIVEN | COMMON) == GIVEN | COMMON)
        & (tokens.shape[capitals + 1] != 0)
        & ~(opening | in_headline)
    )
    plain &= ~taken[capitals]
    members, cue = capitals[plain], cue[plain]
    cue |= (tokens.shape[members] == ALL_CAPITALS) * ACRONYM | tokens.joined[members] * JOINED
    cues[members] = cue | initial[plain] * INITIAL | opening[plain] * OPENING
    if forms.has_capitals:
        return members

    member = np.zeros(len(tokens), np.bool_)
    caseless = tokens.kind == CASELESS
    given = where(caseless & (cues & (GIVEN | COMMON) == GIVEN))
    following = given + 1
    member[members] = member[given] = True
    # The surname, after any particles: "bin", "Abu".
    for _ in range(2):
        following = following + (cues[following] & PARTICLE != 0)
    following = following[caseless[following] & (cues[following] & ~(GIVEN | LISTED) == 0)]
    cues[following] |= forms.cues_by_spelling(tokens, following, cues[following])
    member[following] = True
    return where(member & ~taken)


def _runs(tokens: Tokens, cues: Ints, members: Ints, nouns: bool) -> Spans:
    """Members joined into runs. A run's value is the union of its members' cues."""
    left, right = members[:-1], members[1:]
    gap, first, last = right - left - 1, cues[left + 1], cues[right - 1]
    first_code, last_code = tokens.code(left + 1), tokens.code(right - 1)
    letter = tokens.size(left) == 1
    bridged = (first_code == ord("&")) | (letter & ((first_code == DOT) | (first_code == APOSTROPHE)))
    bridged |= (first_code == ord(",")) & (cues[right] & COMPANY != 0)
    particles = (first & PARTICLE != 0) & ((last & PARTICLE != 0) | (last_code == APOSTROPHE))
    particles &= (cues[right] | cues[left]) & (LISTED | COUNTRY) == 0
    if nouns:
        particles &= (cues[left] & GIVEN != 0) & (cues[right] & (ORGANIZATION | ORDINARY) == 0)
    joins = (gap == 0) | ((gap == 1) & bridged) | ((gap <= 2) & particles)
    links = (gap <= 2) & (first & LINK != 0) & ((last & (LINK | COMMON) != 0) | (last_code == APOSTROPHE))

    def grouped(joins: Flags) -> tuple[Ints, Ints]:
        starts = where(np.concatenate([[True], ~joins]))
        return starts, np.bitwise_or.reduceat(cues[members], starts)

    starts, union = grouped(joins)
    joins[starts[1:] - 1] = links[starts[1:] - 1] & (union[:-1] & ORGANIZATION != 0)
    starts, union = grouped(joins)
    return Spans(members[starts], members[np.append(starts[1:], len(members)) - 1] + 1, union)


def _ends_in_syllable(
    tokens: Tokens, cues: Ints, forms: NameForms, start: Ints, end: Ints, kind: Ints
) -> Flags:
    """Which people's names go on after a hyphen, as "Lee Sang-hyun" does and "Anna Berg-led" does not."""
    goes_on = tokens.joined[end] & (kind == PERSON) & (end - start == 2)
    if len(asked := where(goes_on)):
        word = end[asked]
        longest = np.maximum.reduce([tokens.size(word - back) for back in range(3)])
        unknown = cues[word] | forms.cues_by_spelling(tokens, word, cues[word]) == 0
        goes_on[asked] = (longest <= _LONGEST_SYLLABLE) & unknown & (tokens.kind[word] == LOWER)
    return goes_on


def guess_names(
    tokens: Tokens,
    cues: Ints,
    listed: Spans,
    gives_way: Flags,
    sentences: Sentences,
    forms: NameForms,
    verdicts: Verdicts,
) -> Guesses:
    """A listed name of one word may turn out to be part of a longer one, as in "Michael Jordan"."""
    one_word = listed.end - listed.start == 1
    cues = cues.copy()
    cues[listed.start[one_word]] |= np.where(gives_way[one_word], COUNTRY, LISTED).astype(np.int32)
    members = _members(tokens, cues, listed.take(~one_word).cover(len(tokens)), sentences, forms)
    if not len(members):
        return Guesses(spans_of([]), spans_of([]), spans_of([]), cues)
    runs = _runs(tokens, cues, members, forms.capitalises_nouns)
    runs = runs.take(runs.end - runs.start <= _LONGEST_RUN)
    start, end, union = runs

    previous = start - 1
    code = tokens.code(previous)
    quoted = (code == ord('"')) & (tokens.end[previous] == tokens.start[start])
    previous -= ((code == DOT) | quoted) & (sentences.of_token[previous] == sentences.of_token[start])
    cue, capital = cues[previous], tokens.shape[previous] != 0
    before = cue & np.where(quoted, LEGAL, TITLE | SPEECH | LEGAL | IMPERSONAL | PLACE * capital)
    before |= ((cue & (PLACE | ORGANIZATION) != 0) & (previous == end - 2)) * IMPERSONAL
    before |= cue & (LINK | COMMON) * (previous == start - 1)
    before |= quoted * IMPERSONAL * (sentences.of_token[start - 2] == sentences.of_token[start])
    short = (tokens.size(previous) <= _LONGEST_HONORIFIC) & (tokens.shape[previous] == CAPITALISED)
    before |= (short & (before & TITLE != 0)) * HONORIFIC
    after = cues[end] & (SPEECH | PLACE | ORGANIZATION) | declares_acronym(tokens, end) * ACRONYM
    after |= (tokens.joined[end] | (tokens.kind[end] == DIGIT)) * JOINED
    personal = np.append(where(cues & PERSONAL != 0), len(tokens) - 1)
    personal = personal[personal.searchsorted(end)]
    shown = (personal - end < _PERSONAL_REACH) & (sentences.of_token[personal] == sentences.of_token[start])
    apposition = (tokens.code(end) == ord(",")) & ((cues[end + 1] | cues[end + 2]) & TITLE != 0)
    # An unknown word that does something, and follows no preposition, is mostly a person.
    acting = where((union & ~OPENING == 0) & (before & (COMMON | LINK) == 0) & (tokens.kind[end] == LOWER))
    shown[acting] |= forms.are_verbs(tokens, end[acting])
    after |= ((shown | apposition) & (end - start == 1)) * PERSONAL

    caseless, lone = tokens.kind[start] == CASELESS, end - start == 1
    word = lone & ~caseless & (tokens.size(start) > 1)
    person = word & lone_people(union, before, after, forms.capitalises_nouns)
    # Once a person, a person throughout the article.
    key = tokens.hash[start].view(np.int64) + sentences.articles(start)
    doubtful = where(word & ~person & (union & (NO_NAME | ACRONYM | LISTED | COUNTRY) == 0))
    person[doubtful] = among(key[doubtful], key[person])
    kind = person * PERSON
    kind[word & (before & LEGAL != 0) & (union & (LISTED | COUNTRY) == 0)] = INSTITUTION
    first, last, chosen = start.copy(), end.copy(), where(~lone)
    if forms.inflection.inflects and not forms.capitalises_nouns:
        # Only the first word of "Karlova univerzita" has a capital.
        adjective = word & (after & ORGANIZATION != 0) & (tokens.shape[end] == 0)
        adjective &= union & ~(ORDINARY | SURNAME_ENDING) == 0
        kind[adjective], last[adjective] = INSTITUTION, end[adjective] + 1
    if len(chosen):
        inside = indexes(start[chosen], end[chosen])
        capitals = NOUNS if forms.capitalises_nouns else FIRST_WORD if forms.script else EACH_WORD
        kind[chosen], *edges = verdicts.of(
            # What joins a name's words ("von", a dot) says nothing else.
            np.where(tokens.kind[inside] <= LOWER, PARTICLE | BRIDGE, cues[inside]),
            (end - start)[chosen],
            union[chosen],
            before[chosen] & ~(LINK | COMMON),
            after[chosen],
            np.where(caseless[chosen], NO_CAPITALS, capitals),
        )
        first[chosen], last[chosen] = start[chosen] + edges
    if not forms.inflection.inflects:
        last += _ends_in_syllable(tokens, cues, forms, first, last, kind)
    is_name, is_place = kind != UNCLASSED, ~lone & (union & PLACE != 0)
    return Guesses(
        Spans(first, last, kind).take(is_name),
        runs.take(~is_name & ~is_place),
        runs.take(~is_name & is_place),
        cues,
    )
