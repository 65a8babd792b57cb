"""Carries what English labels taught to another language."""

from collections.abc import Sequence

import numpy as np

from newsvane.analysis.lexicon import Listed
from newsvane.evaluation.labelled import Labelled
from newsvane.lexicon.build.fit import Penalties, Problem, with_band
from newsvane.lexicon.build.weights import Dictionary

# Projected labels are too few and noisy for single terms. They teach word order and the factors.
ADJUSTING = Penalties(concept=100.0, side=100.0, profile=60.0)
# A language's own labels move its sentiment terms. Moving the rest would part it from the other languages.
RELEARNING = Penalties(concept=2.0, side=4.0, context=10.0, profile=2000.0)


def translate_weights(english: Dictionary, target: Dictionary) -> Dictionary:
    """A term takes the weights of its English concept, or else the mean weights of English terms."""
    concepts = {row.english: row for row in english.rows if row.english}
    values, weights = np.array([row.value for row in english.rows]), english.weights()
    carried = np.zeros((len(target.rows), 2))
    for number, row in enumerate(target.rows):
        source = concepts.get(row.english)
        if source and np.sign(source.value) == np.sign(row.value):
            strength = (row.value / source.value) ** 0.5 if row.value else 1
            carried[number] = source.before * strength, source.after * strength
        elif row.value and (alike := np.sign(values) == np.sign(row.value)).any():
            carried[number] = weights[alike].sum(axis=0) / values[alike].sum() * row.value
    return target.with_weights(carried, english.profile)


def adapt(dictionary: Dictionary, listed: Sequence[Listed], projected: Labelled) -> Dictionary:
    """Fit to the polarities that English gives the same mentions, and call as many of them polar."""
    problem = Problem(dictionary, listed, [projected])
    weights, profile, score = problem.solve(np.ones(len(problem.label), np.bool_), ADJUSTING)
    positive = np.quantile(score, 1 - np.mean(problem.label > 0))
    negative = np.quantile(score, np.mean(problem.label < 0))
    return problem.fitted(weights, with_band(profile, np.clip(positive, 0.5, 3), np.clip(-negative, 0.5, 3)))
