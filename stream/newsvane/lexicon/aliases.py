"""Tells names from the codes and plain words that Wikidata also lists, such as "to" for Tonga."""

from collections.abc import Mapping
from functools import cache

from newsvane.analysis.lexicon import Cue
from newsvane.lexicon.entities import entity_files, read_entities
from newsvane.lexicon.read import language_folders, read_lexicon
from newsvane.lexicon.tables import SHIPPED
from newsvane.lexicon.terms import TermIndex, folded

Names = list[tuple[str, str]]  # language, or "" for every language, and name

_LONGEST_CODE = {"country": 3}  # ISO's and the Olympic ones
_INITIALS = 2


@cache
def _known_words(language: str) -> TermIndex[int]:
    """The cues of each word that a shipped language knows."""
    if not (folder := language_folders(SHIPPED).get(language)):
        return TermIndex({})
    lexicon = read_lexicon(folder, language)
    return TermIndex(dict.fromkeys(lexicon.ordinary.split(), int(Cue.ORDINARY)) | lexicon.cues)


def _is_distinctive(name: str, spelling: str, kind: str, language: str) -> bool:
    """Whether a name can be trusted to mean its entity wherever it stands."""
    known, words = _known_words(language or "en"), [word for word in spelling.split() if word.isalnum()]
    cues = [cue for word in words if not (cue := known.get(word) or 0) & Cue.COMMON]
    is_code = name.isdigit() or (name.isascii() and len("".join(words)) <= _LONGEST_CODE.get(kind, _INITIALS))
    return not (name.islower() or is_code) and (len(cues) > 1 or cues == [0])


def choose_names(
    names: Mapping[str, Names], types: Mapping[str, str], labels: Mapping[str, str]
) -> dict[str, tuple[str, Names]]:
    """By item: the name to show, which counts in every language, and the names that are safe as aliases."""
    shipped = [row for path in entity_files(SHIPPED) for row in read_entities(path).values()]
    shown = {row.wikidata: row.name for row in shipped if row.wikidata}
    owners = {name: item for item, name in shown.items()}
    spellings, chosen = iter(folded(name for every in names.values() for _, name in every)), {}
    for item, every in names.items():
        safe = [
            (language, name)
            for language, name in every
            if _is_distinctive(name, next(spellings), types[item], language)
            and owners.get(name, item) == item  # "Germany" is also listed for the states before it
        ]
        # An item that was asked for keeps one name, even if that is "Apple".
        fallback = safe or sorted(every, key=lambda pair: -len(pair[1]))
        name = labels.get(item) or shown.get(item) or min(fallback, key=lambda p: p[0] not in ("en", ""))[1]
        # In small letters it would match the plain word too.
        chosen[item] = name.title() if name.islower() else name, safe
    return chosen
