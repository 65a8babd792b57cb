"""From an entity back to its mentions."""

from collections.abc import Iterator

from newsvane.aggregation.gate import VERDICTS
from newsvane.aggregation.mentions import COPY, SCAN_ROWS
from newsvane.aggregation.records import Pointer, moment
from newsvane.aggregation.rows import Array
from newsvane.aggregation.state import State


def mentions_of(state: State, number: int) -> Iterator[Array]:
    """The rows of one entity, by block. A scan is quick enough, and an index would cost every insertion."""
    for block in state.mentions.blocks(SCAN_ROWS):
        yield (state.mentions.entity[block] == number).nonzero()[0] + block.start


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
