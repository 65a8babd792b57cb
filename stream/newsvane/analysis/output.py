"""Turns a reading's columns into the public records."""

from collections.abc import Iterator
from itertools import pairwise
from typing import TypeVar

import numpy as np

from newsvane.analysis.arrays import Ints, renumbered, where
from newsvane.analysis.engine import Reading
from newsvane.analysis.lexicon import Lexicon
from newsvane.analysis.subjectivity import LABELS, apply_rules
from newsvane.records import Mention, ScoredArticle, Sentence, Term

SCHEMA = 1
_FIELDS = np.array(["title", "text"], object)
_POLARITIES = np.array(["neutral", "positive", "negative"], object)  # -1 takes the last
_LABELS = np.array(LABELS, object)

T = TypeVar("T")


def _grouped(items: Iterator[T], owner: Ints, owners: int) -> list[list[T]]:
    """Items that are sorted by owner, as a list for each."""
    everything = list(items)
    if owners == 1:
        return [everything]
    return [everything[a:b] for a, b in pairwise(owner.searchsorted(np.arange(owners + 1)).tolist())]


def _placed(reading: Reading, start: Ints, end: Ints, text: Ints) -> tuple[list[str], list[int], list[int]]:
    """What stands between offsets of the batch, and those offsets within the title or text."""
    tokens = reading.matches.tokens
    whole, origin = tokens.text, tokens.text_start[text]
    written = [whole[a:b] for a, b in zip(start.tolist(), end.tolist(), strict=True)]
    return written, (start - origin).tolist(), (end - origin).tolist()


def _terms(reading: Reading) -> list[list[Term]]:
    context, counted = reading.context, where(reading.values != 0)
    # A term often counts for several names, and its text and offsets are made once.
    distinct, used = renumbered(context.term[counted])
    start, end, _ = context.span.take(distinct)
    text = reading.sentences.text[reading.sentences.of_token[start]]
    placed = _placed(reading, *reading.matches.tokens.offsets(start, end), text)
    columns = (np.fromiter(column, object, len(column))[used].tolist() for column in placed)
    terms = map(Term, *columns, reading.values[counted].tolist())
    return _grouped(terms, context.mention[counted], len(reading.entity))


def _sentences(reading: Reading, shown: Ints, weak_clues: int) -> list[list[Sentence]]:
    sentences, probability = reading.sentences, reading.subjectivity[shown]
    text = sentences.text[shown]
    offsets = reading.matches.tokens.offsets(sentences.start[shown], sentences.end[shown])
    written, start, end = _placed(reading, *offsets, text)
    records = map(
        Sentence,
        written,
        _FIELDS[text % 2].tolist(),
        start,
        end,
        probability.tolist(),
        _LABELS[(probability > 0.5).view(np.uint8)].tolist(),
        _LABELS[apply_rules(reading.clues(), sentences, weak_clues)[shown]].tolist(),
    )
    return _grouped(records, text // 2, len(reading.articles))


def _mentions(reading: Reading, shown: Ints) -> list[list[Mention]]:
    entities = reading.cast.entities(reading.entity)
    written, start, end = _placed(reading, reading.start, reading.end, reading.text)
    article = reading.text // 2
    earlier_sentences = (reading.sentences.text[shown] // 2).searchsorted(article)
    records = map(
        Mention,
        [entity.id for entity in entities],
        [entity.type for entity in entities],
        written,
        _FIELDS[reading.text % 2].tolist(),
        start,
        end,
        reading.score.tolist(),
        _POLARITIES[reading.polarity].tolist(),
        _terms(reading),
        (reading.subjectivity[reading.sentence] > 0.5).tolist(),
        (shown.searchsorted(reading.sentence) - earlier_sentences).tolist(),
    )
    return _grouped(records, article, len(reading.articles))


def scored_articles(
    reading: Reading, lexicon: Lexicon, every_sentence: bool, weak_clues: int
) -> list[ScoredArticle]:
    sentences, count = reading.sentences, len(reading.articles)
    is_shown = sentences.has_words & every_sentence
    is_shown[reading.sentence] = True
    shown = where(is_shown)
    article = sentences.text[sentences.has_words] // 2
    total = np.bincount(article, reading.subjectivity[sentences.has_words], count)
    mean = np.round(total / np.maximum(np.bincount(article, minlength=count), 1), 3)
    language, version = lexicon.language, lexicon.version
    return [
        ScoredArticle(
            SCHEMA, a.id, language, a.published, a.source, a.country, a.url, a.title, version, s, m, t
        )
        for a, s, m, t in zip(
            reading.articles,
            mean.tolist(),
            _mentions(reading, shown),
            _sentences(reading, shown, weak_clues),
            strict=True,
        )
    ]
