"""Fits the shipped classifiers of all languages at once.

A term's weight is the sum of three parts: one for its kind and one read off its word's vector, both learned
from every language together, and one of its own. So a word that no corpus has still gets a weight.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.optimize import minimize
from scipy.special import expit

from newsvane.analysis.arrays import Floats
from newsvane.analysis.lexicon import Classifier
from newsvane.lexicon.build.features import LENGTH_POWER, QUOTED, Features

# The spread expected of each part. Chosen by cross-validation on NewsSD, like the other parameters.
_KIND_SCALE, _VECTOR_SCALE, _OWN_SCALE = 2.0, 0.12, 1.0
_ITERATIONS = 150


@dataclass(frozen=True)
class Sample:
    language: str
    corpus: str  # samples of one corpus share a bias, because corpora differ in how much opinion they hold
    matrix: sparse.csr_array  # (sentence, term)
    target: Floats  # per sentence: the probability that it is subjective
    count: Floats | float  # how much each sentence counts


def fit_weights(features: Mapping[str, Features], samples: Sequence[Sample]) -> dict[str, Floats]:
    """By language: each term's weight."""
    kinds = {
        kind: n for n, kind in enumerate(sorted({k for f in features.values() for k in f.kinds.values()}))
    }
    kind = {language: np.array([kinds[k] for k in f.kinds.values()]) for language, f in features.items()}
    corpora = sorted({sample.corpus for sample in samples})
    dimensions = next(iter(features.values())).vectors.shape[1]
    sizes = [len(corpora), len(kinds), dimensions, *(len(f.terms) for f in features.values())]
    cuts = np.cumsum(sizes)[:-1]

    def weights_of(parameters: Floats) -> dict[str, Floats]:
        _, by_kind, direction, *owns = np.split(parameters, cuts)
        direction = (_VECTOR_SCALE * direction).astype(np.float32)
        return {
            language: _KIND_SCALE * by_kind[kind[language]] + f.vectors @ direction + _OWN_SCALE * own
            for (language, f), own in zip(features.items(), owns, strict=True)
        }

    def loss(parameters: Floats) -> tuple[float, Floats]:
        weights, gradient = weights_of(parameters), parameters.copy()
        value = parameters @ parameters / 2
        by_corpus, by_kind, direction, *owns = np.split(gradient, cuts)
        pull = {language: np.zeros(len(f.terms)) for language, f in features.items()}
        for sample in samples:
            corpus = corpora.index(sample.corpus)
            logit = sample.matrix @ weights[sample.language] + parameters[corpus]
            value += np.sum(sample.count * (np.logaddexp(0, logit) - sample.target * logit))
            error = sample.count * (expit(logit) - sample.target)
            by_corpus[corpus] += error.sum()
            pull[sample.language] += error @ sample.matrix
        for (language, f), own in zip(features.items(), owns, strict=True):
            by_kind += _KIND_SCALE * np.bincount(kind[language], pull[language], len(kinds))
            direction += _VECTOR_SCALE * (pull[language].astype(np.float32) @ f.vectors)
            own += _OWN_SCALE * pull[language]
        return float(value), gradient

    options = {"maxiter": _ITERATIONS}
    return weights_of(minimize(loss, np.zeros(sum(sizes)), jac=True, method="L-BFGS-B", options=options).x)


def bias_for(sums: Floats, share: float) -> float:
    """The bias with which this share of some sentences is called subjective."""
    return -float(np.quantile(sums, 1 - share))


def classifier_of(features: Features, weights: Floats, bias: float) -> Classifier:
    by_term = dict(zip(features.terms, weights.tolist(), strict=True))
    return Classifier({**by_term, **features.neutral_identity()}, bias, QUOTED, LENGTH_POWER)
