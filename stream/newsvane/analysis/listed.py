"""The names on the entity lists: which entity a match stands for, given how it is written."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

import numpy as np

from newsvane.analysis.arrays import Ints, Spans, where
from newsvane.analysis.automaton import NAME, TERM, AutomatonBuilder
from newsvane.analysis.folding import CAPITALISED, Tokens, tokenize_patterns
from newsvane.analysis.lexicon import Listed
from newsvane.analysis.matching import Matches

NOBODY = -1  # values below it number the aliases that several entities share
_LONGEST_ACRONYM = 4  # a longer word in capitals is also written as a name: UNESCO, Unesco
_SHAPES = np.arange(3)


class ListedNames:
    def __init__(self, listed: Sequence[Listed], builder: AutomatonBuilder, inflects: bool) -> None:
        self.entities = [row.entity for row in listed]
        self.number = {entity.id: number for number, entity in enumerate(self.entities)}
        self.is_person = np.array([*(entity.type == "person" for entity in self.entities), False])
        self.is_own = np.array([*(row.own for row in listed), False])
        # "Kenya Airways" is not a mention of Kenya.
        self.gives_way = np.array([*(row.entity.type == "country" and not row.own for row in listed), False])
        self._shared: list[list[tuple[int, list[str]]]] = []  # the entities, with their spellings

        owner = np.arange(len(listed)).repeat([len(row.aliases) for row in listed])
        spellings, tokens = tokenize_patterns(
            [alias.replace("\0", " ") for row in listed for alias in row.aliases]
        )
        keys: dict[Hashable, int] = {}
        key_of = []
        for words in spellings:
            # Where names inflect, two spellings may be forms of one.
            identity = builder.symbols(words, NAME) if inflects and len(words) > 1 else " ".join(words)
            if identity not in keys:
                keys[identity] = len(keys) + 1
                builder.add(words, NAME, len(keys), inflects=inflects)
            key_of.append(keys[identity])
        key = np.array(key_of, np.intp)

        first = tokens.first_of_text
        last = first + np.fromiter(map(len, spellings), np.intp, len(spellings)) - 1
        fits = (_least_shape(tokens, first)[:, None] <= _SHAPES)[:, :, None]
        fits = fits & (_least_shape(tokens, last)[:, None] <= _SHAPES)[:, None, :]
        # By key, shape of the first word and shape of the last.
        self._entity = np.full((len(keys) + 1, 3, 3), NOBODY, np.int32)
        alias, *shapes = fits.nonzero()
        cell = np.ravel_multi_index((key[alias], *shapes), self._entity.shape)
        self._entity.flat[cell] = owner[alias]

        disputed = np.isin(cell, cell[self._entity.flat[cell] != owner[alias]])
        claims = defaultdict(list)
        for place, claimant in zip(cell[disputed].tolist(), alias[disputed].tolist(), strict=True):
            claims[place].append((int(owner[claimant]), spellings[claimant]))
        for place, claimants in claims.items():
            claimants = [claim for claim in claimants if listed[claim[0]].own] or claimants
            if len({number for number, _ in claimants}) == 1:
                self._entity.flat[place] = claimants[0][0]
            else:
                self._shared.append(claimants)
                self._entity.flat[place] = NOBODY - len(self._shared)

    def find(self, matches: Matches) -> Spans:
        """The listed names, by start. Values are entities, or shared aliases for `settle`."""
        shape = matches.tokens.shape

        def identified(spans: Spans) -> Spans:
            entity = self._entity[spans.value, shape[spans.start], shape[spans.end - 1]]
            return Spans(spans.start, spans.end, entity).take(entity != NOBODY)

        single = matches.single(NAME)
        # The longest match wins here too: "Don't" does not name Don.
        single = single.take(~matches.phrases(TERM).cover(len(shape))[single.start])
        return matches.longest(identified(single), identified(matches.phrases(NAME)))

    def settle(self, names: Spans, tokens: Tokens, article: Ints) -> Spans:
        """Give a shared alias to the one of its entities that the article names plainly, or to nobody."""
        shared = where(names.value < NOBODY)
        if not len(shared):
            return names
        named = set(zip(article.tolist(), names.value.tolist(), strict=True))
        value = names.value.copy()
        for index, (start, end, group) in zip(shared.tolist(), names.take(shared).rows(), strict=True):
            claimants = self._shared[NOBODY - group - 1]
            if any(words != claimants[0][1] for _, words in claimants):
                # Only their endings tell these apart: Mario Rossi, Maria Rossi.
                written = tokens.folded(np.arange(start, end))
                claimants = [claim for claim in claimants if claim[1] == written] or claimants
            entities = {number for number, _ in claimants}
            if len(entities) > 1:
                here = int(article[index])
                entities = {number for number in entities if (here, number) in named}
            value[index] = entities.pop() if len(entities) == 1 else NOBODY
        return Spans(names.start, names.end, value)


def _least_shape(tokens: Tokens, words: Ints) -> Ints:
    shape = tokens.shape[words]
    return np.where(tokens.size(words) > _LONGEST_ACRONYM, np.minimum(shape, CAPITALISED), shape)
