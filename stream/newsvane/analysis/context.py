"""Finds the terms within reach of each mention, with their modifiers and what lies between."""

from dataclasses import dataclass

import numpy as np

from newsvane.analysis.arrays import Flags, Floats, Ints, Spans, indexes, ranges, where
from newsvane.analysis.automaton import NEGATED, TERM
from newsvane.analysis.characters import MARK
from newsvane.analysis.folding import Tokens
from newsvane.analysis.lexicon import PAPER, Modifier, Profile
from newsvane.analysis.matching import Matches
from newsvane.analysis.name_rules import CONTRAST, SPEECH
from newsvane.analysis.sentences import Sentences

MODIFIER_REACH = 3
_BESIDE = 3  # words from a name to a term of its own
_SENTENCE_GAP = 64  # words put between sentences: more than any reach
_LONGEST_COMPOUND = 16  # tokens; past it the parts count as words, which bounds the terms within reach

# What can lie between a term and a name. One running sum counts all five, in twelve bits each.
OBSTACLES = ("comma", "colon", "name", "term", "speech_verb")
_BITS = 12
_COMMA, _COLON, _NAME, _TERM, _SPEECH_VERB = (1 << _BITS * place for place in range(len(OBSTACLES)))
_CLAUSES = _NAME - 1  # the bits of commas and colons
_MARK_COUNTS = np.zeros(ord("—") + 2, np.int64)
_MARK_COUNTS[[ord(mark) for mark in ",—-()"]] = _COMMA
_MARK_COUNTS[[ord(mark) for mark in ";:"]] = _COLON


@dataclass(frozen=True)
class TermTable:
    """One item per dictionary entry. Entry 0 is unused."""

    text: list[str]
    value: Floats
    weight: Floats  # (entry, side): before the name, after it
    modifier: Ints
    counts: Flags  # is it worth anything under the profile in use?


@dataclass(frozen=True)
class Context:
    """All that a profile needs to score the mentions of a batch."""

    # Per term.
    span: Spans  # with its modifiers; the value is the dictionary entry
    negated: Flags
    strength: Ints  # enhancers less diminishers

    # Per pair of a mention and a term, by mention and then by position.
    mention: Ints
    term: Ints
    after: Flags
    words_between: Ints
    between: Ints  # (obstacle, pair)
    claimed: Flags
    speaker: Flags
    attributive: Flags
    subjectivity: Floats


def _word_positions(tokens: Tokens, sentences: Sentences, names: Spans | None) -> Ints:
    """Per token: the number of its word. Each of the `names` is one word, whatever its length."""
    step = ((tokens.kind != MARK) & ~tokens.joined).astype(np.int32)
    joined = where(tokens.joined)
    chain = _LONGEST_COMPOUND // 2
    step[joined[chain:][joined[chain:] - joined[:-chain] <= _LONGEST_COMPOUND]] = 1
    if names is not None:
        step[indexes(names.start + 1, names.end)] = 0
    step[sentences.start] += _SENTENCE_GAP
    return step.cumsum(out=step)


def _modify(
    found: Spans, in_word: Flags, table: TermTable, position: Ints, clause: Ints
) -> tuple[Spans, Flags, Ints]:
    """Let each modifier act on its term. One that finds none stays, with whatever weight it has itself."""
    kind = table.modifier[found.value]
    modifier, target = where(kind != 0), where((kind == 0) & (table.value[found.value] != 0))
    start, end, negated = found.start.copy(), found.end.copy(), in_word.copy()
    strength, kept = np.zeros(len(start), np.intp), np.ones(len(start), np.bool_)
    if len(modifier) and len(target):

        def near(first: Ints, second: Ints) -> Flags:
            gap = position[start[second]] - position[end[first] - 1]
            return (first < second) & (gap <= MODIFIER_REACH) & (clause[first] == clause[second])

        following = target.searchsorted(modifier)
        ahead, behind = target.take(following, mode="clip"), target.take(following - 1, mode="clip")
        forward = near(modifier, ahead)
        acts = forward | ((kind[modifier] == Modifier.NEGATION_AFTER) & near(behind, modifier))
        modifier, term = modifier[acts], np.where(forward, ahead, behind)[acts]
        kind = kind[modifier]
        negated[term[kind <= Modifier.NEGATION_AFTER]] = True
        np.add.at(strength, term, (kind == Modifier.ENHANCER).astype(np.intp) - (kind == Modifier.DIMINISHER))
        np.minimum.at(start, term, found.start[modifier])
        np.maximum.at(end, term, found.end[modifier])
        kept[modifier] = False
    return Spans(start, end, np.where(kept, found.value, 0)), negated, strength


