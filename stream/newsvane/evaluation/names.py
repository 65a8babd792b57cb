"""Measures the finding of names against texts in which all of them are marked."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any

import msgspec

from newsvane.analyzer import Analyzer
from newsvane.errors import NewsvaneError
from newsvane.evaluation.labelled import language_of_file
from newsvane.evaluation.measures import ratio
from newsvane.lexicon.entities import TYPES
from newsvane.lexicon.tables import read_text

Span = tuple[int, int]


class Name(msgspec.Struct):
    start: int
    end: int
    type: str


class Document(msgspec.Struct):
    text: str
    gold: list[Name]
    language: str | None = None


@dataclass
class _Sentence:
    text: str  # as written, where the file gives it
    tokens: list[tuple[str, str]]  # with their tags


def _iob2_documents(path: Path, text: str) -> Iterator[list[_Sentence]]:
    """Reads Universal NER's columns (number, token, tag) and CoNLL's (token first, tag last)."""
    sentences = [_Sentence("", [])]
    for number, line in enumerate(text.replace("\xa0", " ").splitlines(), 1):
        cells = line.strip().split("\t" if "\t" in line else None)
        if line.startswith(("# newdoc", "-DOCSTART-")):
            yield sentences
            sentences = [_Sentence("", [])]
        elif line.startswith("# text ="):
            sentences[-1].text = line.partition("=")[2].strip()
        elif not line.strip():
            sentences.append(_Sentence("", []))
        elif not line.startswith("# "):
            numbered = len(cells) > 2 and cells[0] == str(len(sentences[-1].tokens) + 1)
            token, tag = (cells[1], cells[2]) if numbered and _is_tag(cells[2]) else (cells[0], cells[-1])
            if len(cells) < 2 or not _is_tag(tag):
                raise NewsvaneError(f"{path}:{number}: a line needs a token and a tag such as O or B-PER")
            sentences[-1].tokens.append((token, tag.upper()))
    yield sentences


def _is_tag(cell: str) -> bool:
    return cell.upper() == "O" or cell.upper().startswith(("B-", "I-"))


def _document(sentences: list[_Sentence]) -> Document:
    lines: list[str] = []
    gold: list[Name] = []
    offset = 0
    for sentence in (sentence for sentence in sentences if sentence.tokens):
        line, end, previous = sentence.text, 0, "O"
        if "".join(line.split()) != "".join("".join(token.split()) for token, _ in sentence.tokens):
            line = " ".join(token for token, _ in sentence.tokens)
        for token, tag in sentence.tokens:
            start = max(line.find(token, end), end)
            end = start + len(token)
            if tag.startswith("I-") and tag[2:] == previous[2:]:
                gold[-1].end = offset + end
            elif tag != "O":
                gold.append(Name(offset + start, offset + end, tag[2:]))
            previous = tag
        lines.append(line)
        offset += len(line) + 1
    return Document("\n".join(lines), gold)


def read_documents(path: Path) -> list[Document]:
    """An IOB2 file, or JSON Lines of articles with `gold`."""
    text, documents = read_text(path).lstrip("\ufeff"), []
    if not text.lstrip().startswith('{"'):
        documents = [_document(sentences) for sentences in _iob2_documents(path, text)]
    else:
        for number, line in enumerate(text.split("\n"), 1):
            try:
                documents += [msgspec.json.decode(line, type=Document)] if line.strip() else []
            except (msgspec.DecodeError, RecursionError) as error:
                raise NewsvaneError(f"{path}:{number}: not an article with `gold`: {error}") from None
    if not any(document.gold for document in documents):
        raise NewsvaneError(f"{path} marks no name: it needs IOB2 tags, or articles with `gold`")
    return [document for document in documents if document.text.strip()]


def _overlapping(spans: list[Span], others: list[Span]) -> int:
    """How many of the spans share a character with one of the others."""
    others = sorted(others)
    furthest = list(accumulate((end for _, end in others), max))
    firsts = ((bisect_right(furthest, start), end) for start, end in spans)
    return sum(first < len(others) and others[first][0] < end for first, end in firsts)


def name_figures(analyzer: Analyzer, path: Path, language: str | None) -> list[dict[str, Any]]:
    """Precision and recall by overlapping span, for persons and for organisations."""
    documents = read_documents(path)
    articles = [
        {"text": d.text, "language": d.language or language_of_file(path, language)} for d in documents
    ]
    counts: dict[str, list[int]] = defaultdict(lambda: [0, 0, 0, 0])
    for document, record in zip(documents, analyzer.analyze_batch(articles), strict=True):
        for kind in "person", "organization":
            gold = [(n.start, n.end) for n in document.gold if TYPES.get(n.type.lower()) == kind]
            found = [(m.start, m.end) for m in record.mentions if m.type == kind]
            new = len(gold), len(found), _overlapping(found, gold), _overlapping(gold, found)
            counts[kind] = [a + b for a, b in zip(counts[kind], new, strict=True)]
    return [
        {
            "file": path.name,
            "type": kind,
            "gold": gold_count,
            "found": found_count,
            "precision": ratio(right, found_count),
            "recall": ratio(reached, gold_count),
        }
        for kind, (gold_count, found_count, right, reached) in counts.items()
    ]
