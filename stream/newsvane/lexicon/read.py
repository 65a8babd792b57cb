"""Reads a language's folder into a `Lexicon`."""

import re
import tomllib
from collections.abc import Callable, Iterator, Mapping
from itertools import chain
from pathlib import Path
from typing import TypeVar

import msgspec
from xxhash import xxh3_64

from newsvane.analysis.lexicon import Classifier, Cue, Lexicon, Modifier, Profile, Weights
from newsvane.articles import language_code
from newsvane.errors import NewsvaneError
from newsvane.lexicon.tables import SHIPPED, TableError, alternatives, number, read_table, read_text

FORMAT = 1  # of a dictionary folder; its VERSION file says which it has, and without one it has the first
MAX_TERM_LENGTH = 200

# These judge, so they come only from the folder in use.
_JUDGING = ("sentiment.tsv", "context.tsv", "modifiers.tsv", "news.toml")
# These describe the language, so the shipped ones serve a folder that lacks them.
_DESCRIBING = (
    "affixes.tsv",
    "abbreviations.tsv",
    "endings.tsv",
    "cues.tsv",
    "names.tsv",
    "clues.tsv",
    "subjectivity.tsv",
)

_MISPLACED_STAR = re.compile(r"\*(?<=[\s'’*.-]\*)|\*\w|^\*.")
_MODIFIERS = {kind.name.lower().replace("_", "-"): kind for kind in Modifier if kind}
_CUES = {str(kind.name).lower().replace("_", "-"): int(kind) for kind in Cue}
_CLASSIFIER_ROWS = {"<bias>": "bias", "<quoted>": "quoted", "<length-power>": "length_power"}

T = TypeVar("T")
Report = Callable[[TableError], None]


def _refuse(error: TableError) -> None:
    raise error


def language_folders(root: Path) -> dict[str, Path]:
    """The languages that a folder has dictionaries for."""
    if not root.is_dir():
        raise NewsvaneError(f"the dictionary folder {root} does not exist")
    if (root / "VERSION").exists() and (found := read_text(root / "VERSION").strip()) != str(FORMAT):
        raise NewsvaneError(f"{root} has dictionaries of format {found[:20]}; this Newsvane reads {FORMAT}")
    paths = sorted(root.glob("*/sentiment.tsv"))
    if not paths:
        raise NewsvaneError(
            f"{root} holds no dictionary: it needs a file such as {root / 'en' / 'sentiment.tsv'}"
        )
    return {language_code(path.parent.name) or path.parent.name: path.parent for path in paths}


def lexicon_files(folder: Path, language: str) -> dict[str, Path]:
    """The files that make up a language's lexicon, by name."""
    files = {name: SHIPPED / language / name for name in _DESCRIBING if (SHIPPED / language / name).exists()}
    return files | {name: folder / name for name in (*_JUDGING, *_DESCRIBING) if (folder / name).exists()}


def read_lexicon(folder: Path, language: str, report: Report = _refuse) -> Lexicon:
    """`report` is told of each bad row, which is then left out. By default the first is raised."""
    files = lexicon_files(folder, language)
    reader = _Reader(files, report)
    digest = xxh3_64()
    for path in files.values():
        digest.update(path.read_bytes() if path.is_file() else b"")
    affixes = reader.table("affixes.tsv", ("affix", "kind"), _affix)
    weights = reader.table("subjectivity.tsv", ("term", "weight"), _weight)
    parameters = {name: weights.pop(row) for row, name in _CLASSIFIER_ROWS.items() if row in weights}
    cues, ordinary = reader.cues()
    return Lexicon(
        language=language,
        version=f"{language}-{digest.hexdigest()[:8]}",
        terms=reader.table("context.tsv", ("term",), _context)
        | reader.table("sentiment.tsv", ("term", "value"), _sentiment),
        modifiers=reader.table("modifiers.tsv", ("term", "kind"), _modifier),
        news=read_profile(files["news.toml"]) if "news.toml" in files else Profile(),
        prefixes=[affix for affix, kind in affixes.items() if kind == "prefix"],
        negation_prefixes=[affix for affix, kind in affixes.items() if kind == "negation-prefix"],
        negation_suffixes=[affix for affix, kind in affixes.items() if kind == "negation-suffix"],
        abbreviations=list(reader.table("abbreviations.tsv", ("term",), lambda *_: True)),
        endings={
            "" if row["base"] == "-" else row["base"]: alternatives(row["endings"])
            for _, _, row in reader.rows("endings.tsv", ("base", "endings"))
        },
        cues=cues,
        ordinary=ordinary,
        clues=reader.clues(),
        classifier=Classifier(weights, **parameters),
    )


