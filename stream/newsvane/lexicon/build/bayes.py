"""Naive Bayes over words, as in section 4.1 of Mihalcea et al., and the weight file that it is kept in."""

from collections import Counter
from collections.abc import Sequence
from math import log
from pathlib import Path

import numpy as np

from newsvane.analysis.arrays import Ints
from newsvane.analysis.lexicon import Classifier
from newsvane.analysis.subjectivity import OBJECTIVE, SUBJECTIVE
from newsvane.errors import NewsvaneError
from newsvane.lexicon.read import MAX_TERM_LENGTH
from newsvane.lexicon.sentences import Bag
from newsvane.lexicon.tables import write_table

CUT_OFF = 0.3
MAX_FEATURES = 15_000
_MIN_COUNT = 2


def naive_bayes(sentences: Sequence[Bag], labels: Ints, cut_off: float = CUT_OFF) -> Classifier:
    """Unknown sentences are left out. The priors are equal, because a teacher's shares reflect its recall.

    The paper does not say what its cut-off cuts. Here a word is kept if, seen alone, it makes one class more
    probable than the other by at least `cut_off`.
    """
    sizes = np.bincount(labels, minlength=2)
    if not (sizes[OBJECTIVE] and sizes[SUBJECTIVE]):
        raise NewsvaneError(
            f"the teacher found {sizes[SUBJECTIVE]} subjective and {sizes[OBJECTIVE]} objective sentences: "
            "give a larger corpus, with its English side first"
        )
    counts: dict[int, Counter[str]] = {OBJECTIVE: Counter(), SUBJECTIVE: Counter()}
    for bag, label in zip(sentences, labels.tolist(), strict=True):
        if label in counts:
            counts[label].update(bag.tokens)
    subjective, objective = counts[SUBJECTIVE], counts[OBJECTIVE]
    both = subjective + objective
    # Each word gets two more uses, shared as all words are, so that a rare word leans to neither class.
    share = (subjective.total() + 1) / (both.total() + 2)
    weights: dict[str, float] = {}
    for word, count in both.most_common():
        odds = (subjective[word] / share + 2) / (objective[word] / (1 - share) + 2)
        if count >= _MIN_COUNT and abs(odds - 1) / (odds + 1) >= cut_off and _is_feature(word):
            weights[word] = log(odds)
    return Classifier(dict(list(weights.items())[:MAX_FEATURES]))


def _is_feature(word: str) -> bool:
    return "*" not in word and len(word) <= MAX_TERM_LENGTH


def logits(classifier: Classifier, sentences: Sequence[Bag]) -> list[float]:
    weights = classifier.weights
    return [classifier.bias + sum(weights.get(word, 0) for word in bag.tokens) for bag in sentences]


def write_classifier(path: Path, classifier: Classifier) -> None:
    parameters = {
        "<bias>": classifier.bias,
        "<quoted>": classifier.quoted,
        "<length-power>": classifier.length_power,
    }
    rows = [*parameters.items(), *sorted(classifier.weights.items())]
    write_table(path, ("term", "weight"), ((term, round(float(weight), 2) + 0.0) for term, weight in rows))
