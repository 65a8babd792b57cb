"""Lists of single sentences, for training and measuring, read exactly as the analyzer reads them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from newsvane.analysis.arrays import Flags, Floats, Ints
from newsvane.analysis.engine import Engine, Reading
from newsvane.analysis.lexicon import PAPER, Classifier, Lexicon
from newsvane.analysis.subjectivity import STRONG, WEAK, quoted, rule_labels
from newsvane.errors import NewsvaneError
from newsvane.lexicon.tables import TableError, read_table, read_text
from newsvane.records import Article

_PER_PASS = 2000
_LABELS = dict.fromkeys(("subj", "subjective"), True) | dict.fromkeys(("obj", "objective"), False)


class LabelledSentences(NamedTuple):
    sentences: list[str]
    subjective: Flags


@dataclass(frozen=True)
class Bag:
    """A sentence's folded tokens, without those of names."""

    tokens: list[str]
    quoted: list[bool]  # per token
    length: int  # with each name as one token


@dataclass(frozen=True)
class Judged:
    """Per sentence: the probability that it is subjective, and its counts of clues."""

    probability: Floats
    strong: Ints
    weak: Ints

    def rules(self, weak_clues: int) -> Ints:
        """The sentences are taken to follow each other."""
        return rule_labels(self.strong, self.weak, np.zeros_like(self.weak), weak_clues)


def read_labelled_sentences(path: Path) -> LabelledSentences:
    sentences, labels = [], []
    for line, row in read_table(path, ("sentence", "label")):
        if (label := _LABELS.get(row["label"].lower())) is None:
            raise TableError(path, line, f"the label is SUBJ or OBJ, not {row['label'][:40]!r}")
        if not row["sentence"]:
            raise TableError(path, line, "the row has no sentence")
        sentences.append(" ".join(row["sentence"].split()))
        labels.append(label)
    if not sentences:
        raise NewsvaneError(f"{path} has no sentences")
    return LabelledSentences(sentences, np.array(labels))


def read_parallel(*paths: Path) -> list[list[str]]:
    """The sides of a parallel corpus, each with one sentence per line."""
    texts = (read_text(path).replace("\r\n", "\n").replace("\r", "\n") for path in paths)
    sides = [[" ".join(line.split()) for line in text.rstrip().split("\n")] for text in texts]
    for path, side in zip(paths, sides, strict=True):
        if len(side) != len(sides[0]):
            raise NewsvaneError(f"{paths[0]} has {len(sides[0])} lines and {path} {len(side)}: align them")
    return sides


def _readings(engine: Engine, sentences: Sequence[str]) -> Iterator[Reading]:
    for first in range(0, len(sentences), _PER_PASS):
        yield engine.read([Article(id="", text=text) for text in sentences[first : first + _PER_PASS]])


def judge(engine: Engine, sentences: Sequence[str]) -> Judged:
    """Where the engine cuts a sentence in two, it gets the parts' mean probability and all their clues."""
    columns = []
    for reading in _readings(engine, sentences):
        size, parts, clues = len(reading.articles), reading.sentences, reading.clues()
        whole = parts.text[parts.has_words] // 2
        total = np.bincount(whole, reading.subjectivity[parts.has_words], size)
        owner = parts.text[parts.of_token[clues.start]] // 2
        counts = (np.bincount(owner[clues.value == kind], minlength=size) for kind in (STRONG, WEAK))
        columns.append((total / np.maximum(np.bincount(whole, minlength=size), 1), *counts))
    return Judged(*map(np.concatenate, zip(*columns, strict=True)))


def bags(lexicon: Lexicon, sentences: Sequence[str]) -> list[Bag]:
    engine, found = Engine(replace(lexicon, terms={}, clues={}, classifier=Classifier()), [], PAPER), []
    for reading in _readings(engine, sentences):
        tokens, in_name, parts = reading.matches.tokens, reading.in_name, reading.sentences
        kept = np.flatnonzero(parts.has_words[parts.of_token] & ~in_name)
        names = np.flatnonzero(in_name[1:] & ~in_name[:-1]) + 1
        edges = np.append(tokens.first_of_text[::2], len(tokens))
        words, flags = tokens.folded(kept) if len(kept) else [], quoted(tokens)[kept].tolist()
        cuts, counts = kept.searchsorted(edges).tolist(), np.diff(names.searchsorted(edges)).tolist()
        found += [
            Bag(words[a:b], flags[a:b], max(b - a + count, 1))
            for a, b, count in zip(cuts, cuts[1:], counts, strict=False)
        ]
    return found