def read_profile(path: Path) -> Profile:
    try:
        return msgspec.convert(tomllib.loads(read_text(path)), Profile)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise NewsvaneError(f"{path}: {str(error).replace('$.', '')}") from None


def check_term(term: str, path: Path, line: int) -> str:
    if not term or len(term) > MAX_TERM_LENGTH:
        raise TableError(path, line, f"a term has 1 to {MAX_TERM_LENGTH} characters")
    if "*" in term and _MISPLACED_STAR.search(term):
        raise TableError(path, line, f"in {term!r}, a * can only end a word")
    return term


class _Reader:
    def __init__(self, files: Mapping[str, Path], report: Report) -> None:
        self._files, self._report = files, report

    def rows(self, name: str, required: tuple[str, ...]) -> Iterator[tuple[Path, int, dict[str, str]]]:
        if path := self._files.get(name):
            for line, row in read_table(path, required):
                yield path, line, row

    def table(
        self, name: str, required: tuple[str, ...], parse: Callable[[dict[str, str], Path, int], T]
    ) -> dict[str, T]:
        """By the term in the first required column."""
        entries: dict[str, T] = {}
        spelled: dict[str, str] = {}
        for path, line, row in self.rows(name, required):
            try:
                term, entry = check_term(row[required[0]], path, line), parse(row, path, line)
                if entries.setdefault(spelled.setdefault(term.lower(), term), entry) != entry:
                    raise TableError(path, line, f"{term!r} stands above with another value: keep one")
            except TableError as error:
                self._report(error)
        return entries

    def cues(self) -> tuple[dict[str, int], str]:
        """The cues by word, and the ordinary words."""
        cues: dict[str, int] = {}
        ordinary = []
        for path, line, row in chain(
            *(self.rows(name, ("kind", "terms")) for name in ("cues.tsv", "names.tsv"))
        ):
            try:
                cue = _choice(row["kind"], _CUES, path, line)
                if cue == Cue.ORDINARY:
                    ordinary.append(row["terms"].replace("|", " "))
                    continue
                for term in alternatives(row["terms"]):
                    cues[check_term(term, path, line)] = cues.get(term, 0) | cue
            except TableError as error:
                self._report(error)
        return cues, " ".join(ordinary)

    def clues(self) -> dict[str, bool]:
        """A clue may stand once for each part of speech. Nothing tags the text, so its strongest counts."""
        clues: dict[str, bool] = {}
        for path, line, row in self.rows("clues.tsv", ("term", "strength")):
            try:
                strong = _choice(row["strength"], {"strong": True, "weak": False}, path, line)
                clues[check_term(row["term"], path, line)] = strong or clues.get(row["term"], False)
            except TableError as error:
                self._report(error)
        return clues


def _choice(cell: str, choices: Mapping[str, T], path: Path, line: int) -> T:
    try:
        return choices[cell.lower()]
    except KeyError:
        raise TableError(path, line, f"{cell!r} is none of: {', '.join(choices)}") from None


def _sides(value: float, row: dict[str, str], path: Path, line: int) -> Weights:
    before, after = row.get("before"), row.get("after")
    return Weights(
        value, number(before, path, line) if before else value, number(after, path, line) if after else value
    )


def _sentiment(row: dict[str, str], path: Path, line: int) -> Weights:
    return _sides(number(row["value"], path, line), row, path, line)


def _context(row: dict[str, str], path: Path, line: int) -> Weights:
    return _sides(0, row, path, line)


def _modifier(row: dict[str, str], path: Path, line: int) -> Modifier:
    return _choice(row["kind"], _MODIFIERS, path, line)


def _weight(row: dict[str, str], path: Path, line: int) -> float:
    return number(row["weight"], path, line)


def _affix(row: dict[str, str], path: Path, line: int) -> str:
    kinds = ("prefix", "negation-prefix", "negation-suffix")
    return _choice(row["kind"], dict(zip(kinds, kinds, strict=True)), path, line)
