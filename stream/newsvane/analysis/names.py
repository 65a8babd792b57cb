"""All the names in a batch: listed, guessed, and those that refer back to one of these."""

import re
import unicodedata
from collections import defaultdict

import numpy as np

from newsvane.analysis.arrays import Ints, Spans, among, merged, spans_of, where
from newsvane.analysis.folding import Tokens
from newsvane.analysis.guessing import COMPANY, PERSON, declares_acronym, guess_names
from newsvane.analysis.inflection import SHORTEST_STEM, Inflection
from newsvane.analysis.listed import NOBODY, ListedNames
from newsvane.analysis.sentences import Sentences
from newsvane.records import Entity, EntityType

_NOT_A_WORD = re.compile(r"[\W_]+")
_UNSPELLED = re.compile("[\u0300-\u036f\u064b-\u0652\u0640\xad\u200b-\u200f]")
_LONGEST_ID = 200
_MOST_NAMESAKES = 32  # per article; more than real text has, and it keeps the work linear


def entity_id(name: str) -> str:
    """The id of an entity that was given none: its name in small letters, with hyphens between the words."""
    if name.isascii() and (words := name.lower().split()) and "".join(words).isalnum():
        return "-".join(words)[:_LONGEST_ID]
    if not name.isascii():
        name = _UNSPELLED.sub("", unicodedata.normalize("NFC", name).lower())
    return (_NOT_A_WORD.sub("-", name.lower()).strip("-") or name)[:_LONGEST_ID]


class Cast:
    """Numbers the entities of one batch: the listed ones, then those that turn up in it."""

    def __init__(self, listed: ListedNames) -> None:
        self._listed = listed
        self._new: list[Entity] = []
        self._number: dict[Entity, int] = {}

    def __getitem__(self, number: int) -> Entity:
        entities = self._listed.entities
        return entities[number] if number < len(entities) else self._new[number - len(entities)]

    def number(self, identifier: str, name: str, kind: EntityType) -> int:
        number = self._listed.number.get(identifier)
        if number is None:
            entity = Entity(identifier, name, kind)
            number = self._number.setdefault(entity, len(self._listed.entities) + len(self._new))
            if len(self._number) > len(self._new):
                self._new.append(entity)
        return number


def find_names(
    tokens: Tokens,
    cues: Ints,
    sentences: Sentences,
    found: Spans,
    listed: ListedNames,
    inflection: Inflection,
    cast: Cast,
) -> Spans:
    """Every name, by start, given the listed ones `found`. Values are numbers in the cast, or NOBODY."""
    guesses = guess_names(tokens, cues, found, listed.gives_way[np.maximum(found.value, NOBODY)], sentences)
    start, end, kind = guesses.names
    is_person = kind == PERSON
    found = found.take(~guesses.names.cover(len(tokens))[found.start])

    # "Zentrix" and "Zentrix Inc." are one company.
    has_form = ~is_person & (cues[end - 1] & COMPANY != 0) & (end - start > 1)
    spellings = list(
        zip(
            tokens.written(start, end), tokens.written(start, end - has_form), is_person.tolist(), strict=True
        )
    )
    number = {
        (name, bare, person): cast.number(
            entity_id(bare), " ".join(name.split()), "person" if person else "organization"
        )
        for name, bare, person in dict.fromkeys(spellings)
    }
    numbers = list(map(number.__getitem__, spellings))
    guessed = Spans(start, end, np.array(numbers, np.intp))
    found = listed.settle(found, tokens, sentences.text[sentences.of_token[found.start]] // 2)

    people = merged(found.take(listed.is_person[found.value]), guessed.take(is_person))
    in_full = people.end - people.start > 1
    names = merged(found, guessed)
    declaring = names.take(declares_acronym(tokens, names.end) & (names.end - names.start > 1))
    short_forms = merged(
        Spans(people.end - 1, people.start, people.value).take(in_full),
        Spans(declaring.end + 1, declaring.start, declaring.value),
        Spans(start, start, guessed.value).take(has_form & (end - start == 2)),
    )
    in_long_name = names.take(names.end - names.start > 1).cover(len(tokens))
    bare = np.zeros(len(tokens), np.bool_)
    bare[guesses.others.end - 1] = bare[names.start] = True
    # "World Health Organization (WHO)" is one mention, not two.
    declared = Spans(declaring.end + 1, declaring.end + 2, declaring.value)
    bare[declared.start] = False
    back = _refer_back(tokens, sentences, short_forms, where(bare & ~in_long_name), inflection)

    # A listed name stays its own entity's where the article also gives that entity's full name.
    article = sentences.text[sentences.of_token[names.start]] // 2
    key = article << 32 | (names.value + 1)
    certain = among(key, key[names.end - names.start > 1]) & (names.value != NOBODY)
    back = back.take(~names.take(certain).cover(len(tokens))[back.start])
    replaced = merged(back, declared).cover(len(tokens))[names.start] & (names.end - names.start == 1)
    return merged(names.take(~replaced), back)


def _refer_back(
    tokens: Tokens, sentences: Sentences, short_forms: Spans, bare: Ints, inflection: Inflection
) -> Spans:
    """Find the entity behind each of the `bare` words that is a short form of one name in its article.

    A short form's `start` is the surname or acronym, and its `end` is where the full name starts.
    """

    def keys(words: Ints) -> Ints:
        article = sentences.text[sentences.of_token[words]] // 2
        if not inflection.endings:
            return tokens.hash[words].view(np.int64) + article
        key = article
        for letter in range(SHORTEST_STEM):
            key = key * 1_000_003 + tokens.codes[tokens.start[words] + letter] * (letter < tokens.size(words))
        return key

    known_keys, bare_keys = keys(short_forms.start), keys(bare)
    likely = among(bare_keys, known_keys)
    bare, bare_keys = bare[likely], bare_keys[likely]
    short_forms = short_forms.take(wanted := among(known_keys, bare_keys))
    known: dict[int, dict[int, tuple[str, int, int]]] = defaultdict(dict)
    for key, word, shape, (_, start, entity) in zip(
        known_keys[wanted].tolist(),
        tokens.folded(short_forms.start),
        tokens.shape[short_forms.start].tolist(),
        short_forms.rows(),
        strict=True,
    ):
        if len(known[key]) < _MOST_NAMESAKES:
            known[key].setdefault(entity, (word, shape, start))

    # A title comes first but is written last, so it may refer to any name in the text.
    in_title = sentences.text[sentences.of_token[bare]] % 2 == 0
    rows = []
    for token, key, word, shape, title in zip(
        bare.tolist(),
        bare_keys.tolist(),
        tokens.folded(bare),
        tokens.shape[bare].tolist(),
        in_title.tolist(),
        strict=True,
    ):
        entities = [
            entity
            for entity, (short, least_shape, start) in known[key].items()
            if (title or start < token) and shape >= least_shape and inflection.same_name(short, word)
        ]
        if len(entities) == 1:
            rows.append((token, token + 1, entities[0]))
    return spans_of(rows)
