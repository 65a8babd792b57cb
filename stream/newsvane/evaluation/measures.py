"""The measures of Steinberger et al. Polarities are -1, 0 and 1."""

from collections.abc import Sequence

import numpy as np

from newsvane.analysis.arrays import Ints

CLASSES = {"positive": [2], "neutral": [1], "negative": [0], "positive_or_negative": [0, 2]}


def ratio(part: float, whole: float) -> float:
    return float(part / whole) if whole else 0.0


class Confusion:
    """Two labellings of the same mentions."""

    def __init__(self, gold: Sequence[int] | Ints, found: Sequence[int] | Ints) -> None:
        cells = 3 * np.asarray(gold, np.intp) + np.asarray(found, np.intp) + 4
        counts = np.bincount(cells, minlength=9).reshape(3, 3)
        self.size = len(cells)
        self._agreed, self._gold, self._found = counts.diagonal(), counts.sum(axis=1), counts.sum(axis=0)

    @property
    def accuracy(self) -> float:
        return ratio(self._agreed.sum(), self.size)

    @property
    def all_neutral(self) -> float:
        """The accuracy of calling every mention neutral."""
        return ratio(self._gold[1], self.size)

    @property
    def random(self) -> float:
        """The agreement that chance gives two labellings with these shares of each polarity."""
        return ratio(self._gold @ self._found, self.size**2)

    @property
    def kappa(self) -> float:
        return ratio(self.accuracy - self.random, 1 - self.random)

    @property
    def macro_f1(self) -> float:
        return sum(map(self.f1, ("positive", "neutral", "negative"))) / 3

    def precision(self, name: str) -> float:
        return ratio(self._agreed[CLASSES[name]].sum(), self._found[CLASSES[name]].sum())

    def recall(self, name: str) -> float:
        return ratio(self._agreed[CLASSES[name]].sum(), self._gold[CLASSES[name]].sum())

    def f1(self, name: str) -> float:
        """Between two people's labels, this is their agreement on the class."""
        return ratio(2 * self._agreed[CLASSES[name]].sum(), (self._gold + self._found)[CLASSES[name]].sum())
