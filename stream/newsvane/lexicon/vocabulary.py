"""A language's frequent words and their lemmas. Needs the `build` extra."""

from bisect import bisect_left
from collections import Counter
from contextlib import suppress
from functools import cache, cached_property

import simplemma
import wordfreq

from newsvane.lexicon.terms import folded

_WORDS = 60_000


@cache
def lemma(word: str, language: str) -> str:
    """The word itself where the lemmatiser lacks the language."""
    with suppress(ValueError):
        return simplemma.lemmatize(word, language)
    return word


class Vocabulary:
    """Empty for a language that wordfreq lacks."""

    def __init__(self, language: str) -> None:
        self.language = language
        known = wordfreq.get_frequency_dict(language) if language in wordfreq.available_languages() else {}
        written = [word for word in sorted(known, key=lambda w: -known[w])[:_WORDS] if word.isalpha()]
        self.frequency: dict[str, float] = {}  # by folded word, the most frequent first
        self.spelling: dict[str, str] = {}
        for word, key in zip(written, folded(written), strict=True):
            self.frequency[key] = self.frequency.get(key, 0) + known[word]
            self.spelling.setdefault(key, word)
        self._sorted = sorted(self.frequency)

    def starting(self, stem: str) -> list[str]:
        words = self._sorted
        return words[bisect_left(words, stem) : bisect_left(words, stem + "\U0010ffff")]

    def lemma(self, word: str) -> str:
        """For a few words; `lemmas` is the faster for many."""
        return folded([lemma(self.spelling.get(word, word), self.language)])[0]

    @cached_property
    def lemmas(self) -> dict[str, str]:
        """By folded word, and folded."""
        found = folded(lemma(word, self.language) for word in self.spelling.values())
        return dict(zip(self.spelling, found, strict=True))

    @cached_property
    def _lemma_frequency(self) -> Counter[str]:
        total: Counter[str] = Counter()
        for word, base in self.lemmas.items():
            total[base] += round(self.frequency[word] * 1e9)
        return total

    def per_million(self, term: str) -> float:
        """How frequent a folded term is in all its forms. A phrase has the frequency of its rarest word."""
        return min(
            max(self._lemma_frequency[word] / 1e3, self.frequency.get(word, 0) * 1e6) for word in term.split()
        )
