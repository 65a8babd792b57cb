"""Scores mentions from the terms around them. Both profiles are parameters of this one scorer."""

from dataclasses import dataclass

import numpy as np

from newsvane.analysis.arrays import Flags, Floats, Ints, Spans, ranges, where
from newsvane.analysis.characters import MARK
from newsvane.analysis.folding import Tokens
from newsvane.analysis.lexicon import Modifier, Profile
from newsvane.analysis.sentences import Sentences

MODIFIER_REACH = 3
STEPS = 8  # fitted values are whole eighths, which add up exactly in any order
_SENTENCE_GAP = 64  # words put between sentences: more than any reach
_LONGEST_COMPOUND = 16  # tokens; past it the parts count as words, which bounds the terms within reach
_CLAUSE_MARKS = np.array([ord(mark) for mark in ",;:—-()"])


@dataclass(frozen=True)
class TermTable:
    """One item per dictionary entry. Entry 0 is unused."""

    text: list[str]
    value: Floats
    weight: Floats  # (entry, side): before the name, after it
    modifier: Ints


@dataclass(frozen=True)
class Context:
    """The terms within reach of each mention: all that a profile needs to score them."""

    # Per term.
    span: Spans  # with its modifiers; the value is the dictionary entry
    negated: Flags
    strength: Ints  # enhancers less diminishers

    # Per pair of a mention and a term, by mention and then by position.
    mention: Ints
    term: Ints
    after: Flags
    distance: Ints  # in words; 1 for neighbours
    past_clause: Flags
    past_name: Flags
    subjectivity: Floats


def paper_values(value: Floats, strength: Ints, negated: Flags) -> Floats:
    """Steinberger et al., section 3: "not very good" is mildly bad, not the opposite of "very good"."""
    value = np.sign(value) * np.maximum(np.abs(value) + strength, 0)
    return np.where(negated, np.where(value > 2, -1, -value), value)


def factors(context: Context, profile: Profile) -> Floats:
    """Per pair: what the term's weight is multiplied by under a fitted profile."""
    strength = np.array([profile.diminisher, 1, profile.enhancer])[np.sign(context.strength) + 1]
    modified = np.where(context.negated, profile.negation, strength)
    fade = np.array([[profile.fade_before], [profile.fade_after]]) ** np.arange(profile.reach)
    factor: Floats = modified[context.term] * fade[context.after.view(np.uint8), context.distance - 1]
    factor *= np.where(context.past_clause, profile.past_clause, 1)
    factor *= np.where(context.past_name, profile.past_name, 1)
    return factor * (1 + profile.subjective * (context.subjectivity - 0.5))


def term_values(context: Context, table: TermTable, profile: Profile) -> Floats:
    """Per pair: what the term adds to the mention's score."""
    entry = context.span.value
    if not profile.fitted:
        return paper_values(table.value[entry], context.strength, context.negated)[context.term]
    weight = table.weight[entry[context.term], context.after.view(np.uint8)]
    return np.rint(weight * factors(context, profile) * STEPS) / STEPS


def polarities(score: Floats, profile: Profile) -> Ints:
    return (score > profile.positive_above).view(np.int8) - (score < profile.negative_below).view(np.int8)


def word_positions(tokens: Tokens, sentences: Sentences, names: Spans | None) -> Ints:
    """Per token: the number of its word. Each of the `names` is one word, whatever its length."""
    step = ((tokens.kind != MARK) & ~tokens.joined).astype(np.int32)
    joined = where(tokens.joined)
    chain = _LONGEST_COMPOUND // 2
    step[joined[chain:][joined[chain:] - joined[:-chain] <= _LONGEST_COMPOUND]] = 1
    if names is not None:
        step[ranges(names.start + 1, names.end)[1]] = 0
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
    if len(target):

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


def find_context(
    tokens: Tokens,
    sentences: Sentences,
    subjectivity: Floats,
    found: Spans,
    negated_in_word: Flags,
    names: Spans,
    in_name: Flags,
    mentions: Spans,
    table: TermTable,
    profile: Profile,
) -> Context:
    """`found` are the terms and modifiers, and `names` every name, scored or not; both by start."""
    position = word_positions(tokens, sentences, names if profile.fitted else None)
    breaks = tokens.marks[np.isin(tokens.mark_code, _CLAUSE_MARKS) & profile.fitted]
    breaks = breaks[~in_name[breaks] & ~tokens.joined[breaks + 1]]
    clause = breaks.searchsorted(found.start)
    span, negated, strength = _modify(found, negated_in_word, table, position, clause)

    counts = ((table.weight[:, 0] != 0) | (table.weight[:, 1] != 0) if profile.fitted else table.value != 0)[span.value]
    found, span, clause = found.take(counts), span.take(counts), clause[counts]
    term_first, term_last = position[found.start], position[found.end - 1]
    first, last = position[mentions.start], position[np.maximum(mentions.end - 1, mentions.start)]
    mention, term = ranges(
        term_last.searchsorted(first - profile.reach), term_first.searchsorted(last + profile.reach, "right")
    )
    after = found.start[term] >= mentions.start[mention]
    distance = np.where(after, term_first[term] - last[mention], first[mention] - term_last[term])
    names_before_term = names.start.searchsorted(found.start)[term]
    return Context(
        span=span,
        negated=negated[counts],
        strength=strength[counts],
        mention=mention,
        term=term,
        after=after,
        distance=np.maximum(distance, 1),
        past_clause=clause[term] != breaks.searchsorted(mentions.start)[mention],
        past_name=np.where(
            after,
            names_before_term > names.start.searchsorted(mentions.end)[mention],
            names_before_term < names.start.searchsorted(mentions.start)[mention],
        ),
        subjectivity=subjectivity[sentences.of_token[mentions.start]][mention],
    )
