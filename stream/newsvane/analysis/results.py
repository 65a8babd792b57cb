"""What the analysis of one batch yields."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from newsvane.records import Article, Entity, ScoredArticle


@dataclass(frozen=True)
class Analysis:
    """The mentions in a batch of articles of one language, as columns.

    Mentions are in the order of `records()`: by article, the title's first, then by position (or in the
    order of the article's `targets`).
    """

    language: str
    articles: Sequence[Article]
    entities: list[Entity]  # each once, though an unlisted id may stand with several spellings of its name
    records: Callable[[], list[ScoredArticle]]  # built on request, because aggregation needs none

    # One item per mention.
    article: NDArray[np.intp]  # index into `articles`
    entity: NDArray[np.intp]  # index into `entities`
    polarity: NDArray[np.int8]  # -1, 0 or 1
    in_title: NDArray[np.bool_]
    sentence: NDArray[np.intp]  # equal for the mentions of one sentence, and for no others in the batch
    fingerprint: NDArray[np.uint64]  # of the sentence's folded words; stored, so the same in every release
    subjectivity: NDArray[np.float64]  # probability that the sentence is subjective
