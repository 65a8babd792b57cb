"""What each term adds to a mention's score, under either profile."""

from functools import lru_cache

import numpy as np

from newsvane.analysis.arrays import Flags, Floats, Ints
from newsvane.analysis.context import OBSTACLES, Context, TermTable
from newsvane.analysis.lexicon import PAPER, Profile

STEPS = 8  # values under `news` are whole eighths, which add up exactly in any order
# The profile's factors that apply some number of times, in the order of `occasions`.
FACTORS = (
    "per_word",
    *(f"per_{obstacle}" for obstacle in OBSTACLES),
    "claimed",
    "speaker",
    "attributive",
    "enhanced",
    "diminished",
)


def paper_values(value: Floats, strength: Ints, negated: Flags) -> Floats:
    """Steinberger et al., section 3: "not very good" is mildly bad, not the opposite of "very good"."""
    value = np.sign(value) * np.maximum(np.abs(value) + strength, 0)
    return np.where(negated, np.where(value > 2, -1, -value), value)


def occasions(context: Context) -> list[Ints | Flags]:
    """For each of `FACTORS`, per pair: how many times it applies."""
    strength = context.strength[context.term]
    return [
        context.words_between,
        *context.between,
        context.claimed,
        context.speaker,
        context.attributive,
        strength > 0,
        strength < 0,
    ]


@lru_cache(maxsize=64)
def _powers(profile: Profile) -> Floats:
    """Shape (factor, times that it applies)."""
    return np.array([getattr(profile, name) ** np.arange(profile.reach + 1) for name in FACTORS], np.float64)


def news_values(weight: Floats, context: Context, table: TermTable, profile: Profile) -> Floats:
    """Per pair: the term's weight for its side of the name, times the profile's factors."""
    negation = np.where(
        table.value[context.span.value] < 0, profile.negated_negative, profile.negated_positive
    )
    value = weight * np.where(context.negated, negation, 1)[context.term]
    for powers, times in zip(_powers(profile), occasions(context), strict=True):
        value *= powers.take(times, mode="clip")
    return value * (1 + profile.subjective * (context.subjectivity - 0.5))


def term_values(context: Context, table: TermTable, profile: Profile) -> Floats:
    """Per pair: what the term adds to the mention's score."""
    entry = context.span.value
    if profile is PAPER:
        return paper_values(table.value[entry], context.strength, context.negated)[context.term]
    weight = table.weight.take(2 * entry[context.term] + context.after)
    return np.rint(news_values(weight, context, table, profile) * STEPS) / STEPS


def polarities(score: Floats, profile: Profile) -> Ints:
    return (score > profile.positive_above).view(np.int8) - (score < profile.negative_below).view(np.int8)
