"""What each word means. The automaton reads a word the first time that it turns up, and it is remembered."""

import numpy as np
from numpy.typing import NDArray

from newsvane.analysis.arrays import Ints, ranges, renumbered, where
from newsvane.analysis.automaton import CUE, LAYERS, NAME, NAME_SYMBOL, NEGATED, TERM, TERM_SYMBOL, Automaton
from newsvane.analysis.characters import CASELESS
from newsvane.analysis.folding import Tokens
from newsvane.analysis.inflection import NEGATING, Inflection

Meanings = NDArray[np.int32]  # (layer, word)

MOST_WORDS = 1 << 18  # then it starts afresh, so that memory is bounded whatever the input
_SLOT_BITS = 20
_SHORTEST_REST = 2  # letters after a prefix
_NAME_LAYERS = np.array([NAME, NAME_SYMBOL, CUE])


class KnownWords:
    """Numbers words as they come, which keeps the frequent ones together in the processor's cache."""

    def __init__(self, automaton: Automaton, inflection: Inflection) -> None:
        self._automaton, self._inflection = automaton, inflection
        self._start_afresh(MOST_WORDS)

    def _start_afresh(self, room: int) -> None:
        # Of two words with one slot, the later keeps it, and the other is read again.
        self._word_in_slot = np.zeros(1 << _SLOT_BITS, np.int32)
        # Word 0 means nothing, and stands in every free slot.
        self._hashes = np.zeros(room + 1, np.uint64)
        self._meanings = np.zeros((LAYERS, room + 1), np.int32)
        self._count = 1

    def look_up(self, tokens: Tokens) -> tuple[Ints, Meanings]:
        """Each token's word, and the meanings of the words. Later calls leave these as they are."""
        slot = (tokens.hash >> np.uint64(64 - _SLOT_BITS)).view(np.int64)
        word = self._word_in_slot.take(slot).astype(np.intp)
        # Clipped, because a look-up that failed midway leaves the token numbers of `_sample` in the slots.
        unseen = where(self._hashes.take(word, mode="clip") != tokens.hash)
        if len(unseen):
            sample, inverse = self._sample(tokens, unseen, slot[unseen])
            new = slice(self._count, self._count + len(sample))
            if new.stop > len(self._hashes):
                self._start_afresh(max(MOST_WORDS, len(tokens)))
                return self.look_up(tokens)
            self._meanings[:, new] = self._read(tokens, sample)
            self._hashes[new], self._count = tokens.hash[sample], new.stop
            word[unseen] = inverse + new.start
            self._word_in_slot[slot[sample]] = word[sample]
        return word, self._meanings

    def _sample(self, tokens: Tokens, unseen: Ints, slot: Ints) -> tuple[Ints, Ints]:
        """A token for each new word, and which of them stands for each of the `unseen`.

        Sorting would cost more than reading the words, so they compete for their slots. Every token of a
        word that loses stands for itself.
        """
        self._word_in_slot[slot] = unseen
        winner = self._word_in_slot[slot]
        return renumbered(np.where(tokens.hash[winner] == tokens.hash[unseen], winner, unseen))

    def _read(self, tokens: Tokens, sample: Ints) -> Meanings:
        """The meanings of some words."""
        automaton, inflection = self._automaton, self._inflection
        # Per spelling. Later matches overwrite earlier ones. So a word without its prefix comes before the
        # whole word, and within a word the automaton reports stems from the shortest to the exact match.
        owner: Ints = np.arange(len(sample))
        start, end = tokens.start[sample], tokens.end[sample]
        if inflection.prefixes:
            prefixed, size, kind = inflection.prefixes.opening(tokens.hasher, start, end - _SHORTEST_REST)
            owner, start = np.concatenate([prefixed, owner]), np.concatenate([start[prefixed] + size, start])
            end = end[owner]

        # Per match.
        last, pattern = automaton.scan(" " + tokens.spaced(start, end))
        spelling = (end - start + 1).cumsum().searchsorted(last)
        found, word = automaton.meaning.take(pattern, axis=1), owner[spelling]
        rest, end = start[spelling] + automaton.size[pattern], end[spelling]
        if inflection.inflects:
            hit, entry = ranges(automaton.stems_before[pattern], automaton.stems_before[pattern + 1])
            paradigm, layer, value = automaton.stems.take(entry, axis=1)
            fits = inflection.takes[inflection.endings.get(tokens.hasher(rest[hit], end[hit])), paradigm]
            name, cue = where(fits & (layer != CUE)), where(fits & (layer == CUE))
            found[layer[name], hit[name]] = value[name]
            np.bitwise_or.at(found[CUE], hit[cue], value[cue])
        if inflection.prefixes:
            stripped = where(spelling < len(prefixed))
            found[NEGATED, stripped] = kind[spelling[stripped]] == NEGATING
            # Only a script without capitals joins clitics to names: "Legrand" is no superlative of "Rand".
            found[_NAME_LAYERS[:, None], stripped[tokens.kind[sample[word[stripped]]] != CASELESS]] = 0
        if inflection.negation_suffixes:
            terms = where(found[TERM] != 0)
            negated, *_ = inflection.negation_suffixes.opening(tokens.hasher, rest[terms], end[terms])
            found[NEGATED, terms[negated]] = 1
        return _by_word(found, word, len(sample))


def _by_word(found: NDArray[np.int32], word: Ints, words: int) -> Meanings:
    """In each layer a word takes the value of its last match there, but it takes the cues of all."""
    meanings = np.zeros((LAYERS, words), np.int32)
    layer, hit = (found[:NEGATED] != 0).nonzero()
    meanings[layer, word[hit]] = found[layer, hit]
    cues = hit[layer == CUE]
    np.bitwise_or.at(meanings[CUE], word[cues], found[CUE, cues])
    terms = np.concatenate([hit[layer == TERM_SYMBOL], hit[layer == TERM]])
    meanings[NEGATED, word[terms]] = found[NEGATED, terms]
    return meanings
