"""Turns pointers into sentences, by reading the scored articles back from the mentions topic."""

import asyncio
from collections.abc import Sequence

import msgspec

from newsvane.aggregation.records import Pointer
from newsvane.records import ScoredArticle
from newsvane.web.backend import Backend
from newsvane.web.messages import Evidence, Quote

READ_TIMEOUT_S = 5
_CONTEXT = 600  # code points on either side of a mention; a text with no full stop is one sentence
_DECODER = msgspec.json.Decoder(ScoredArticle)


async def read_evidence(backend: Backend, entity: str, pointers: Sequence[Pointer]) -> list[Evidence]:
    positions = list(dict.fromkeys((pointer.partition, pointer.offset) for pointer in pointers))
    try:
        values = await asyncio.wait_for(backend.scored_articles(positions), READ_TIMEOUT_S)
    except TimeoutError:
        values = [None] * len(positions)
    articles = dict(zip(positions, map(_decode, values), strict=True))
    return [
        Evidence(
            p.time, p.source, p.polarity, p.copy, _quote(articles[p.partition, p.offset], p.mention, entity)
        )
        for p in pointers
    ]


def _decode(value: bytes | None) -> ScoredArticle | None:
    try:
        return _DECODER.decode(value or b"")
    except msgspec.DecodeError:
        return None


def _quote(article: ScoredArticle | None, number: int, entity: str) -> Quote | None:
    # If the topic was made anew, another article is at that position.
    if not article or number >= len(article.mentions) or article.mentions[number].entity != entity:
        return None
    mention = article.mentions[number]
    sentence = article.sentences[mention.sentence]
    start = max(sentence.start, mention.start - _CONTEXT)
    text = sentence.text[start - sentence.start : mention.end + _CONTEXT - sentence.start]
    return Quote(article.id, article.title[:_CONTEXT], article.url, article.language, text, start, mention)
