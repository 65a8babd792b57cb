"""From an entity back to its mentions."""

import numpy as np

from newsvane.aggregation.gate import VERDICTS
from newsvane.aggregation.mentions import COPY, SCAN_ROWS
from newsvane.aggregation.records import Pointer, moment
from newsvane.aggregation.rows import Array
from newsvane.aggregation.state import State


def mentions_of(state: State, number: int) -> Array:
    """The rows of one entity. A scan is quick enough, and an index would cost every insertion."""
    mentions = state.mentions
    blocks = mentions.blocks(SCAN_ROWS)
    return np.concatenate([(mentions.entity[block] == number).nonzero()[0] + block.start for block in blocks])


def pointers(state: State, rows: Array) -> list[Pointer]:
    mentions, articles = state.mentions, state.articles
    return [
        Pointer(
            partition=int(articles.partition[article]),
            offset=int(articles.offset[article]),
            mention=int(mentions.number[row]),
            time=moment(articles.time[article]),
            source=articles.outlets.source[articles.outlet[article]],
            polarity=VERDICTS[mentions.polarity[row] + 1],
            copy=bool(mentions.roles[row] & COPY),
        )
        for row, article in zip(rows, mentions.article.take(rows), strict=True)
    ]
