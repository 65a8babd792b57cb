"""Reads entity lists, and lays the user's over the shipped ones."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from newsvane.analysis.cast import entity_id
from newsvane.analysis.lexicon import Listed
from newsvane.articles import language_code
from newsvane.lexicon.read import MAX_TERM_LENGTH
from newsvane.lexicon.tables import SHIPPED, TableError, alternatives, read_table
from newsvane.records import Entity, EntityType

TYPES: dict[str, EntityType] = {
    **dict.fromkeys(("person", "people", "per"), "person"),
    **dict.fromkeys(("organization", "organisation", "org", "company"), "organization"),
    "country": "country",
    "concept": "concept",
}
_ALIAS_COLUMN = re.compile(r"alias(?:es)?(?:_(\w+))?")
_ITEM = re.compile(r"\b[Qq]\d+\b")  # alone or in a link
_HAS_WORD = re.compile(r"[^\W_]")
ANY_LANGUAGE = ""


@dataclass(slots=True)
class EntityRow:
    id: str
    name: str
    type: EntityType | None
    aliases: dict[str, str]  # by language, as written: split only when that language is loaded
    wikidata: str = ""


def entity_files(root: Path) -> list[Path]:
    """The lists in a folder of dictionaries, or else the shipped ones."""
    return sorted(root.glob("entities/*.csv")) or sorted(SHIPPED.glob("entities/*.csv"))


def read_entities(path: Path) -> dict[str, EntityRow]:
    """By id. Rows with one id are one entity."""
    entities: dict[str, EntityRow] = {}
    columns: dict[str, str] | None = None
    for line, row in read_table(path, ("name",)):
        if columns is None:
            matches = filter(None, map(_ALIAS_COLUMN.fullmatch, row))
            columns = {match[0]: language_code(match[1]) or ANY_LANGUAGE for match in matches}
        name, kind = " ".join(row["name"].split()), row.get("type", "").lower()
        if not _HAS_WORD.search(name):
            raise TableError(path, line, "the row has no name")
        if kind and kind not in TYPES:
            raise TableError(
                path, line, f"the type {kind!r} is none of: person, organization, country, concept"
            )
        identifier = row.get("id") or entity_id(name)
        entity = entities.get(identifier)
        if entity is None:
            entity = entities[identifier] = EntityRow(identifier, name, TYPES.get(kind), {})
        elif kind and entity.type not in (None, TYPES[kind]):
            raise TableError(
                path, line, f"the id {identifier!r} stands above with another type: give each its own"
            )
        entity.type = entity.type or TYPES.get(kind)
        if item := _ITEM.search(row.get("wikidata", "")):
            entity.wikidata = item[0].upper()
        for language, cell in (ANY_LANGUAGE, name), *((columns[c], row[c]) for c in columns if row[c]):
            if ";" in cell and "|" not in cell and cell is not name:
                cell = cell.replace(";", "|")
            if len(cell) > MAX_TERM_LENGTH and max(map(len, alternatives(cell)), default=0) > MAX_TERM_LENGTH:
                raise TableError(
                    path, line, f"a name has over {MAX_TERM_LENGTH} characters; put | between aliases"
                )
            entity.aliases[language] = f"{entity.aliases.get(language, '')}|{cell}"
        if len(identifier) > MAX_TERM_LENGTH:
            raise TableError(path, line, f"the id has over {MAX_TERM_LENGTH} characters")
    return entities


class EntityLists:
    def __init__(self, shipped: Iterable[Path], own: Path | None) -> None:
        self._shipped = {key: row for path in shipped for key, row in read_entities(path).items()}
        self._own = read_entities(own) if own else {}
        # The user's entity takes over the shipped one that it is, and so its names in other scripts.
        by_item = {row.wikidata: row for row in self._shipped.values() if row.wikidata}
        by_name = {row.name: row for row in self._shipped.values()}
        self._inherits: dict[str, EntityRow] = {}
        for row in self._own.values():
            namesake = by_name.get(row.name)
            if namesake and namesake.wikidata and row.wikidata:
                namesake = None  # the Wikidata ids tell
            for twin in self._shipped.get(row.id), by_item.get(row.wikidata), namesake:
                if twin and row.type in (None, twin.type) and (twin.id == row.id or twin.id not in self._own):
                    self._inherits[row.id] = twin
                    break
        for key in (*self._own, *(twin.id for twin in self._inherits.values())):
            self._shipped.pop(key, None)

    def listed(self, language: str) -> list[Listed]:
        def names(row: EntityRow) -> list[str]:
            return alternatives(row.aliases[ANY_LANGUAGE] + row.aliases.get(language, ""))

        listed = [
            Listed(Entity(r.id, r.name, r.type or "concept"), names(r), False) for r in self._shipped.values()
        ]
        for row in self._own.values():
            twin = self._inherits.get(row.id)
            entity = Entity(row.id, row.name, row.type or (twin and twin.type) or "concept")
            listed.append(Listed(entity, names(row), True))
            if twin:
                listed[-1].aliases.extend(names(twin))
        return listed
