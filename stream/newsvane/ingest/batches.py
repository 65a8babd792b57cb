"""Gathers a stream of articles into batches for the analyzer."""

from collections.abc import Callable, Iterable, Iterator

from newsvane.errors import Rejected
from newsvane.ingest.origin import OnError, Origin
from newsvane.records import Article

_MOST_ARTICLES = 4_000
_MOST_CHARACTERS = 2_000_000


def scorable_batches(
    articles: Iterable[tuple[Origin, Article]], language_of: Callable[[Article], str], on_error: OnError
) -> Iterator[list[Article]]:
    """The articles that have a dictionary, in their order, each with its language filled in."""
    batch: list[Article] = []
    characters = 0
    for origin, article in articles:
        try:
            article.language = language_of(article)
        except Rejected as error:
            on_error(origin, error)
            continue
        batch.append(article)
        characters += len(article.title) + len(article.text)
        if len(batch) == _MOST_ARTICLES or characters > _MOST_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch
