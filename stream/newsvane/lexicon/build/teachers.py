"""Classifiers that label the English side of a parallel corpus."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from newsvane.analysis.arrays import Flags, Floats, Ints
from newsvane.analysis.engine import Engine
from newsvane.analysis.subjectivity import OBJECTIVE, SUBJECTIVE
from newsvane.errors import NewsvaneError
from newsvane.lexicon.build.bayes import logits, naive_bayes
from newsvane.lexicon.build.encoder import Vectors
from newsvane.lexicon.sentences import LabelledSentences, bags, judge

_HEAD_PENALTY = 330.0

Encode = Callable[[Sequence[str]], Vectors]


def labels_of(subjective: Flags) -> Ints:
    return np.where(subjective, SUBJECTIVE, OBJECTIVE)


def high_precision(english: Engine, sentences: Sequence[str], weak_clues: int = 2) -> Ints:
    """The rules, which leave many sentences unknown."""
    return judge(english, sentences).rules(weak_clues)


def high_coverage(english: Engine, sentences: Sequence[str], weak_clues: int = 2) -> Ints:
    """Naive Bayes, trained on what the rules label, and then applied to every sentence."""
    words = bags(english.lexicon, sentences)
    classifier = naive_bayes(words, high_precision(english, sentences, weak_clues))
    return labels_of(np.array(logits(classifier, words)) > 0)


def shipped(english: Engine, sentences: Sequence[str]) -> Ints:
    """The English weight file, which was distilled from the encoder and needs none."""
    return labels_of(judge(english, sentences).probability > 0.5)


def balanced(subjective: Flags) -> Floats:
    """Per sentence: a weight that makes both classes count alike."""
    share = subjective.mean()
    if share in (0, 1):
        raise NewsvaneError("the labelled sentences need both labels, SUBJ and OBJ")
    counts: Floats = np.where(subjective, 0.5 / share, 0.5 / (1 - share))
    return counts


class EncoderTeacher:
    """Logistic regression on sentence vectors. The labelled sentences may be in any language."""

    def __init__(self, encode: Encode, labelled: Sequence[LabelledSentences]) -> None:
        self._encode = encode
        vectors = encode([sentence for part in labelled for sentence in part.sentences])
        self._mean, self._spread = vectors.mean(0), vectors.std(0) + 1e-6
        inputs = self._inputs(vectors)
        labels = np.concatenate([part.subjective for part in labelled])
        counts = np.concatenate([balanced(part.subjective) for part in labelled])

        def loss(head: Floats) -> tuple[float, Floats]:
            logit, penalised = inputs @ head, np.append(head[:-1], 0)
            value = counts @ (np.logaddexp(0, logit) - labels * logit) + _HEAD_PENALTY / 2 * penalised @ head
            return value, (counts * (expit(logit) - labels)) @ inputs + _HEAD_PENALTY * penalised

        self._head: Floats = minimize(loss, np.zeros(inputs.shape[1]), jac=True, method="L-BFGS-B").x

    def probabilities(self, sentences: Sequence[str]) -> Floats:
        found: Floats = expit(self._inputs(self._encode(sentences)) @ self._head)
        return found

    def _inputs(self, vectors: Vectors) -> Floats:
        return np.column_stack([(vectors - self._mean) / self._spread, np.ones(len(vectors))])