def _obstacles(tokens: Tokens, names: Spans, in_name: Flags, terms: Ints, cues: Ints) -> Ints:
    """Per token: how many of each obstacle come before it."""
    counts = np.zeros(len(tokens) + 1, np.int64)
    at = counts[1:]
    is_free = ~(in_name[tokens.marks] | tokens.joined.take(tokens.marks + 1, mode="clip"))
    at[tokens.marks] = _MARK_COUNTS.take(tokens.mark_code, mode="clip") * is_free
    at[names.start] += _NAME
    at[terms] += _TERM
    cued = where(cues != 0)
    at[cued] += (cues[cued] & SPEECH != 0) * _SPEECH_VERB + (cues[cued] & CONTRAST != 0) * _COMMA
    return counts.cumsum(out=counts)


def _beside(spans: Spans, others: Spans, position: Ints, before: Ints) -> Flags:
    """Which spans have one of the others, which are in order, close by in their own clause."""
    beside = np.zeros(len(spans.start), np.bool_)
    if len(others.start):
        following = others.start.searchsorted(spans.start)
        for left, right in (
            (others.end.take(following - 1, mode="clip"), spans.start),
            (spans.end, others.start.take(following, mode="clip")),
        ):
            close = (left <= right) & (position[right] - position[left - 1] <= _BESIDE)
            beside |= close & ((before[right] - before[left]) & _CLAUSES == 0)
    return beside


def find_context(
    matches: Matches,
    sentences: Sentences,
    subjectivity: Floats,
    names: Spans,
    in_name: Flags,
    mentions: Spans,
    table: TermTable,
    profile: Profile,
) -> Context:
    """`names` holds every name, scored or not, by start."""
    tokens, single, phrases = matches.tokens, matches.single(TERM), matches.phrases(TERM)
    found = matches.longest(single.take(~in_name[single.start]), phrases.take(~phrases.touch(in_name)))
    position = _word_positions(tokens, sentences, None if profile is PAPER else names)
    cues = (matches.cues & (SPEECH | CONTRAST)) * ~in_name
    speech = cues & SPEECH != 0
    before = _obstacles(tokens, names, in_name, found.start[table.value[found.value] != 0], cues)
    clause = before[found.start] & (0 if profile is PAPER else _CLAUSES)
    span, negated, strength = _modify(
        found, matches.words(NEGATED, found.start) != 0, table, position, clause
    )

    counts = where(table.counts[span.value])
    found, span = found.take(counts), span.take(counts)
    first, last = position[mentions.start], position[mentions.end - 1]
    mention, term = ranges(
        position[found.end - 1].searchsorted(first - profile.reach),
        position[found.start].searchsorted(last + profile.reach, "right"),
    )
    term_start, term_end, _ = found.take(term)
    after = term_start >= mentions.start[mention]
    left = np.where(after, mentions.end[mention], term_end)
    right = np.where(after, term_start, mentions.start[mention])
    between = before[right] - before[left]

    # In "Acme praised, Norvia condemned" each name has a term of its own; in "Acme, Norvia rally" they share.
    has_own_term = _beside(mentions, span.take(table.value[span.value] != 0), position, before)
    beside_name = _beside(span, names, position, before)
    says = speech[mentions.end] | (speech[mentions.start - 1] & (first - position[mentions.start - 1] <= 1))
    says |= speech[mentions.end + 1] & (position[mentions.end + 1] - last <= 2)
    return Context(
        span=span,
        negated=negated[counts],
        strength=strength[counts],
        mention=mention,
        term=term,
        after=after,
        words_between=np.maximum(position[right] - position[left - 1] - 1, 0),
        between=between >> _BITS * np.arange(len(OBSTACLES))[:, None] & (1 << _BITS) - 1,
        claimed=beside_name[term] & has_own_term[mention] & (between & _CLAUSES != 0),
        speaker=says[mention],
        attributive=in_name[mentions.end][mention],
        subjectivity=subjectivity[sentences.of_token[mentions.start]][mention],
    )
