"""How far each term can be trusted to mean what the dictionary says.

A word in its evaluative sense is translated by an evaluative word, and in an everyday sense it is not. So a
term whose sentences seldom have a like term in the other languages, such as "rally", gets less weight.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from newsvane.analysis.arrays import Floats, Ints
from newsvane.analysis.automaton import TERM
from newsvane.analysis.engine import Engine
from newsvane.analysis.lexicon import PAPER
from newsvane.lexicon.build.weights import Dictionary

_PRIOR_HITS = 3  # a term starts with this many hits of the usual agreement
_POWER = 2
_LEAST, _MOST = 0.2, 1.4


def _hits(dictionary: Dictionary, lines: Sequence[str]) -> tuple[Ints, Ints]:
    """The line and the row of each term in the text."""
    engine = Engine(dictionary.as_lexicon(), [], PAPER)
    matches = engine.match(lines)
    found = matches.longest(matches.single(TERM), matches.phrases(TERM))
    numbers = {row.term: number for number, row in enumerate(dictionary.rows) if not row.is_neutral}
    row = np.array([numbers.get(term, -1) for term in engine.terms.text])[found.value]
    line = matches.tokens.first_of_text.searchsorted(found.start, "right") - 1
    return line[row >= 0], row[row >= 0]


def trust(dictionaries: Mapping[str, Dictionary], texts: Mapping[str, Sequence[str]]) -> dict[str, Floats]:
    """By language, a factor for each row. `texts` are aligned by line; an empty line has no translation."""
    concepts: dict[str, int] = {}
    concept, row, meaning, place, line = {}, {}, {}, {}, {}
    for language, dictionary in dictionaries.items():
        rows = dictionary.rows
        concept[language] = np.array([concepts.setdefault(r.english or r.term, len(concepts)) for r in rows])
        line[language], row[language] = _hits(dictionary, texts[language])
        # Any term of its sign bears a sentiment term out, and only its own concept a context word.
        sign = np.sign([r.value for r in rows]).astype(np.intp)
        meaning[language] = np.where(sign, sign + 1, concept[language] + 3)[row[language]]
        place[language] = line[language] << 32 | meaning[language]

    factors = {}
    for language, own in place.items():
        confirmed, asked = np.zeros((2, len(own)))
        order = np.sort(own)
        alike = order.searchsorted(own, "right") - order.searchsorted(own)
        for other in place.keys() - {language}:
            theirs = np.sort(place[other])
            confirmed += np.minimum((theirs.searchsorted(own, "right") - theirs.searchsorted(own)) / alike, 1)
            asked += np.array(list(map(bool, texts[other])), np.bool_)[line[language]]
        agreement, hit = confirmed / np.maximum(asked, 1), concept[language][row[language]]
        is_context = meaning[language] > 2
        usual = np.bincount(is_context, agreement, 2) / np.maximum(np.bincount(is_context, None, 2), 1)
        relative = np.where(usual[is_context * 1] > 0, agreement / np.maximum(usual[is_context * 1], 1e-9), 1)
        share = (np.bincount(hit, relative, len(concepts)) + _PRIOR_HITS) / (
            np.bincount(hit, None, len(concepts)) + _PRIOR_HITS
        )
        factors[language] = np.clip(share**_POWER, _LEAST, _MOST)[concept[language]]
    return factors
