"""Runs the automaton over a batch.

The automaton costs some 25 ns per character, so its input is kept far shorter than the text: it reads only
new words, and phrases are sought only where neighbours could be part of one.
"""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from newsvane.analysis.arrays import Flags, Ints, Spans, merged, where
from newsvane.analysis.automaton import (
    CUE,
    FIRST,
    LAST,
    NAME_SYMBOL,
    TERM_SYMBOL,
    Automaton,
    pair_slot,
    spell,
)
from newsvane.analysis.folding import Tokens
from newsvane.analysis.known_words import KnownWords


class Matches:
    def __init__(self, tokens: Tokens, known: KnownWords, automaton: Automaton) -> None:
        self.tokens, self._automaton = tokens, automaton
        self._word, self._meanings = known.look_up(tokens)
        self._phrases = self._find_phrases()  # whose values are patterns

    def words(self, layer: int, tokens: Ints | None = None) -> NDArray[np.int32]:
        """The value of each token, or of some."""
        return self._meanings[layer].take(self._word if tokens is None else self._word[tokens], mode="clip")

    @cached_property
    def cues(self) -> NDArray[np.int32]:
        return self.words(CUE)

    def single(self, layer: int) -> Spans:
        values = self.words(layer)
        found = where(values != 0)
        return Spans(found, found + 1, values[found])

    def phrases(self, layer: int) -> Spans:
        start, end, pattern = self._phrases
        if not len(pattern):
            return self._phrases
        value = self._automaton.meaning[layer][pattern]
        return Spans(start, end, value).take(value != 0)

    def longest(self, single: Spans, phrases: Spans) -> Spans:
        """The matches that are left, by start, when the longest of any that overlap wins."""
        start, end, _ = phrases
        if not len(start):
            return single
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

    def _find_phrases(self) -> Spans:
        streams = [self.words(layer) for layer in (TERM_SYMBOL, NAME_SYMBOL)]
        candidates = [where(self._in_phrase(stream)) for stream in streams]
        if not len(token := np.concatenate(candidates)):
            return Spans(token, token, token)
        symbols = np.concatenate(list(map(np.take, streams, candidates)))
        last, pattern = self._automaton.scan(spell(symbols, self._automaton.width))
        last, size = last // self._automaton.width, self._automaton.size[pattern]
        start, end = token[last - size + 1], token[last] + 1
        return merged(Spans(start, end, pattern).take(end - start == size))

    def _in_phrase(self, symbols: Ints) -> Flags:
        """Per token: might it be in a phrase?"""
        pairs, known = self._automaton.pairs, symbols != 0
        paired = np.zeros(len(symbols), np.bool_)
        first = where(known[:-1] & known[1:])
        place = pairs[pair_slot(symbols[first], symbols[first + 1], len(pairs))]
        if not len(possible := where(place != 0)):
            return paired
        first, place = first[possible], place[possible]
        # A chain of pairs can hold a phrase only between one that starts some phrase and one that ends some.
        chain = first - np.arange(len(first)) + 1  # rises from each chain to the next
        started = np.maximum.accumulate(chain * (place & FIRST != 0)) == chain
        ended = np.minimum.accumulate(np.where(place & LAST, chain, len(symbols))[::-1])[::-1] == chain
        first = first[started & ended]
        paired[first] = paired[first + 1] = True
        return paired
