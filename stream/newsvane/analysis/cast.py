"""The entities that have turned up in one language, and their ids."""

import re
import unicodedata
from collections.abc import Iterable

import numpy as np

from newsvane.analysis.arrays import Ints
from newsvane.analysis.listed import ListedNames
from newsvane.analysis.name_forms import NameForms
from newsvane.records import Entity

_NOT_A_WORD = re.compile(r"[\W_]+")
_UNSPELLED = re.compile("[\u0300-\u036f\u064b-\u0652\u0640\xad\u200b-\u200f]")
_LONGEST_ID = 200
MOST_CHARACTERS = 1_500_000  # in unlisted names and their ids: some 30,000 entities

Spelling = tuple[str, str, bool]  # as written, the same without a legal form, and whether it is a person's


def entity_id(name: str) -> str:
    """The id of an entity that was given none: its name in small letters, with hyphens between the words."""
    if name.isascii() and (words := name.lower().split()) and "".join(words).isalnum():
        return "-".join(words)[:_LONGEST_ID]
    if not name.isascii():
        name = _UNSPELLED.sub("", unicodedata.normalize("NFC", name).lower())
    return (_NOT_A_WORD.sub("-", name.lower()).strip("-") or name)[:_LONGEST_ID]


class Cast:
    """Numbers the listed entities, then the others. It only grows, so take a new one when it is full."""

    def __init__(self, listed: ListedNames, forms: NameForms) -> None:
        self._listed, self._forms = listed.number, forms
        self._entities = listed.entities.copy()
        self._unlisted: dict[Entity, int] = {}
        self._spelled: dict[Spelling, int] = {}
        self._characters = 0

    @property
    def is_full(self) -> bool:
        return self._characters > MOST_CHARACTERS

    def entities(self, numbers: Ints) -> list[Entity]:
        return list(map(self._entities.__getitem__, numbers.tolist()))

    def number(self, entity: Entity) -> int:
        """One with the id of a listed entity is that entity."""
        if (number := self._listed.get(entity.id)) is None:
            number = self._unlisted.setdefault(entity, len(self._entities))
            if number == len(self._entities):
                self._entities.append(entity)
                self._characters += len(entity.id) + len(entity.name)
        return number

    def guessed(self, spellings: Iterable[Spelling]) -> Ints:
        known = self._spelled.get
        return np.array([known(spelling) or self._meet(spelling) for spelling in spellings], np.intp)

    def _meet(self, spelling: Spelling) -> int:
        name, identity, is_person = spelling
        self._characters += len(name)
        if is_person and self._forms.inflection.inflects:
            name = identity = self._forms.nominative(name)
        entity = Entity(
            entity_id(identity), " ".join(name.split()), "person" if is_person else "organization"
        )
        number = self._spelled[spelling] = self.number(entity)
        return number
