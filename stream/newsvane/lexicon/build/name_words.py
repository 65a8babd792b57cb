"""Builds a language's names.tsv: first names, surnames, places and ordinary words, from public lists."""

from collections.abc import Collection, Iterable
from functools import cache
from importlib import import_module
from pathlib import Path

from babel import Locale
from faker.config import AVAILABLE_LOCALES
from pymorphy3 import MorphAnalyzer
from simplemma.strategies.dictionaries import DefaultDictionaryFactory
from wordfreq import top_n_list, zipf_frequency

from newsvane.lexicon.tables import alternatives, read_table, write_table

_ORDINARY_WORDS, _ENGLISH_WORDS = 20_000, 4000  # the most frequent; each costs time at every start
_MORE_ORDINARY_WORDS = 45_000
_PER_ROW = 50
# Zipf frequencies, in the language or in English. A rarer name is found by the words around it.
_LEAST = {"given": 2.7, "surname": 3.0, "location": 2.5}
_DICTIONARIES = DefaultDictionaryFactory(cache_max_size=2)
_TAGS = {"given": "Name", "surname": "Surn", "location": "Geox"}
_FAKER = {
    "given": ("person", "first_names", "first_names_male", "first_names_female"),
    "surname": ("person", "last_names", "last_names_male", "male_last_names", "unisex_last_names"),
    "location": ("address", "cities", "city_names", "states", "regions", "provinces"),
}


@cache
def _faker(kind: str) -> set[str]:
    module, *lists = _FAKER[kind]
    words: set[str] = set()
    for locale in AVAILABLE_LOCALES:
        try:
            provider = import_module(f"faker.providers.{module}.{locale}").Provider
        except ModuleNotFoundError:
            continue
        for listed in (getattr(provider, name, ()) for name in lists):
            if isinstance(listed, Iterable):
                words.update(word.lower() for word in listed if isinstance(word, str))
    return words


@cache
def _written(root: Path, language: str, kind: str) -> set[str]:
    rows = read_table(root / language / "cues.tsv", ("kind", "terms"))
    return {term.lower() for _, row in rows if row["kind"] == kind for term in alternatives(row["terms"])}


def _tagged(language: str, frequent: Iterable[str]) -> dict[str, set[str]]:
    """By kind, the nominatives of the words that OpenCorpora has as names. It knows only Russian."""
    found: dict[str, set[str]] = {kind: set() for kind in _TAGS}
    if language == "ru":
        parse = MorphAnalyzer().parse
        for reading in (reading for word in frequent for reading in parse(word) if reading.is_known):
            for kind, tag in _TAGS.items():
                if tag in reading.tag and reading.word == reading.normal_form:
                    found[kind].add(reading.word)
    either = found["location"] & (found["given"] | found["surname"])
    return {kind: words - either for kind, words in found.items()}


def _script(word: str) -> int:
    return max(map(ord, word)) >> 9  # Latin, Cyrillic and Arabic letters differ above this bit


def _frequent(language: str, count: int) -> list[str]:
    return [word for word in top_n_list(language, count) if word.isalpha() and len(word) > 2]


def write_name_words(root: Path, language: str, languages: Collection[str], path: Path) -> int:
    """`root` holds the written cues. Names in those of one language serve all that share its script."""
    frequent = _frequent(language, 4 * _ORDINARY_WORDS)
    if frequent[0].upper() == frequent[0]:
        # Without capitals nothing tells a name from the word that it is made of, so none is borrowed.
        return _write(path, {"ordinary": set(frequent[:_ORDINARY_WORDS]) - _written(root, language, "given")})
    own = {kind: _written(root, language, kind) for kind in (*_FAKER, "common", "ordinary")}
    written = {kind: set().union(*(_written(root, other, kind) for other in languages)) for kind in _FAKER}
    tagged = _tagged(language, frequent)
    found = {kind: _faker(kind) | written[kind] | tagged[kind] for kind in _FAKER}
    zones = Locale(language).time_zones.items()
    found["location"] |= {zone.get("city", key.rpartition("/")[2]).lower() for key, zone in zones}
    found["location"] -= (written["given"] | written["surname"]) - written["location"]
    for kind, words in found.items():
        found[kind] = {
            word
            for word in words - own[kind] - own["common"]
            if word.isalpha()
            and len(word) > 2
            and _script(word) == _script(frequent[0])
            and max(zipf_frequency(word, language), zipf_frequency(word, "en") - 0.3) >= _LEAST[kind]
        }

    forms, english = _DICTIONARIES.get_dictionary(language), _DICTIONARIES.get_dictionary("en")
    capitalises_nouns = bool(_written(root, language, "noun-ending"))

    def is_word(word: str) -> bool:
        return forms.get(word, "").islower() or (capitalises_nouns and word.title() in forms)

    names = set().union(*found.values())
    common = list(filter(is_word, frequent))
    ordinary = {*common[:_ORDINARY_WORDS], *filter(is_word, names)}
    if _script(frequent[0]):
        # Where few names are listed, more rests on knowing what is no name.
        ordinary |= {word for word in common[:_MORE_ORDINARY_WORDS] if word.title() not in forms}
    if _script(frequent[0]) == 0:
        # Every language quotes English names, such as Ryder Cup and Black Sabbath.
        borrowed = {
            word for word in (*_frequent("en", _ENGLISH_WORDS), *names) if english.get(word, "").islower()
        }
        ordinary |= borrowed - (_written(root, "en", "given") | _written(root, "en", "surname"))
        ordinary |= _written(root, "en", "ordinary")
        for kind in ("place", "organization") if language != "en" else ():
            found[kind] = {
                word for word in _written(root, "en", kind) - written["given"] if not is_word(word)
            }
    people = own["given"] | own["surname"]
    found["ordinary"] = {word for word in ordinary if forms.get(word) not in people or not _script(word)}
    found["ordinary"] = found["ordinary"].difference(*own.values())
    return _write(path, found)


def _write(path: Path, found: dict[str, set[str]]) -> int:
    rows = [
        (kind, "|".join(words[at : at + _PER_ROW]))
        for kind, words in zip(found, map(sorted, found.values()), strict=True)
        for at in range(0, len(words), _PER_ROW)
    ]
    write_table(path, ("kind", "terms"), rows)
    return sum(map(len, found.values()))
