"""A language's weighted terms and profile, as the builders read and write them."""

from dataclasses import dataclass, field, replace
from pathlib import Path

import msgspec
import numpy as np

from newsvane.analysis.arrays import Floats
from newsvane.analysis.lexicon import Lexicon, Profile, Weights
from newsvane.lexicon.read import read_lexicon
from newsvane.lexicon.tables import read_table, write_table


@dataclass
class Row:
    term: str
    value: float
    english: str = ""  # terms of one concept share their weights, also across languages
    before: float = 0.0
    after: float = 0.0
    is_neutral: bool = False  # only keeps a wildcard or a shorter term from matching
    extra: dict[str, str] = field(default_factory=dict)  # the user's further columns


@dataclass
class Dictionary:
    lexicon: Lexicon
    rows: list[Row]
    profile: Profile

    def weights(self) -> Floats:
        """(row, side)."""
        return np.array([(row.before, row.after) for row in self.rows]).reshape(-1, 2)

    def with_weights(self, weights: Floats, profile: Profile) -> "Dictionary":
        rounded = (np.round(weights, 2) + 0.0).tolist()
        rows = [replace(row, before=a, after=b) for row, (a, b) in zip(self.rows, rounded, strict=True)]
        return Dictionary(self.lexicon, rows, profile)

    def scaled(self, factors: Floats) -> "Dictionary":
        return self.with_weights(self.weights() * factors[:, None], self.profile)

    def as_lexicon(self) -> Lexicon:
        terms = {row.term: Weights(row.value, row.before, row.after) for row in self.rows}
        return replace(self.lexicon, terms=terms, news=self.profile)


def read_dictionary(folder: Path, language: str) -> Dictionary:
    lexicon, rows = read_lexicon(folder, language), {}
    for name in "context.tsv", "sentiment.tsv":
        for _, cells in read_table(folder / name, ("term",)) if (folder / name).exists() else ():
            if weights := lexicon.terms.get(cells["term"]):
                known = ("", "term", "value", "before", "after", "english")
                extra = {column: cell for column, cell in cells.items() if column not in known}
                is_neutral = not (weights.value or cells.get("before") or cells.get("after"))
                term, english = cells["term"], cells.get("english", "")
                rows[term] = Row(
                    term, weights.value, english, weights.before, weights.after, is_neutral, extra
                )
    return Dictionary(lexicon, list(rows.values()), lexicon.news)


def write_rows(folder: Path, rows: list[Row]) -> None:
    for name, columns, chosen in (
        (
            "sentiment.tsv",
            ["term", "value", "before", "after", "english"],
            [row for row in rows if row.value],
        ),
        ("context.tsv", ["term", "before", "after", "english"], [row for row in rows if not row.value]),
    ):
        extra = list(dict.fromkeys(column for row in chosen for column in row.extra))
        cells = (
            [
                *(
                    "" if row.is_neutral and column in ("before", "after") else getattr(row, column)
                    for column in columns
                ),
                *(row.extra.get(column, "") for column in extra),
            ]
            for row in chosen
        )
        write_table(folder / name, columns + extra, cells)


def write_dictionary(folder: Path, dictionary: Dictionary) -> None:
    write_rows(folder, dictionary.rows)
    lines = [
        f"{name} = {round(value, 3):g}\n"
        for name, value in msgspec.structs.asdict(dictionary.profile).items()
    ]
    (folder / "news.toml").write_text("".join(lines), encoding="utf-8")
