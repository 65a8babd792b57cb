"""Bilingual dictionaries: two-column tables, dictd files and wordnets that share Princeton's synsets."""

import csv
import gzip
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

from langcodes import standardize_tag, tag_is_valid

from newsvane.errors import NewsvaneError
from newsvane.lexicon.read import MAX_TERM_LENGTH
from newsvane.lexicon.tables import MAX_TABLE_BYTES, alternatives, read_text
from newsvane.lexicon.terms import folded

_WORDNET_POS = {"n": "noun", "v": "verb", "a": "adj", "s": "adj", "r": "adv"}
_SENSE_KEY_POS = dict(zip("12345", "nvara", strict=True))
_DICTD_POS = {"n": "noun", "v": "verb", "adj": "adj", "adv": "adv"}
_BASE64 = {
    digit: n for n, digit in enumerate("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/")
}
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|<[^<>]*>|\{[^{}]*\}")
# Dictionaries mark stress in Cyrillic words and vowels in Arabic ones; text does not.
_READING_AIDS = re.compile("(?<=[а-яА-Я])[\u0300\u0301]|[\u064b-\u0652]")
_SENSE_NUMBER = re.compile(r"^\d+\. | \d+\.$")


class Sense(NamedTuple):
    terms: tuple[str, ...]  # its translations
    pos: str = ""  # noun, verb, adj or adv, where the dictionary says
    rank: int = 0  # among the word's senses of that part of speech


# By folded headword, the most usual sense first.
Dictionary = dict[str, list[Sense]]


def open_dictionary(path: Path, source: str, target: str) -> Dictionary:
    """A folder is searched for wordnets, NAME.index is dictd, and any other file is a table."""
    if path.is_dir():
        senses = _wordnet_senses(path, source, target)
    elif path.suffix == ".index":
        senses = _dictd_senses(path)
        if _language(path.stem.rpartition("-")[2]) == source:
            senses = ((term, Sense((word,), sense.pos)) for word, sense in senses for term in sense.terms)
    else:
        senses = _table_senses(path)
    rows = [(word, sense) for word, sense in senses if word and sense.terms]
    if not rows:
        raise NewsvaneError(
            f"{path} has no translations from {source} to {target}: give a table of word and translation, "
            "a dictd .index file, or a folder with both languages' wordnets"
        )
    dictionary: Dictionary = defaultdict(list)
    for word, (_, sense) in zip(folded(word for word, _ in rows), rows, strict=True):
        dictionary[word].append(sense)
    return dict(dictionary)


def _terms(cells: Iterable[str]) -> tuple[str, ...]:
    """Without asides in brackets, and without whatever is no plain word or phrase."""
    plain = (
        " ".join(_READING_AIDS.sub("", _ASIDE.sub("", cell)).replace("_", " ").split()) for cell in cells
    )
    return tuple(dict.fromkeys(t for t in plain if len(t) <= MAX_TERM_LENGTH and _is_term(t)))


def _is_term(text: str) -> bool:
    # Vowel signs of Indian scripts are no letters to `re`, so this names what a term must not hold.
    return bool(text) and not re.search(r"[\d,;:!?/\\()\[\]<>=+\"…]|\.\.|\*\w|(?<![^\s'’-])\*", text)


def _table_senses(path: Path) -> Iterator[tuple[str, Sense]]:
    """A row is a word and one of its senses, with `|` between several translations."""
    lines = [line for line in read_text(path).splitlines() if line.strip()]
    separator = next((s for s in "\t;," if 2 * sum(s in line for line in lines) > len(lines)), " ")
    for line in lines:
        cells = [cell for cell in next(csv.reader([line[:10_000]], delimiter=separator)) if cell.strip()]
        if len(cells) > 1:
            for word in _terms(cells[:1]):
                yield word, Sense(_terms(alternatives(re.sub("[,;]", "|", cells[1]))))


def _dictd_senses(index: Path) -> Iterator[tuple[str, Sense]]:
    """FreeDict's layout: the headword's line, then one line of translations or several numbered ones."""
    packed = index.with_suffix(".dict.dz")
    try:
        with gzip.open(packed) if packed.exists() else index.with_suffix(".dict").open("rb") as file:
            body = file.read(MAX_TABLE_BYTES + 1)
        if len(body) > MAX_TABLE_BYTES:
            raise NewsvaneError(f"{packed} unpacks to over the limit of {MAX_TABLE_BYTES >> 20} MB")
        rows = (line.split("\t") for line in read_text(index).splitlines() if not line.startswith("00"))
        places = sorted({(_base64(row[1]), _base64(row[2])) for row in rows})
        entries = [body[start : start + size].decode().strip().split("\n") for start, size in places]
    except (OSError, EOFError, LookupError, UnicodeError) as error:
        raise NewsvaneError(f"cannot read {index} and {packed.name} as a dictd dictionary: {error}") from None
    for head, *lines in entries:
        tag = re.search(r"<(\w+)", head)
        pos = _DICTD_POS.get(tag[1], "") if tag else ""
        numbered = [line for line in lines if re.match(r"\d+\. \S", line)]
        for word in _terms([head.partition(" /")[0]]):
            for rank, line in enumerate(numbered or lines[:1]):
                yield word, Sense(_terms(re.split("[,;]", _SENSE_NUMBER.sub("", line))), pos, rank)


def _base64(digits: str) -> int:
    return sum(_BASE64[digit] << 6 * place for place, digit in enumerate(reversed(digits)))


@cache
def _language(code: str) -> str | None:
    return standardize_tag(code, macro=True) if code.isalpha() and tag_is_valid(code) else None


def _wordnet_senses(folder: Path, source: str, target: str) -> Iterator[tuple[str, Sense]]:
    translations: dict[str, list[str]] = defaultdict(list)
    for synset, lemma in _wordnet(folder, target):
        translations[synset].append(lemma)
    ranked = _princeton(folder) if source == "en" else []
    for word, synset, rank in ranked or [(lemma, synset, 0) for synset, lemma in _wordnet(folder, source)]:
        if synset in translations:
            yield word, Sense(tuple(dict.fromkeys(translations[synset])), _WORDNET_POS[synset[-1]], rank)


@cache
def _wordnet(folder: Path, language: str) -> list[tuple[str, str]]:
    """Synset and lemma, from a language's files in the Open Multilingual Wordnet's tab format."""
    pairs = []
    for path in sorted(folder.rglob("wn-*.tab")):
        if _language(path.stem.rpartition("-")[2]) != language or path.name.startswith("wn-cldr"):
            continue
        header, *lines = read_text(path).splitlines() or [""]
        # French WOLF's licence does not let its words into a CC BY-SA list.
        for line in [] if "CeCILL" in header else lines:
            if row := re.fullmatch(r"(\d{8})-([nvasr])\t(?:\w+:)?lemma\t(.+)", line):
                pairs += [(f"{row[1]}-{row[2].replace('s', 'a')}", term) for term in _terms([row[3]])]
    return pairs


@cache
def _princeton(folder: Path) -> list[tuple[str, str, int]]:
    """Word, synset and rank from WordNet 3.0, the senses that its corpus has most often first."""
    senses = []
    for path in sorted(folder.rglob("wordnet/index.sense"))[:1]:
        for line in read_text(path).splitlines():
            key, offset, number, count = line.split()
            word, _, kind = key.partition("%")
            senses.append((-int(count), int(number), word, f"{offset}-{_SENSE_KEY_POS[kind[0]]}"))
    return [(word.replace("_", " "), synset, number - 1) for _, number, word, synset in sorted(senses)]
