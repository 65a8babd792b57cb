"""Reads labelled mentions: NewsMTSC's JSON Lines, or articles whose `targets` have a `polarity`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import orjson

from newsvane.articles import language_code, parse_article
from newsvane.errors import NewsvaneError
from newsvane.lexicon.tables import read_text
from newsvane.records import Article

_POLARITIES = {"negative": -1, "neutral": 0, "positive": 1, 2: -1, 4: 0, 6: 1}


@dataclass(frozen=True)
class Labelled:
    name: str
    language: str
    articles: list[Article]
    # Per target, in the order of the articles.
    labels: list[int]  # -1, 0 or 1
    keys: list[str]  # the same for a mention in every translation, and for every set of labels
    names: list[str]


def language_of_file(path: Path, given: str | None) -> str:
    """The given language, or the code in a name such as `train.de.jsonl` or `news.de`."""
    codes = [part for part in path.name.split(".")[1:] if len(part) == 2 and part.isalpha()]
    if language := language_code(given or (codes[0] if codes else None)):
        return language
    raise NewsvaneError(f"cannot tell the language of {path}: give --language, or put .en. in its name")


def read_labelled(path: Path, language: str | None) -> Labelled:
    labelled = Labelled(path.name, language_of_file(path, language), [], [], [], [])
    for line, text in enumerate(read_text(path).split("\n"), 1):
        if text.strip():
            try:
                _add(labelled, orjson.loads(text))
            except (NewsvaneError, ValueError) as error:
                raise NewsvaneError(f"{path}:{line}: {error}") from None
    if not labelled.labels:
        raise NewsvaneError(f"{path} holds no labelled mention")
    return labelled


def _add(labelled: Labelled, record: Any) -> None:
    targets = record.get("targets") if isinstance(record, dict) else None
    if not isinstance(targets, list) or not all(isinstance(target, dict) for target in targets):
        raise ValueError("a record needs `targets`, a list of spans with a `polarity` each")
    spans = [{"start": t.get("from", t.get("start")), "end": t.get("to", t.get("end"))} for t in targets]
    text = record.get("sentence_normalized", record.get("text"))
    article = parse_article({"text": text, "language": labelled.language, "targets": spans})
    for target, span in zip(targets, spans, strict=True):
        polarity = target.get("polarity")
        polarity = polarity.strip().lower() if isinstance(polarity, str) else polarity
        if not isinstance(polarity, str | int | float) or polarity not in _POLARITIES:
            raise ValueError(f"the polarity {polarity!r} is none of: negative, neutral, positive, 2, 4, 6")
        labelled.labels.append(_POLARITIES[polarity])
        labelled.keys.append(str(target.get("Input.gid") or len(labelled.keys)))
        labelled.names.append(str(target.get("entity") or article.text[span["start"] : span["end"]]))
    labelled.articles.append(article)
