"""Learns the `news` profile from labelled mentions.

The model is the scorer itself, read as an ordinal logistic regression: the further a score lies past a
threshold, the likelier that polarity. Weights start from the dictionary's and move only as far as labels
demand, so a term that no label touches keeps its meaning.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import msgspec
import numpy as np
from scipy.optimize import minimize

from newsvane.analysis.arrays import Flags, Floats, Ints
from newsvane.analysis.engine import Engine
from newsvane.analysis.lexicon import Listed, Profile, Weights
from newsvane.analysis.scoring import FACTORS, occasions, polarities
from newsvane.evaluation.labelled import Labelled
from newsvane.evaluation.measures import Confusion
from newsvane.lexicon.build.weights import Dictionary

_POINTS_PER_LOGIT = 2  # keeps weights near the paper's scale
_FOLDS = 4
_AS_GOOD = 0.0015  # of macro-F1
# Between the values that a score can take. A wider band would call a plain "scandal" beside a name neutral.
_THRESHOLDS = np.arange(6, 14) / 8 - 1 / 16
_FAINTEST = 0.8  # a context word with less weight is left out: it translates badly and clutters explanations
# A factor may only weaken a term, or the penalty on weights would be dodged by inflating it.
_MOST = dict.fromkeys(FACTORS, 1.0) | {"claimed": 0.2, "attributive": 0.5, "enhanced": 1.5, "diminished": 0.8}
_LEAST_STRENGTH = np.array([0.0, 0.25, 1.75])  # of a context word, a term of strength 2, and a stronger one


@dataclass(frozen=True)
class Penalties:
    """How firmly the fit keeps to the dictionary that it starts from."""

    concept: float = 3.0  # on moving a concept's two weights together
    side: float = 6.0  # on moving them apart
    context: float = 0.25  # times as firm for a context word, which has no value to keep to
    profile: float = 20.0


@dataclass(frozen=True)
class Fit:
    dictionary: Dictionary
    held_out: dict[str, float]  # macro-F1 of each set of labels, by cross-validation


class Problem:
    """Labelled mentions as arrays, with the terms around them."""

    def __init__(self, dictionary: Dictionary, listed: Sequence[Listed], sets: Sequence[Labelled]) -> None:
        self.dictionary, rows = dictionary, dictionary.rows
        every = {row.term: Weights(row.value, not row.is_neutral, not row.is_neutral) for row in rows}
        engine = Engine(replace(dictionary.lexicon, terms=every), listed, dictionary.profile)
        articles = [article for labelled in sets for article in labelled.articles]
        context = engine.read(articles).context

        # Per mention.
        self.label = np.array([label for labelled in sets for label in labelled.labels])
        self.set = np.arange(len(sets)).repeat([len(labelled.labels) for labelled in sets])
        article = np.arange(len(articles)).repeat([len(article.targets or ()) for article in articles])
        # Neighbours often come from one story, so they stay in one fold.
        self.fold = article // max(len(articles) // (20 * _FOLDS), 1) % _FOLDS

        # Per concept.
        concepts: dict[tuple[str, float, float, float], int] = {}
        keys = ((row.english or row.term, row.value, row.before, row.after) for row in rows)
        self.concept_of_row = np.array([concepts.setdefault(key, len(concepts)) for key in keys])
        self.value = np.array([key[1] for key in concepts])
        self.prior = np.array([key[2:] for key in concepts])
        self.level = np.digitize(self.value, [-3, -1e-9, 1e-9, 3])

        # Per pair of a mention and a term.
        number = {row.term: concept for row, concept in zip(rows, self.concept_of_row.tolist(), strict=True)}
        concept = np.array([number.get(term, 0) for term in engine.terms.text])[
            context.span.value[context.term]
        ]
        self.mention, self.cell = context.mention, 2 * concept + context.after
        self.times = np.minimum(np.column_stack(occasions(context)), dictionary.profile.reach).astype(float)
        self.negation = context.negated[context.term] * np.where(self.value[concept] < 0, 2, 1)
        self.fixed = 1 + dictionary.profile.subjective * (context.subjectivity - 0.5)

    def solve(
        self, training: Flags, penalties: Penalties, trust: Floats | None = None
    ) -> tuple[Floats, Profile, Floats]:
        """The weights (concept, side), the profile without new thresholds, and every mention's score."""
        profile, concepts, sets = self.dictionary.profile, len(self.value), self.set.max() + 1
        group = 3 * self.set + self.label + 1
        # Each polarity counts alike within its set, as it does in macro-F1.
        share = (
            np.bincount(self.set, training)[self.set] / 3 / np.maximum(np.bincount(group, training), 1)[group]
        )
        importance = training * np.minimum(share, 5)

        logs = np.log(np.maximum([getattr(profile, name) for name in FACTORS], 0.01))
        linear = [profile.negated_positive, profile.negated_negative]
        start = np.concatenate([logs, linear, np.ones(10), np.full(2 * sets, 0.6), self.prior.ravel()])
        cuts = np.cumsum([len(FACTORS), len(linear), 10, 2 * sets])
        least = _LEAST_STRENGTH[np.abs(self.level - 2)].repeat(2)
        sign = np.sign(self.value).repeat(2)
        low = np.concatenate(
            [logs * 0 - 5, [-1.25, -1], np.zeros(10 + 2 * sets), np.where(sign > 0, least, -12)]
        )
        most = [*np.log([_MOST[name] for name in FACTORS]), -0.5, -0.2, *[3] * (10 + 2 * sets)]
        high = np.concatenate([most, np.where(sign < 0, -least, 12)])
        firmness = penalties.profile * np.concatenate([[100], np.ones(cuts[2] - 1), np.full(2 * sets, 4)])

        def scores(x: Floats) -> tuple[Any, Floats, Floats]:
            logs, (positive, negative), _, _, weights = np.split(x, cuts)
            plain = np.exp(self.times @ logs) * self.fixed
            factor = plain * np.array([1, positive, negative])[self.negation]
            return np.bincount(self.mention, weights[self.cell] * factor, len(group)), plain, factor

        def loss(x: Floats) -> tuple[float, Floats]:
            _, _, scales, bands, weights = np.split(x, cuts)
            score, plain, factor = scores(x)
            logit = score / _POINTS_PER_LOGIT
            up, down = logit - bands[self.set], -logit - bands[sets + self.set]
            total = np.logaddexp(0, np.logaddexp(up, down))
            error = importance @ (total - up * (self.label > 0) - down * (self.label < 0))
            d_up = importance * (np.exp(up - total) - (self.label > 0))
            d_down = importance * (np.exp(down - total) - (self.label < 0))
            d_pair = (d_up - d_down)[self.mention] / _POINTS_PER_LOGIT
            pull = d_pair * weights[self.cell]

            # Each level of the scale has its own mean weight on either side of the name.
            moved = weights.reshape(-1, 2) - scales.reshape(5, 2)[self.level] * self.prior
            both = moved.mean(axis=1, keepdims=True)
            d_moved = penalties.concept * both + penalties.side * (moved - both) * 2
            d_moved[self.value == 0] *= penalties.context
            drift = x[: cuts[3]] - start[: cuts[3]]
            gradient: Any = np.concatenate(
                [
                    (pull * factor) @ self.times,
                    np.bincount(self.negation, pull * plain, 3)[1:],
                    -np.bincount(
                        (2 * self.level[:, None] + [0, 1]).ravel(), (d_moved * self.prior).ravel(), 10
                    ),
                    -np.bincount(self.set, d_up),
                    -np.bincount(self.set, d_down),
                    np.bincount(self.cell, d_pair * factor, 2 * concepts) + d_moved.ravel(),
                ]
            )
            gradient[: cuts[3]] += firmness * drift
            return error + ((d_moved * moved).sum() + firmness @ drift**2) / 2, gradient

        # Steps in proportion to each parameter's curvature, or frequent words would set the pace for all.
        shared = np.concatenate([[40], np.full(cuts[3] - 1, 0.5)]) * training.sum() / 10
        step = (
            np.concatenate([shared + firmness, np.bincount(self.cell, None, 2 * concepts) / 50 + 1]) ** -0.5
        )

        def scaled(z: Floats) -> tuple[float, Floats]:
            value, gradient = loss(z * step)
            return value, gradient * step

        bounds = np.column_stack([low, high]) / step[:, None]
        first = np.clip(start, low, high) / step
        x = (
            minimize(scaled, first, jac=True, method="L-BFGS-B", bounds=bounds, options={"maxiter": 120}).x
            * step
        )
        fitted = dict(zip(FACTORS, np.exp(x[: cuts[0]]).tolist(), strict=True))
        names = ("negated_positive", "negated_negative")
        fitted |= dict(zip(names, x[cuts[0] : cuts[1]].tolist(), strict=True))
        weights = x[cuts[3] :].reshape(-1, 2)
        weights[(self.value == 0)[:, None] & (np.abs(weights) < _FAINTEST)] = 0
        plain = weights.copy()
        if trust is not None:
            weights[self.concept_of_row] *= trust[:, None]
        return plain, msgspec.structs.replace(profile, **fitted), scores(x)[0]

    def fitted(self, weights: Floats, profile: Profile) -> Dictionary:
        return self.dictionary.with_weights(weights[self.concept_of_row], profile)


