"""What a language's spelling shows about an unlisted name: whether it is one, and its nominative."""

from collections import Counter
from functools import cached_property, lru_cache

import numpy as np

from newsvane.analysis.arrays import Flags, Ints, among, where
from newsvane.analysis.folding import Tokens, tokenize, words_of
from newsvane.analysis.inflection import SHORTEST_STEM, Inflection
from newsvane.analysis.lexicon import Cue, Lexicon

_GIVEN, _SURNAME, _ORDINARY = int(Cue.GIVEN), int(Cue.SURNAME), int(Cue.ORDINARY)
*_, SURNAME_ENDING, VERB_ENDING, WORD_ENDING, NOUN_ENDING = map(int, Cue)
_SETTLED = int(Cue.COMMON | Cue.TITLE | Cue.ORGANIZATION)  # no need to ask whether these are ordinary
_BASE, _MODULUS = 1009, 2**52  # of the number that stands for an ending
_SCRIPT_BITS = 10  # Latin letters differ from Cyrillic and Arabic ones above this bit
_FEMININE = ("a", "á", "e", "а", "я")
_TAIL = 4  # letters by which a surname is compared with the known ones


def _key(ending: str) -> int:
    key = 0
    for letter in reversed(ending):
        key = (key * _BASE + ord(letter)) % _MODULUS
    return key


class NameForms:
    def __init__(self, lexicon: Lexicon, inflection: Inflection) -> None:
        self.inflection, self._lexicon = inflection, lexicon
        written = [(word, cue) for word, cue in lexicon.cues.items() if cue >= SURNAME_ENDING]
        self._endings, self._longest = {}, {}
        for kind in SURNAME_ENDING, VERB_ENDING, WORD_ENDING, NOUN_ENDING:
            endings = ["".join(words) for words in words_of([word for word, cue in written if cue & kind])]
            self._endings[kind] = np.array(list(map(_key, endings)), np.int64)
            self._longest[kind] = max(map(len, endings), default=0)
        self._ordinary = np.sort(tokenize([lexicon.ordinary]).hash)
        self.capitalises_nouns = self._longest[NOUN_ENDING] > 0
        initials = Counter(word[0] for word in self._with(int(Cue.COMMON))).most_common(1) or [("a", 0)]
        letter = initials[0][0]
        self.has_capitals, self.script = letter.upper() != letter.lower(), ord(letter) >> _SCRIPT_BITS
        self.nominative = lru_cache(maxsize=2**14)(self._nominative)

    def _with(self, cue: int) -> list[str]:
        return [word.lower() for word, cues in self._lexicon.cues.items() if cues & cue]

    def cues_by_spelling(self, tokens: Tokens, words: Ints, cues: Ints) -> Ints:
        """More cues: ordinary words, endings such as -escu, and Latin letters in Russian (a thing's name)."""
        added = np.zeros(len(words), np.int32)
        asked = where(cues & _SETTLED == 0)
        hashes = tokens.hash[words[asked]]
        added[asked[self._ordinary.take(self._ordinary.searchsorted(hashes), mode="clip") == hashes]] = (
            _ORDINARY
        )
        if self.script:
            added[tokens.code(words) >> _SCRIPT_BITS == 0] = _ORDINARY
        unknown = where(cues | added == 0)
        for kind, cue in (WORD_ENDING, _ORDINARY), (NOUN_ENDING, _ORDINARY), (SURNAME_ENDING, SURNAME_ENDING):
            added[unknown[self.have_ending(tokens, words[unknown], kind, SHORTEST_STEM)]] = cue
        return added

    def have_ending(self, tokens: Tokens, words: Ints, kind: int, shortest_stem: int) -> Flags:
        found = np.zeros(len(words), np.bool_)
        if len(self._endings[kind]):
            end, stem = tokens.end[words], tokens.size(words)
            key = np.zeros(len(words), np.int64)
            for size in range(1, self._longest[kind] + 1):
                key = (key * _BASE + tokens.codes.take(end - size, mode="clip")) % _MODULUS
                found |= among(key, self._endings[kind]) & (stem - size >= shortest_stem)
        return found

    @cached_property
    def _given(self) -> frozenset[str]:
        return frozenset(self._with(_GIVEN))

    @cached_property
    def _tails(self) -> Counter[str]:
        """How many known names end in some letters. A space stands for the start of the name."""
        names = self._with(_GIVEN | _SURNAME)
        return Counter(f" {name}"[-size:] for name in names for size in {*range(1, _TAIL + 1), len(name) + 1})

    @cached_property
    def _bases(self) -> dict[str, list[str]]:
        bases: dict[str, list[str]] = {}
        for base, endings in self._lexicon.endings.items():
            for ending in endings:
                bases.setdefault(ending, []).append(base)
        return bases

    def _sources(self, word: str) -> list[str]:
        """The words that this one could be a form of."""
        cuts = range(min(SHORTEST_STEM - 1, len(word)), len(word))
        return [word[:cut] + base for cut in cuts for base in self._bases.get(word[cut:], ())]

    def _likeness(self, word: str) -> list[int]:
        return [self._tails[f" {word}"], *(self._tails[word[-size:]] for size in range(_TAIL, 0, -1))]

    def _nominative(self, name: str) -> str:
        """A person's name in the nominative, if the first name shows that it is in another case."""
        first, *rest = name.lower().split()
        if not rest or first in self._given:
            return name
        given = [word for word in self._sources(first) if word in self._given]
        if not given:
            return name
        words = [min(given, key=len)]
        feminine = words[0].endswith(_FEMININE)
        for word in rest:
            forms = self._sources(word)
            if feminine:
                forms = [form for form in forms if form.endswith(_FEMININE)]
            else:
                # Petrov, not Petrova, where both could be meant and surnames do end so.
                forms = [
                    f
                    for f in forms
                    if not (f[:-1] in forms and self._tails[f[-_TAIL:-1]]) or self._tails[f" {f}"]
                ]
                forms = [f for f in forms if not (f[:-1] in forms and self._tails[f" {f[:-1]}"])]
            known = self._tails[f" {word}"] and not any(self._tails[f" {form}"] for form in forms)
            words.append(word if known else max(forms, key=self._likeness, default=word))
        written = zip(name.split(), words, strict=True)
        return " ".join(old[: (same := _shared(old.lower(), new))] + new[same:] for old, new in written)


def _shared(one: str, other: str) -> int:
    return next(
        (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other))
    )
