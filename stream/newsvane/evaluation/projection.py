"""Carries labels across a parallel corpus by entity id, as in section 4 of Steinberger et al."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from newsvane.analyzer import Analyzer
from newsvane.evaluation.labelled import Labelled
from newsvane.lexicon.sentences import read_parallel
from newsvane.records import Article, Mention, Target

_SIGNS = {"negative": -1, "neutral": 0, "positive": 1}

Key = tuple[int, str, int]  # line, entity, and which of its mentions in that line


def read_corpora(stems: Sequence[Path], languages: Iterable[str]) -> dict[str, list[str]]:
    """By language, the lines of STEM.LANGUAGE. They are empty where a corpus lacks the language."""
    texts: dict[str, list[str]] = {language: [] for language in ("en", *languages)}
    for stem in stems:
        paths = {code: path for code in texts if (path := Path(f"{stem}.{code}")).exists() or code == "en"}
        sides = dict(zip(paths, read_parallel(*paths.values()), strict=True))
        for language, lines in texts.items():
            lines += sides.get(language, [""] * len(sides["en"]))
    return texts


def mentions_by_line(analyzer: Analyzer, lines: Sequence[str], language: str) -> dict[Key, Mention]:
    records = analyzer.score([Article("", text=line, language=language) for line in lines])
    return {
        key: mention for line, record in enumerate(records) for key, mention in _keyed(line, record.mentions)
    }


def _keyed(line: int, mentions: list[Mention]) -> Iterator[tuple[Key, Mention]]:
    seen: Counter[str] = Counter()
    for mention in mentions:
        seen[mention.entity] += 1
        yield (line, mention.entity, seen[mention.entity]), mention


def own_labels(analyzer: Analyzer, lines: Sequence[str], language: str) -> dict[Key, int]:
    """The analyzer's polarity for each mention that it finds."""
    return {
        key: _SIGNS[mention.polarity] for key, mention in mentions_by_line(analyzer, lines, language).items()
    }


def gold_labels(analyzer: Analyzer, labelled: Labelled) -> dict[Key, int]:
    """The label of each mention that the analyzer finds where a target is. Each article is one line."""
    labels = iter(labelled.labels)
    targets = [[(target, next(labels)) for target in article.targets or ()] for article in labelled.articles]
    found = mentions_by_line(analyzer, [article.text for article in labelled.articles], labelled.language)
    return {
        key: label
        for key, mention in found.items()
        for target, label in targets[key[0]]
        if target.start < mention.end and mention.start < target.end
    }


def project(
    analyzer: Analyzer, labels: dict[Key, int], lines: Sequence[str], language: str, name: str
) -> Labelled:
    """The mentions in the translated lines that have a label in the source."""
    projected = Labelled(name, language, [], [], [], [])
    targets: dict[int, list[Target]] = {}
    for key, mention in mentions_by_line(analyzer, lines, language).items():
        if key in labels:
            targets.setdefault(key[0], []).append(Target(mention.start, mention.end))
            projected.labels.append(labels[key])
            projected.keys.append(str(key))
            projected.names.append(mention.entity)
    for line, spans in targets.items():
        projected.articles.append(
            Article(str(line), text=lines[line], language=language, targets=tuple(spans))
        )
    return projected
