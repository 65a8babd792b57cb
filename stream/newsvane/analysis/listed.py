"""The names on the entity lists: which entity a match stands for, given how it is written."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

import numpy as np

from newsvane.analysis.arrays import Flags, Hashes, Ints, Spans, among, indexes, ranges, where
from newsvane.analysis.automaton import NAME, TERM, AutomatonBuilder
from newsvane.analysis.folding import CAPITALISED, Tokens, tokenize_patterns
from newsvane.analysis.lexicon import Listed
from newsvane.analysis.matching import Matches

NOBODY = -1  # values below it number the aliases that several entities share
_LONGEST_ACRONYM = 4  # a longer word in capitals is also written as a name: UNESCO, Unesco
_BEFORE_ANY_ENDING = 4  # letters of a first name
_SHAPES = np.arange(3)


class ListedNames:
    def __init__(self, listed: Sequence[Listed], builder: AutomatonBuilder, inflects: bool) -> None:
        self.entities = [row.entity for row in listed]
        self.number = {entity.id: number for number, entity in enumerate(self.entities)}
        self.is_person = np.array([*(entity.type == "person" for entity in self.entities), False])
        self.is_own = np.array([*(row.own for row in listed), False])
        # "Kenya Airways" is not a mention of Kenya.
        self.gives_way = np.array([*(row.entity.type == "country" and not row.own for row in listed), False])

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
        claims, owners = defaultdict(list), owner.tolist()
        for place, claimant in zip(cell[disputed].tolist(), alias[disputed].tolist(), strict=True):
            claims[place].append(claimant)
        shared: list[int] = []  # aliases, by dispute and then by entity
        edges = [0]
        for place, claimants in claims.items():
            claimants = [claimant for claimant in claimants if listed[owners[claimant]].own] or claimants
            if owners[claimants[0]] == owners[claimants[-1]]:
                self._entity.flat[place] = owners[claimants[0]]
            else:
                self._entity.flat[place] = NOBODY - len(edges)
                shared += claimants
                edges.append(len(shared))
        self._disputes, self._claimant = np.array(edges), owner[shared]
        in_full = where(self.is_person[owner] & (last > first))
        # How people's full names start, as an initial and as a word. Sorted here, and not on every pass.
        self.openings = np.concatenate(
            [openings(tokens, first[in_full], owner[in_full], whole) for whole in (False, True)]
        )
        self.openings.sort()
        self._claimed_as = _spellings(tokens, first[shared], last[shared] + 1)

    def find(self, matches: Matches) -> Spans:
        """The listed names, by start. Values are entities, or shared aliases for `settle`."""
        shape, joined = matches.tokens.shape, matches.tokens.joined

        def identified(spans: Spans) -> Spans:
            # After a hyphen a name needs no capital: "Kim Jong-un".
            last = np.maximum(shape[spans.end - 1], joined[spans.end - 1])
            entity = self._entity[spans.value, shape[spans.start], last]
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
        start, end, dispute = names.take(shared)
        # Per claim of an entity to one of these names.
        name, claim = ranges(self._disputes[NOBODY - dispute - 1], self._disputes[NOBODY - dispute])
        # Where only their endings tell them apart (Mario Rossi, Maria Rossi), the very spelling wins.
        exact = self._claimed_as[claim] == _spellings(tokens, start, end)[name]
        valid = exact | (np.bincount(name, exact) == 0)[name]
        name, entity = name[valid], self._claimant[claim[valid]]
        distinct = np.append(True, (name[1:] != name[:-1]) | (entity[1:] != entity[:-1]))
        name, entity = name[distinct], entity[distinct]
        plain = where(names.value > NOBODY)
        named = among(article[shared[name]] << 32 | entity, article[plain] << 32 | names.value[plain])
        wins = named | (np.bincount(name)[name] == 1)
        wins &= np.bincount(name, wins)[name] == 1
        value = names.value.copy()
        value[shared] = NOBODY
        value[shared[name[wins]]] = entity[wins]
        return Spans(names.start, names.end, value)


def openings(tokens: Tokens, start: Ints, entity: Ints, whole: Flags | bool = False) -> Ints:
    """Equal for the names of one entity that start with the same letter, or the same `whole` word."""
    first = tokens.start[start]
    letters = np.where(whole, np.minimum(tokens.size(start), _BEFORE_ANY_ENDING), 1)
    keys: Ints = tokens.hasher(first, first + letters).view(np.int64) + entity
    return keys


def _spellings(tokens: Tokens, start: Ints, end: Ints) -> Hashes:
    """A hash of each span's folded words."""
    sizes = end - start
    return np.add.reduceat(tokens.hash[indexes(start, end)], sizes.cumsum() - sizes)


def _least_shape(tokens: Tokens, words: Ints) -> Ints:
    shape = tokens.shape[words]
    return np.where(tokens.size(words) > _LONGEST_ACRONYM, np.minimum(shape, CAPITALISED), shape)
