"""Gathers a stream of articles into batches for the analyzer."""

from collections.abc import Callable, Iterable, Iterator

from newsvane.errors import Rejected
from newsvane.ingest.handover import Handover
from newsvane.ingest.origin import OnError, Origin
from newsvane.records import Article

_MOST_CHARACTERS = 2_000_000
_PER_ARTICLE = 500  # what one costs, however short


def scorable_batches(
    articles: Iterable[tuple[Origin, Article]], language_of: Callable[[Article], str], on_error: OnError
) -> Iterator[list[Article]]:
    """The articles that have a dictionary, in their order, each with its language filled in.

    A slow source gives short batches, and empty ones while it is silent.
    """

    def scorable() -> Iterator[Article]:
        for origin, article in articles:
            try:
                article.language = language_of(article)
            except Rejected as error:
                on_error(origin, error)
            else:
                yield article

    return iter(Handover(scorable(), _size, _MOST_CHARACTERS).take, None)


def _size(article: Article) -> int:
    return len(article.title) + len(article.text) + _PER_ARTICLE
