"""Entities from a result of the Wikidata query service, and a check of our ids against Wikidata's names."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import msgspec

from newsvane.errors import NewsvaneError
from newsvane.lexicon.aliases import choose_names
from newsvane.lexicon.entities import TYPES
from newsvane.lexicon.entity_rows import Row, add_aliases
from newsvane.lexicon.read import MAX_TERM_LENGTH
from newsvane.lexicon.tables import TableError, alternatives, read_table, read_text

_ITEM = re.compile(r"(?:<?https?://www\.wikidata\.org/(?:entity|wiki)/|wd:)?(Q\d{1,20})>?", re.IGNORECASE)
_LITERAL = re.compile(r'"(.*)"(?:@([\w-]+))?')  # as verbose TSV writes a label
_RESERVED = re.compile(r"[|*\x00-\x1f]")
_NAME_COLUMNS = ("itemlabel", "label", "name", "alias")
_CLASSES = {"Q5": "person", "Q43229": "organization", "Q4830453": "organization", "Q6256": "country"}
_ANY_LANGUAGE = "mul"  # Wikidata's code for a name that is the same in every language


class _Value(msgspec.Struct):
    value: str
    language: str = msgspec.field(name="xml:lang", default="")


class _Results(msgspec.Struct):
    bindings: list[dict[str, _Value]]


class _Verbose(msgspec.Struct):
    results: _Results


def _result_rows(path: Path) -> Iterator[tuple[int, Row]]:
    """Rows by column. In JSON, a row's number stands for its line."""
    text = read_text(path).lstrip("\ufeff \t\r\n")
    if not text.startswith(("[", "{")):
        for line, row in read_table(path, ("?item",) if text.startswith("?") else ("item",)):
            yield line, {column.lstrip("?"): cell for column, cell in row.items()}
        return
    try:
        result = msgspec.json.decode(text, type=list[dict[str, str]] | _Verbose)
    except (msgspec.DecodeError, RecursionError) as error:
        raise NewsvaneError(f"{path} is not a whole query result ({error}): download it again") from None
    if isinstance(result, _Verbose):
        result = [
            {
                key: f'"{cell.value}"@{cell.language}' if cell.language else cell.value
                for key, cell in row.items()
            }
            for row in result.results.bindings
        ]
    for number, row in enumerate(result, 1):
        yield number, {column.lower(): cell for column, cell in row.items()}


def _literal(cell: str) -> tuple[str, str]:
    """A cell's text, and its language if it has one."""
    if match := _LITERAL.fullmatch(cell):
        return match[1].replace('\\"', '"'), match[2] or ""
    return cell, ""


def _type(cell: str, path: Path, line: int) -> str:
    item = _ITEM.fullmatch(cell)
    kind = _CLASSES.get(item[1]) if item else TYPES.get(cell.lower())
    if not kind:
        problem = f"the type {cell!r} is none of person, organization, country, concept"
        raise TableError(path, line, problem if cell else "the row has no type: give one with --type")
    return kind


def read_query_result(path: Path, default_type: str = "") -> tuple[list[Row], int]:
    """One row for each item, and the number of items that were left out for want of a name."""
    types: dict[str, str] = {}
    names: dict[str, list[tuple[str, str]]] = defaultdict(list)
    labels: dict[str, str] = {}
    for line, row in _result_rows(path):
        if not (item := _ITEM.fullmatch(row.get("item", ""))):
            raise TableError(path, line, f"the item {row.get('item', '')[:80]!r} is not a Wikidata id")
        if row.keys().isdisjoint(_NAME_COLUMNS) and not names:
            raise TableError(path, line, "there is no column of names: select ?itemLabel or ?name")
        key, language = item[1].upper(), _literal(row.get("language") or row.get("lang", ""))[0]
        if key not in types:
            types[key] = _type(_literal(row.get("type", ""))[0] or default_type, path, line)
        for column in (*_NAME_COLUMNS, "itemaltlabel"):
            text, tag = _literal(row.get(column, ""))
            # The label service joins aliases with commas, and gives an item without a label its id.
            for name in text.split(", ") if column == "itemaltlabel" else [text]:
                name = " ".join(_RESERVED.sub(" ", name).split())
                if name != key and len(name) <= MAX_TERM_LENGTH and any(map(str.isalnum, name)):
                    tag = "" if column.startswith("item") else (tag or language).lower().partition("-")[0]
                    names[key].append(("" if tag == _ANY_LANGUAGE else tag, name))
                    if column == "itemlabel":
                        labels.setdefault(key, name)
    rows = []
    for key, (name, written) in choose_names(names, types, labels).items():
        rows.append({"id": key, "name": name, "type": types[key], "wikidata": key})
        by_language = defaultdict(list)
        for language, alias in written:
            by_language[language].append(alias)
        for language in sorted(by_language):
            add_aliases(rows[-1], language, by_language[language])
    return rows, len(types) - len(rows)


def checked_ids(rows: list[Row], path: Path) -> dict[str, str]:
    """By our id: the item in a table of Wikidata's names that its name and type single out."""
    items: dict[tuple[str, str], set[str]] = defaultdict(set)
    for _, known in read_table(path, ("qid", "type", "name")):
        items[known["type"], known["name"]].add(known["qid"])
    ids = {}
    for row in rows:
        candidates = items[row["type"], row["name"]]
        aliases = {name for key in row if key.startswith("aliases") for name in alternatives(row[key])}
        # Many countries have a "National Liberal Party", so a second name must agree.
        agreed = Counter(item for name in aliases - {row["name"]} for item in items[row["type"], name])
        if row["type"] == "country" and len(candidates) > 1:
            # Former states have its name too, but fewer of its other names.
            most = max(agreed[item] for item in candidates)
            candidates = {item for item in candidates if agreed[item] == most}
        if len(candidates) == 1 and (row["type"] != "organization" or candidates <= agreed.keys()):
            ids[row["id"]] = min(candidates)
    claims = Counter(ids.values())
    return {key: item for key, item in ids.items() if claims[item] == 1}
