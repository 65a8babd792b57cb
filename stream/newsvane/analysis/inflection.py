"""The forms that names and words take: case endings, clitics and negation inside the word."""

from collections.abc import Iterable, Iterator
from os.path import commonprefix

from newsvane.analysis.folding import words_of
from newsvane.analysis.lexicon import Lexicon

SHORTEST_STEM = 3  # or "US" would take "USA"


def _folded(affixes: Iterable[str]) -> list[str]:
    return ["".join(parts) for parts in words_of(list(affixes))]


class Inflection:
    def __init__(self, lexicon: Lexicon) -> None:
        self._paradigms: dict[str, tuple[int, frozenset[str]]] = {}  # base -> letters that change, endings
        for base, endings in zip(_folded(lexicon.endings), lexicon.endings.values(), strict=True):
            forms = [base, *_folded(endings)]
            fixed = len(commonprefix(forms))  # noqa: RUF071 (letters, not paths)
            self._paradigms[base] = len(base) - fixed, frozenset(form[fixed:] for form in forms)
        self.endings = [endings for _, endings in self._paradigms.values()]
        self._base_sizes = sorted({len(base) for base in self._paradigms}, reverse=True)
        self.negation_suffixes = tuple(_folded(lexicon.negation_suffixes))
        self._negates = dict.fromkeys(_folded(lexicon.prefixes), False)
        self._negates |= dict.fromkeys(_folded(lexicon.negation_prefixes), True)
        self._prefixes = tuple(self._negates)
        self._prefix_sizes = sorted({len(prefix) for prefix in self._prefixes}, reverse=True)
        self.has_prefixes = bool(self._prefixes)

    def split(self, word: str) -> tuple[str, frozenset[str]] | None:
        """The stem of a folded name and the endings that it takes, if it inflects."""
        for size in self._base_sizes:
            if size <= len(word) and (paradigm := self._paradigms.get(word[len(word) - size :])):
                cut = len(word) - paradigm[0]
                if cut >= SHORTEST_STEM:
                    return word[:cut], paradigm[1]
        return None

    def same_name(self, one: str, other: str) -> bool:
        """Whether two folded words can be forms of one name."""
        if one == other:
            return True
        for cut in range(min(len(one), len(other)), SHORTEST_STEM - 1, -1):
            if one[:cut] == other[:cut]:
                pair = {one[cut:], other[cut:]}
                if any(pair <= endings for endings in self.endings):
                    return True
        return False

    def without_prefixes(self, words: list[str]) -> Iterator[tuple[int, str, bool]]:
        """Each word's number, what is left of it without a prefix (the least first), and if that negates."""
        for number, word in enumerate(words):
            if word.startswith(self._prefixes):
                for size in self._prefix_sizes:
                    if len(word) - size >= 2 and (negates := self._negates.get(word[:size])) is not None:
                        yield number, word[size:], negates
