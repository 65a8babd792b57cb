"""Runs the automaton over a batch.

The automaton costs some 25 ns per character, so its input is kept far shorter than the text: a word is read
the first time that it turns up and then remembered, and phrases are sought only where two neighbours could
be part of one.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from newsvane.analysis.arrays import Ints, Spans, merged, where
from newsvane.analysis.automaton import (
    CUE,
    LAYERS,
    NAME,
    NAME_SYMBOL,
    NEGATED,
    SYMBOL_DIGITS,
    TERM,
    TERM_SYMBOL,
    Automaton,
    pair_slot,
    spell,
)
from newsvane.analysis.characters import CASELESS
from newsvane.analysis.folding import Tokens
from newsvane.analysis.inflection import Inflection

_SLOT_BITS = 18
_SPREAD = np.uint64(0xD6E8FEB86659FD93)
_NAME_LAYERS = np.array([NAME, NAME_SYMBOL, CUE])


@dataclass(frozen=True)
class Matches:
    tokens: Tokens
    words: NDArray[np.int32]  # (layer, token)
    _phrases: Spans  # whose values are patterns
    _meaning: NDArray[np.int32]

    def single(self, layer: int) -> Spans:
        found = where(self.words[layer] != 0)
        return Spans(found, found + 1, self.words[layer][found])

    def phrases(self, layer: int) -> Spans:
        start, end, pattern = self._phrases
        value = self._meaning[layer][pattern]
        return Spans(start, end, value).take(value != 0)

    def longest(self, single: Spans, phrases: Spans) -> Spans:
        """The matches that are left, by start, when the longest of any that overlap wins."""
        start, end, _ = phrases
        clash = np.zeros(len(start), np.bool_)
        clash[1:] = start[1:] < np.maximum.accumulate(end)[:-1]
        clash[:-1] |= start[1:] < end[:-1]
        rivals = where(clash)
        size = self.tokens.end[end[rivals] - 1] - self.tokens.start[start[rivals]]
        rivals = rivals[(-size).argsort(kind="stable")]
        taken: set[int] = set()
        for rival, a, b in zip(rivals.tolist(), start[rivals].tolist(), end[rivals].tolist(), strict=True):
            if taken.isdisjoint(range(a, b)):
                taken.update(range(a, b))
                clash[rival] = False
        phrases = phrases.take(~clash)
        return merged(single.take(~phrases.cover(len(self.tokens))[single.start]), phrases)


class Matcher:
    """Not for two threads at once, because it remembers words."""

    def __init__(self, automaton: Automaton, inflection: Inflection) -> None:
        self._automaton = automaton
        self._inflection = inflection
        # A word has one slot and evicts whatever was there, so memory is fixed whatever the input.
        self._slot_hash = np.zeros(1 << _SLOT_BITS, np.uint64)
        self._slot_meaning = np.zeros((1 << _SLOT_BITS, LAYERS), np.int32)

    def match(self, tokens: Tokens) -> Matches:
        slot = (tokens.hash * _SPREAD >> np.uint64(64 - _SLOT_BITS)).view(np.int64)
        meaning = self._slot_meaning.take(slot, axis=0)
        unseen = where(self._slot_hash.take(slot) != tokens.hash)
        if len(unseen):
            hashes, inverse = np.unique(tokens.hash[unseen], return_inverse=True)
            sample = np.empty(len(hashes), np.intp)
            sample[inverse] = unseen
            read = self._read_words(tokens, sample)
            meaning[unseen] = read.take(inverse, axis=0)
            self._slot_hash[slot[sample]] = hashes
            self._slot_meaning[slot[sample]] = read
        words = meaning.T
        return Matches(tokens, words, self._find_phrases(words), self._automaton.meaning)

    def _read_words(self, tokens: Tokens, sample: Ints) -> NDArray[np.int32]:
        """The meaning of each of some distinct words: (word, layer)."""
        automaton, inflection = self._automaton, self._inflection
        spellings = tokens.folded(sample)
        # Later matches overwrite earlier ones. So a word without its prefix comes before the whole word,
        # and within a word the automaton reports stems from the shortest to the exact match.
        stripped = list(inflection.without_prefixes(spellings)) if inflection.has_prefixes else []
        owner = np.array([*(row[0] for row in stripped), *range(len(sample))])
        negated = np.zeros(len(owner), np.int32)
        negated[: len(stripped)] = [row[2] for row in stripped]
        spellings = [row[1] for row in stripped] + spellings

        last, pattern = automaton.scan(f" {' '.join(spellings)} ")
        spelling = (np.fromiter(map(len, spellings), np.intp, len(spellings)) + 1).cumsum().searchsorted(last)
        found, word = automaton.meaning[:, pattern], owner[spelling]
        found[NEGATED] = negated[spelling]

        def rests(hits: Ints) -> list[str]:
            numbers, sizes = spelling[hits].tolist(), automaton.size[pattern[hits]].tolist()
            return [spellings[number][size:] for number, size in zip(numbers, sizes, strict=True)]

        stems = where(automaton.is_stem[pattern])
        for hit, stem, rest in zip(stems.tolist(), pattern[stems].tolist(), rests(stems), strict=True):
            for endings, layer, value in automaton.stems[stem]:
                if rest in endings:
                    found[layer, hit] = value | found[CUE, hit] if layer == CUE else value
        if inflection.negation_suffixes:
            terms = where(found[TERM] != 0)
            found[NEGATED, terms] |= np.array(
                [rest.startswith(inflection.negation_suffixes) for rest in rests(terms)], np.int32
            )
        if stripped:
            # Only a script without capitals joins clitics to names: "Legrand" is no superlative of "Rand".
            cased = where((spelling < len(stripped)) & (tokens.kind[sample][word] != CASELESS))
            found[np.ix_(_NAME_LAYERS, cased)] = 0

        meaning = np.zeros((len(sample), LAYERS), np.int32)
        for layer in (TERM_SYMBOL, *(other for other in range(NEGATED) if other != TERM_SYMBOL)):
            hits = where(found[layer] != 0)
            if layer == CUE:
                np.bitwise_or.at(meaning[:, CUE], word[hits], found[CUE, hits])
            else:
                meaning[word[hits], layer] = found[layer, hits]
            if layer in (TERM_SYMBOL, TERM):
                meaning[word[hits], NEGATED] = found[NEGATED, hits]
        return meaning

    def _find_phrases(self, words: NDArray[np.int32]) -> Spans:
        automaton = self._automaton
        candidates, symbols = [], []
        for stream in words[TERM_SYMBOL], words[NAME_SYMBOL]:
            known = stream != 0
            first = where(known[:-1] & known[1:])
            first = first[automaton.pairs[pair_slot(stream[first], stream[first + 1], len(automaton.pairs))]]
            paired = np.zeros(len(stream), np.bool_)
            paired[first] = paired[first + 1] = True
            candidates.append(where(paired))
            symbols.append(stream[candidates[-1]])
        token = np.concatenate(candidates)
        last, pattern = automaton.scan(spell(np.concatenate(symbols)))
        last, size = last // SYMBOL_DIGITS, automaton.size[pattern]
        start, end = token[last - size + 1], token[last] + 1
        return merged(Spans(start, end, pattern).take(end - start == size))
