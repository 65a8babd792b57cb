"""Which entry of a list takes a word, for the tools that check and build lists."""

from collections.abc import Iterable, Mapping
from typing import Generic, TypeVar

from newsvane.analysis.folding import words_of

T = TypeVar("T")


def folded(terms: Iterable[str]) -> list[str]:
    """Each term as the automaton sees it: folded tokens with a space between them."""
    return [" ".join(tokens) for tokens in words_of(list(terms))]


class TermIndex(Generic[T]):
    """Finds a folded word's most specific entry: the exact one, then the longest stem."""

    def __init__(self, entries: Mapping[str, T], prefixes: Iterable[str] = ()) -> None:
        self.entries = dict(zip(folded(entries), entries.values(), strict=True))
        self._prefixes = sorted(folded(prefixes), key=len)

    def term(self, word: str) -> str | None:
        """Only a word that has no entry is tried without a prefix."""
        rests = (word[len(p) :] for p in self._prefixes if word.startswith(p) and len(word) - len(p) >= 2)
        for rest in (word, *rests):
            if rest in self.entries:
                return rest
            for size in range(len(rest), rest.rfind(" ") + 1, -1):
                if (stem := rest[:size] + "*") in self.entries:
                    return stem
        return None

    def get(self, word: str) -> T | None:
        term = self.term(word)
        return None if term is None else self.entries[term]
