"""The forms that names and words take: case endings, clitics and negation inside the word."""

from collections import defaultdict
from collections.abc import Iterable
from os.path import commonprefix

import numpy as np

from newsvane.analysis.folding import words_of
from newsvane.analysis.hashing import Affixes
from newsvane.analysis.lexicon import Lexicon

SHORTEST_STEM = 3  # or "US" would take "USA"
PLAIN, NEGATING = 1, 2  # the values of prefixes


def folded_affixes(affixes: Iterable[str]) -> list[str]:
    return ["".join(parts) for parts in words_of(list(affixes))]


class Inflection:
    """A paradigm is the set of endings that one kind of name takes."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._bases: dict[str, tuple[int, int]] = {}  # a name's last letters -> those that change, paradigm
        self._paradigms: dict[str, set[int]] = defaultdict(set)  # by ending
        written = dict(zip(folded_affixes(lexicon.endings), lexicon.endings.values(), strict=True))
        for paradigm, (base, endings) in enumerate(written.items()):
            forms = [base, *folded_affixes(endings)]
            fixed = len(commonprefix(forms))  # noqa: RUF071 (letters, not paths)
            self._bases[base] = len(base) - fixed, paradigm
            for form in forms:
                self._paradigms[form[fixed:]].add(paradigm)
        self._base_sizes = sorted({len(base) for base in self._bases}, reverse=True)
        self.inflects = bool(written)

        self.endings = Affixes({ending: number for number, ending in enumerate(self._paradigms, 1)})
        self.takes = np.zeros((1 + len(self._paradigms), len(written)), np.bool_)  # (ending, paradigm)
        for number, paradigms in enumerate(self._paradigms.values(), 1):
            self.takes[number, list(paradigms)] = True
        self.negation_suffixes = Affixes(dict.fromkeys(folded_affixes(lexicon.negation_suffixes), NEGATING))
        self.prefixes = Affixes(
            dict.fromkeys(folded_affixes(lexicon.prefixes), PLAIN)
            | dict.fromkeys(folded_affixes(lexicon.negation_prefixes), NEGATING)
        )

    def split(self, word: str) -> tuple[str, int] | None:
        """The stem of a folded name and its paradigm, if it inflects."""
        for size in self._base_sizes:
            if size <= len(word) and (base := self._bases.get(word[len(word) - size :])):
                cut = len(word) - base[0]
                if cut >= SHORTEST_STEM:
                    return word[:cut], base[1]
        return None

    def same_name(self, one: str, other: str) -> bool:
        """Whether two folded words can be forms of one name."""
        if one == other:
            return True
        for cut in range(min(len(one), len(other)), SHORTEST_STEM - 1, -1):
            paradigms = one[:cut] == other[:cut] and self._paradigms.get(one[cut:])
            if paradigms and not paradigms.isdisjoint(self._paradigms.get(other[cut:], ())):
                return True
        return False
