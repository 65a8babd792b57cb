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
_FAINT = 0.3
_POWER = 2
_LEAST, _MOST = 0.2, 1.3
_PROVEN = 2.5  # only many labels give a context word such a weight, as "fall" has for markets


def _hits(dictionary: Dictionary, lines: Sequence[str]) -> tuple[Ints, Ints]:
    """For each weighted term in the text: its row, and a key made of its line and its sign."""
    engine = Engine(dictionary.as_lexicon(), [], PAPER)
    matches = engine.match(lines)
    found = matches.longest(matches.single(TERM), matches.phrases(TERM))
    weight = engine.terms.weight.mean(axis=1)[found.value]
    numbers = {row.term: number for number, row in enumerate(dictionary.rows)}
    row = np.array([numbers.get(term, 0) for term in engine.terms.text])[found.value]
    line = matches.tokens.first_of_text.searchsorted(found.start, "right") - 1
    weighted = np.abs(weight) > _FAINT
    return row[weighted], (2 * line + (weight > 0))[weighted]


def trust(dictionaries: Mapping[str, Dictionary], texts: Mapping[str, Sequence[str]]) -> dict[str, Floats]:
    """By language, a factor for each row. `texts` are aligned by line; an empty line has no translation."""
    hits = {language: _hits(dictionary, texts[language]) for language, dictionary in dictionaries.items()}
    counts = {
        language: np.bincount(keys, None, 2 * len(texts[language])) for language, (_, keys) in hits.items()
    }
    factors = {}
    for language, (row, key) in hits.items():
        confirmed, asked = np.zeros((2, len(key)))
        for other in sorted(hits.keys() - {language}):
            confirmed += np.minimum(counts[other][key] / counts[language][key], 1)
            asked += np.array(list(map(bool, texts[other])), np.bool_)[key // 2]
        usual = confirmed.sum() / max(asked.sum(), 1)
        names, concept = np.unique(
            [r.english or r.term for r in dictionaries[language].rows], return_inverse=True
        )
        hit, agreement = concept[row[asked > 0]], confirmed[asked > 0] / asked[asked > 0]
        borne_out = np.bincount(hit, agreement / usual if usual else None, len(names)) + _PRIOR_HITS
        share = borne_out / (np.bincount(hit, None, len(names)) + _PRIOR_HITS)
        proven = [
            not r.value and max(abs(r.before), abs(r.after)) > _PROVEN for r in dictionaries[language].rows
        ]
        factors[language] = np.clip(share[concept] ** _POWER, np.where(proven, 1, _LEAST), _MOST)
    return factors
