"""The spans that a producer asks to have scored, in place of the names that Newsvane finds."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from newsvane.analysis.arrays import Flags, Ints, Spans
from newsvane.analysis.cast import Cast, entity_id
from newsvane.analysis.folding import Tokens
from newsvane.analysis.listed import NOBODY
from newsvane.records import Article, Entity, Target


@dataclass(frozen=True)
class Targets:
    chosen: Flags  # per article: does it give targets?
    # Per target.
    given: list[Target]
    span: Spans  # in tokens; values are articles
    start: Ints  # in the batch's text
    end: Ints

    def entities(self, tokens: Tokens, names: Spans, cast: Cast) -> Ints:
        """A target without an entity is the name that was found there, or else is named by its text."""
        number = {(start, end): entity for start, end, entity in names.rows() if entity != NOBODY}
        found = dict(zip(number, cast.entities(np.array(list(number.values()))), strict=True))
        entities = []
        for target, (first, last, _), start, end in zip(
            self.given, self.span.rows(), self.start.tolist(), self.end.tolist(), strict=True
        ):
            text, entity = tokens.text[start:end], found.get((first, last))
            if target.entity or not entity:
                kind = target.type or (entity.type if entity else "concept")
                entity = Entity(target.entity or entity_id(text), text, kind)
            entities.append(entity)
        return np.array(list(map(cast.number, entities)), np.intp)


def locate_targets(articles: Sequence[Article], tokens: Tokens) -> Targets | None:
    chosen = [article.targets is not None for article in articles]
    if not any(chosen):
        return None
    given = [target for article in articles for target in article.targets or ()]
    article = np.arange(len(articles)).repeat([len(article.targets or ()) for article in articles])
    origin = tokens.text_start[2 * article + 1]
    start = origin + np.array([target.start for target in given], np.intp)
    end = origin + np.array([target.end for target in given], np.intp)
    return Targets(np.array(chosen), given, Spans(*tokens.within(start, end), article), start, end)
