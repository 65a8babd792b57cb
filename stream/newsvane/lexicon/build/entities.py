"""Builds the lists of countries and companies: public names, with our corrections laid over them."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from pathlib import Path

from babel import Locale
from pytickersymbols import PyTickerSymbols
from wordfreq import zipf_frequency

from newsvane.lexicon.entity_rows import Row, add_aliases, slug
from newsvane.lexicon.tables import alternatives, read_table

# The regions of CLDR that are neither states nor often in the news. Some are ordinary words: Jersey, Réunion.
_LEFT_OUT = re.compile(
    r"\d+|E[AUZ]|UN|QO|ZZ|X[AB]|A[CIQSWX]|B[LQV]|C[CPQX]|DG|G[FGPS]|HM|I[CO]|JE|M[FPQS]|N[FU]|P[MN]|RE"
    r"|S[HJX]|T[ACFK]|UM|VI|WF|YT"
)
_REGIONAL = ("pt_PT",)  # CLDR's plain Portuguese is Brazil's
_SMALL_CAPS = ("S&P 600", "SDAX")
_NOTE = re.compile(r" \(.*\)$|^The |(?<=[a-z]{3})[A-C]$")  # the last is a class of shares: LifcoB
_LEGAL_FORM = re.compile(
    r"(?:,? (?:Inc|Incorporated|Corp|Corporation|Compan(?:y|ies)|& Co|Co|Ltd|Limited|plc|PLC|AG|SE|SA|S\.A|AB"
    r"|Oyj|NV|N\.V|KGaA|& Company|and Company|& plc)\.?)+$"
)
_GROUP = re.compile(r" (?:Group|Holdings?|International|Technologies)$")
_ORDINARY = 2.9  # Zipf frequency: about once in a million words


def _corrections(folder: Path, name: str) -> Iterator[Row]:
    return (row for _, row in read_table(folder / "corrections" / name, ("name",)))


def countries(folder: Path, languages: Collection[str]) -> list[Row]:
    """A correction's `drop` lists names of CLDR to leave out, or is `*` for all of them."""
    corrections = {row.pop("code"): row for row in _corrections(folder, "countries.csv")}
    locales = [Locale.parse(name) for name in (*languages, *_REGIONAL)]
    english, rows = Locale("en").territories, []
    for code in {*english, *corrections}:
        if _LEFT_OUT.fullmatch(code):
            continue
        row = corrections.get(code) or {"name": english[code].replace("&", "and").replace("St.", "Saint")}
        dropped = alternatives(row.pop("drop", ""))
        for locale in locales:
            name = _NOTE.sub("", locale.territories.get(code, "")).replace("’", "'")
            name = name.replace("о-ва", "острова").replace("о-в", "остров")
            if name and name not in dropped and "*" not in dropped:
                add_aliases(row, locale.language, [name])
        rows.append(row | {"id": slug(row["name"]), "type": "country"})
    return rows


def _is_ordinary(name: str, languages: Collection[str]) -> bool:
    if len(name.split()) > 1:
        return False
    # Short tickers such as PPL and CME are also the acronyms of other things.
    return len(name) < 4 or any(zipf_frequency(name, language) > _ORDINARY for language in languages)


def companies(folder: Path, languages: Collection[str]) -> list[Row]:
    """A company goes by its shortest name that is not an ordinary word or a common surname."""
    rows = list(_corrections(folder, "companies.csv"))
    taken = {slug(name) for row in rows for name in (row["name"], *alternatives(row["aliases"]))}
    tickers, found = PyTickerSymbols(), []
    indices = [index for index in tickers.get_all_indices() if index not in _SMALL_CAPS]
    for written in sorted({stock["name"] for i in indices for stock in tickers.get_stocks_by_index(i)}):
        full = _NOTE.sub("", written)
        bare = _LEGAL_FORM.sub("", full)
        names = list(dict.fromkeys([_GROUP.sub("", bare), bare, full.replace(",", "")]))
        if taken.isdisjoint(map(slug, names)):
            found.append([name for name in names if not _is_ordinary(name, languages)])
    claims = Counter(name for names in found for name in names)
    for names in found:
        if own := [name for name in names if claims[name] == 1 or name == names[-1]]:
            rows.append({"name": own[0], "aliases": "|".join(own[1:])})
    by_id = {slug(row["name"]): row for row in reversed(rows)}
    return [row | {"id": key, "type": "organization"} for key, row in by_id.items()]