def with_band(profile: Profile, positive: float, negative: float) -> Profile:
    return msgspec.structs.replace(profile, positive_above=float(positive), negative_below=-float(negative))


def fit(
    dictionary: Dictionary,
    listed: Sequence[Listed],
    sets: Sequence[Labelled],
    penalties: Penalties,
    trust: Floats | None = None,
) -> Fit:
    """Held-out folds choose the neutral band, for the weights as they will be once scaled by `trust`."""
    problem = Problem(dictionary, listed, sets)
    held_out = np.zeros(len(problem.label))
    for fold in range(_FOLDS):
        tested = problem.fold == fold
        held_out[tested] = problem.solve(~tested, penalties, trust)[2][tested]
    weights, profile, _ = problem.solve(np.ones(len(held_out), np.bool_), penalties)

    def quality(profile: Profile) -> list[float]:
        found: Ints = polarities(held_out, profile)
        members = (problem.set == number for number in range(len(sets)))
        return [Confusion(problem.label[member], found[member]).macro_f1 for member in members]

    # Of bands that are about as good, the narrowest leaves the fewest plain statements neutral.
    bands = [with_band(profile, *band) for band in sorted(product(_THRESHOLDS, _THRESHOLDS), key=sum)]
    means = np.array([np.mean(quality(band)) for band in bands])
    best = bands[np.argmax(means >= means.max() - _AS_GOOD)]
    return Fit(problem.fitted(weights, best), dict(zip((s.name for s in sets), quality(best), strict=True)))
