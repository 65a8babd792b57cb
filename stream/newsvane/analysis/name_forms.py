"""What a language's spelling shows about an unlisted name: whether it is one, and its nominative."""

from bisect import bisect_left
from collections import Counter, defaultdict

import numpy as np

from newsvane.analysis.arrays import Flags, Ints, where
from newsvane.analysis.folding import Tokens, tokenize
from newsvane.analysis.hashing import Affixes, HashTable
from newsvane.analysis.inflection import SHORTEST_STEM, Inflection, folded_affixes
from newsvane.analysis.lexicon import Cue, Lexicon

_GIVEN, _SURNAME, _ORDINARY = int(Cue.GIVEN), int(Cue.SURNAME), int(Cue.ORDINARY)
*_, SURNAME_ENDING, VERB_ENDING, WORD_ENDING, NOUN_ENDING = map(int, Cue)
_SETTLED = int(Cue.COMMON | Cue.TITLE | Cue.ORGANIZATION)  # no need to ask whether these are ordinary
_SCRIPT_BITS = 10  # Latin letters differ from Cyrillic and Arabic ones above this bit
_FEMININE = ("a", "á", "e", "а", "я")
_TAIL = 4  # letters by which a surname is compared with the known ones


class NameForms:
    def __init__(self, lexicon: Lexicon, inflection: Inflection) -> None:
        self.inflection = inflection

        def with_cue(cue: int) -> list[str]:
            return [word.lower() for word, cues in lexicon.cues.items() if cues & cue]

        nouns, endings = with_cue(NOUN_ENDING), dict[str, int]()
        for cue, written in (
            (_ORDINARY, nouns + with_cue(WORD_ENDING)),
            (SURNAME_ENDING, with_cue(SURNAME_ENDING)),
        ):
            endings.update(dict.fromkeys(folded_affixes(written), cue))
        self._endings = Affixes(endings)
        self._verb_endings = Affixes(dict.fromkeys(folded_affixes(with_cue(VERB_ENDING)), VERB_ENDING))
        ordinary = tokenize([lexicon.ordinary]).hash
        self._ordinary = HashTable(ordinary, np.full(len(ordinary), _ORDINARY))
        self.capitalises_nouns = bool(nouns)
        initials = Counter(word[0] for word in with_cue(int(Cue.COMMON))).most_common(1) or [("a", 0)]
        letter = initials[0][0]
        self.has_capitals, self.script = letter.upper() != letter.lower(), ord(letter) >> _SCRIPT_BITS

        self._given = frozenset(with_cue(_GIVEN) if inflection.inflects else ())
        names = with_cue(_GIVEN | _SURNAME) if inflection.inflects else []
        self._backwards = sorted(f"{name[::-1]} " for name in names)
        self._bases: dict[str, list[str]] = defaultdict(list)  # by ending
        for base, replacements in lexicon.endings.items():
            for ending in replacements:
                self._bases[ending].append(base)
        self._longest_ending = max(map(len, self._bases), default=0)

    def cues_by_spelling(self, tokens: Tokens, words: Ints, cues: Ints) -> Ints:
        """More cues: ordinary words, endings such as -escu, and Latin letters in Russian (a thing's name)."""
        added = np.zeros(len(words), np.int32)
        asked = where(cues & _SETTLED == 0)
        added[asked] = self._ordinary.get(tokens.hash[words[asked]])
        if self.script:
            added[tokens.code(words) >> _SCRIPT_BITS == 0] = _ORDINARY
        if len(unknown := where(cues | added == 0)):
            start, end = tokens.start[words[unknown]], tokens.end[words[unknown]]
            which, _, cue = self._endings.closing(tokens.hasher, start + SHORTEST_STEM, end)
            np.maximum.at(added, unknown[which], cue)  # a surname's ending wins
        return added

    def are_verbs(self, tokens: Tokens, words: Ints) -> Flags:
        found = np.zeros(len(words), np.bool_)
        if len(words):
            found[self._verb_endings.closing(tokens.hasher, tokens.start[words], tokens.end[words])[0]] = True
        return found

    def _names_ending(self, letters: str) -> int:
        """How many known names end so. A space stands for the start of the name."""
        key = letters[::-1]
        return bisect_left(self._backwards, key + "\U0010ffff") - bisect_left(self._backwards, key)

    def _sources(self, word: str) -> list[str]:
        """The words that this one could be a form of."""
        cuts = range(max(SHORTEST_STEM - 1, len(word) - self._longest_ending), len(word))
        return [word[:cut] + base for cut in cuts for base in self._bases.get(word[cut:], ())]

    def _likeness(self, word: str) -> list[int]:
        return list(map(self._names_ending, [f" {word}", *(word[-size:] for size in range(_TAIL, 0, -1))]))

    def nominative(self, name: str) -> str:
        """A person's name in the nominative, if the first name shows that it is in another case."""
        first, *rest = name.lower().split()
        if not rest or first in self._given:
            return name
        given = [word for word in self._sources(first) if word in self._given]
        if not given:
            return name
        words = [min(given, key=len)]
        ending = self._names_ending
        feminine = words[0].endswith(_FEMININE)
        for word in rest:
            forms = self._sources(word)
            if feminine:
                forms = [form for form in forms if form.endswith(_FEMININE)]
            else:
                # Petrov, not Petrova, where both could be meant and surnames do end so.
                forms = [
                    f for f in forms if not (f[:-1] in forms and ending(f[-_TAIL:-1])) or ending(f" {f}")
                ]
                forms = [f for f in forms if not (f[:-1] in forms and ending(f" {f[:-1]}"))]
            if not forms or (ending(f" {word}") and not any(ending(f" {form}") for form in forms)):
                forms = [word]
            words.append(max(forms, key=self._likeness) if len(set(forms)) > 1 else forms[0])
        written = zip(name.split(), words, strict=True)
        return " ".join(old[: (same := _shared(old.lower(), new))] + new[same:] for old, new in written)


def _shared(one: str, other: str) -> int:
    return next(
        (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other))
    )
