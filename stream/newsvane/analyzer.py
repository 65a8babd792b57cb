"""The library's entry point, and the engine behind every command and agent."""

import gc
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from threading import RLock
from typing import Any, Literal

import msgspec
import numpy as np

from newsvane.analysis.arrays import renumbered
from newsvane.analysis.engine import Engine, Reading
from newsvane.analysis.language import detect
from newsvane.analysis.lexicon import PAPER
from newsvane.analysis.output import scored_articles
from newsvane.analysis.results import Analysis
from newsvane.analysis.sentences import fingerprints
from newsvane.articles import language_code, parse_article
from newsvane.errors import NewsvaneError, Rejected
from newsvane.lexicon.entities import EntityLists, entity_files
from newsvane.lexicon.read import language_folders, lexicon_files, read_lexicon
from newsvane.lexicon.tables import SHIPPED
from newsvane.records import Article, Entity, ScoredArticle
from newsvane.settings import Settings

Input = str | Mapping[str, Any] | Article
Shown = Literal["mentioning", "all"]

# Enough to spread NumPy's cost per call, and few enough that the arrays stay in the processor's cache.
_CHARACTERS_PER_PASS = 900_000


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A large list or batch makes a million objects and no cycles, so searching them is wasted."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


class Analyzer:
    """Finds entities in articles and scores each mention. One instance may serve several threads.

    `language` is assumed for articles that name none; without it their language is detected. `entities` is
    a CSV file of names to add to the shipped ones, and `lexicons` a folder to use in place of the shipped
    dictionaries. `weak_clues` is the most that the rule classifier allows around an objective sentence.
    """

    def __init__(
        self,
        *,
        language: str | None = None,
        profile: Literal["news", "paper"] = "news",
        entities: str | PathLike[str] | None = None,
        lexicons: str | PathLike[str] | None = None,
        weak_clues: int = 2,
    ) -> None:
        if profile not in ("news", "paper"):
            raise NewsvaneError(f"the profile is news or paper, not {profile!r}")
        self._profile, self._weak_clues = profile, weak_clues
        self._root = Path(lexicons) if lexicons else SHIPPED
        self._folders = language_folders(self._root)
        self.languages = frozenset(self._folders)
        code = language_code(language)
        self._language = code and self._supported(code)
        self._own_entities = Path(entities) if entities else None
        with _collector_paused():
            self.entities = EntityLists(entity_files(self._root), self._own_entities)
        self._engines: dict[str, Engine] = {}
        self._lock = RLock()

    @classmethod
    def from_settings(cls, settings: Settings) -> "Analyzer":
        return cls(
            language=settings.language,
            profile=settings.profile,
            entities=settings.entities,
            lexicons=settings.lexicons,
            weak_clues=settings.weak_clues,
        )

    def analyze(self, article: Input, *, sentences: Shown = "mentioning") -> ScoredArticle:
        """Score a text, a record in the form of `newsvane.articles`, or an `Article`."""
        return self.analyze_batch([article], sentences=sentences)[0]

    def analyze_batch(
        self, articles: Iterable[Input], *, sentences: Shown = "mentioning"
    ) -> list[ScoredArticle]:
        """Score many articles, in any languages and in their order. Far faster than one by one."""
        if isinstance(articles, str | Mapping):
            raise NewsvaneError("analyze_batch takes a list of articles; for one, call analyze")
        return self.score([_as_article(given) for given in articles], sentences)

    def score(self, articles: Sequence[Article], sentences: Shown = "mentioning") -> list[ScoredArticle]:
        """`analyze_batch` for articles that are known to be valid."""
        scored: dict[int, ScoredArticle] = {}
        for language, group in self.by_language(articles).items():
            readings = self.read([articles[place] for place in group], language)
            scored.update(zip(group, self._records(readings, language, sentences), strict=True))
        return [scored[place] for place in range(len(scored))]

    def by_language(self, articles: Sequence[Article]) -> dict[str, list[int]]:
        """The places of each language's articles."""
        places: dict[str, list[int]] = defaultdict(list)
        for place, article in enumerate(articles):
            places[self.language_of(article)].append(place)
        return places

    def scan(self, articles: Sequence[Article], language: str) -> Analysis:
        """The mentions of valid articles in one language, as columns."""
        readings = list(self.read(articles, language))
        numbers: dict[Entity, int] = {}
        columns, articles_before, sentences_before = [], 0, 0
        for reading in readings:
            local, inverse = renumbered(reading.entity)
            entity = [numbers.setdefault(entity, len(numbers)) for entity in reading.cast.entities(local)]
            columns.append(
                (
                    reading.text // 2 + articles_before,
                    np.array(entity, np.intp)[inverse],
                    reading.polarity,
                    reading.text % 2 == 0,
                    reading.sentence + sentences_before,
                    fingerprints(reading.matches.tokens, reading.sentences, reading.sentence),
                    reading.subjectivity[reading.sentence],
                )
            )
            articles_before += len(reading.articles)
            sentences_before += len(reading.sentences)
        return Analysis(
            language,
            articles,
            list(numbers),
            lambda: self._records(readings, language, "mentioning"),
            *map(np.concatenate, zip(*columns, strict=True)),
        )

    def read(self, articles: Sequence[Article], language: str) -> Iterator[Reading]:
        """Everything that the engine finds, a pass at a time."""
        engine, first, size = self.engine(language), 0, 0
        for last, article in enumerate(articles[:-1], 1):
            size += len(article.title) + len(article.text)
            if size > _CHARACTERS_PER_PASS:
                yield self._read(engine, articles[first:last])
                first, size = last, 0
        yield self._read(engine, articles[first:])

    def language_of(self, article: Article) -> str:
        """The language to score an article in. Raises `Rejected` if there is no dictionary for it."""
        if language := article.language or self._language:
            return self._supported(language)
        return self._supported(detect(f"{article.title[:200]} {article.text[:2000]}", self.languages), True)

    def engine(self, language: str) -> Engine:
        with self._lock:
            if language not in self._engines:
                lexicon = read_lexicon(self._folders[self._supported(language)], language)
                profile = PAPER if self._profile == "paper" else lexicon.news
                with _collector_paused():
                    self._engines[language] = Engine(lexicon, self.entities.listed(language), profile)
            return self._engines[language]

    def load(self, languages: Iterable[str]) -> None:
        """Load dictionaries now and not on first use, so that a mistake in one is raised here."""
        for language in languages:
            self.engine(language)

    def files(self) -> list[Path]:
        """The files that an analyzer with these arguments would read now."""
        folders = [path.parent for path in sorted(self._root.glob("*/sentiment.tsv"))]
        paths = [path for folder in folders for path in lexicon_files(folder, folder.name).values()]
        return [*paths, *entity_files(self._root), *filter(None, [self._own_entities])]

    def _read(self, engine: Engine, articles: Sequence[Article]) -> Reading:
        with self._lock:
            return engine.read(articles)

    def _records(self, readings: Iterable[Reading], language: str, sentences: Shown) -> list[ScoredArticle]:
        lexicon, every = self.engine(language).lexicon, sentences == "all"
        with _collector_paused():
            return [
                record for r in readings for record in scored_articles(r, lexicon, every, self._weak_clues)
            ]

    def _supported(self, language: str, detected: bool = False) -> str:
        if language not in self.languages:
            raise Rejected(
                "unsupported_language",
                f"there is no dictionary for the {'detected ' * detected}language {language!r}; "
                f"there is one for {', '.join(sorted(self.languages))}",
            )
        return language


def _as_article(given: Input) -> Article:
    if isinstance(given, Article):
        given = msgspec.to_builtins(given)
    return parse_article({"text": given} if isinstance(given, str) else given)
