"""Builds a language's one Aho-Corasick automaton.

It holds two sorts of pattern. Words and stems are spelled out, after a space. Phrases are spelled as the
symbols of their words, so that a wildcard or an ending may stand in any word of a phrase.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain, product
from math import prod
from typing import Any

import ahocorasick
import numpy as np
from numpy.typing import NDArray

from newsvane.analysis.arrays import Ints
from newsvane.analysis.inflection import Inflection
from newsvane.errors import NewsvaneError

# What a match can mean. A word has one value in each layer, and zero stands for none.
TERM, CLUE, FEATURE, NAME, CUE, TERM_SYMBOL, NAME_SYMBOL, NEGATED = range(8)
LAYERS = 8

MAX_SPELLINGS = 100_000  # of one phrase with wildcards
ANYWHERE, FIRST, LAST = 1, 2, 4  # where a pair stands in a phrase


def spell(symbols: Ints, width: int) -> str:
    """The library searches a node's children one by one, so a symbol is some digits of base 32.

    Digits are control characters, which no word holds; the first has a range of its own.
    """
    digits = (symbols >> np.arange(0, 5 * width, 5)[:, None] & 31).astype(np.uint8)
    digits[0] += 0x80
    return digits.T.tobytes().decode("latin-1")


def pair_slot(first: Ints, second: Ints, slots: int) -> Ints:
    return (first.astype(np.intp) * 1_000_003 + second) & (slots - 1)


@dataclass(frozen=True)
class Automaton:
    patterns: Any  # pyahocorasick's automaton, whose values are pattern numbers
    meaning: NDArray[np.int32]  # (layer, pattern)
    size: Ints  # per pattern: letters of a word or stem, tokens of a phrase
    stems: NDArray[np.int32]  # (3, entry): the paradigm, layer and value of the stems of names, by pattern
    stems_before: Ints  # per pattern: the entries of earlier ones
    width: int  # of a symbol, in digits
    pairs: NDArray[np.uint8]  # by `pair_slot`: where two symbols might stand in a phrase

    def scan(self, text: str) -> tuple[Ints, Ints]:
        """The last character and the pattern of every match, in the order of the text."""
        hits = np.fromiter(chain.from_iterable(self.patterns.iter(text)), np.intp)
        return hits[::2], hits[1::2]


class AutomatonBuilder:
    def __init__(self, inflection: Inflection) -> None:
        self._inflection = inflection
        self._words: list[dict[str, int]] = [{} for _ in range(LAYERS)]  # by layer
        self._stems: dict[str, list[tuple[int, int, int]]] = defaultdict(list)
        self._symbols: dict[int, dict[str, int]] = {TERM_SYMBOL: {}, NAME_SYMBOL: {}}  # by word or stem
        self._symbol_count = 0
        self._phrases: list[dict[tuple[int, ...], int]] = [{} for _ in range(LAYERS)]
        self._open_phrases: list[tuple[list[str], int, int]] = []  # those with a wildcard

    def add(self, words: list[str], layer: int, value: int, *, inflects: bool = False) -> None:
        """Give a word or phrase a value in a layer."""
        if len(words) == 1:
            self._add_word(words[0], layer, value, inflects)
        elif words:
            symbols = self.symbols(words, layer)
            if "*" in "".join(words):
                self._open_phrases.append((words, layer, value))
            else:
                self._phrases[layer][symbols] = value

    def symbols(self, words: list[str], layer: int) -> tuple[int, ...]:
        """The symbols of a phrase. The forms of a name share theirs."""
        stream = NAME_SYMBOL if layer == NAME else TERM_SYMBOL
        known = self._words[stream]
        return tuple([known.get(word) or self._new_symbol(word, stream) for word in words])

    def _new_symbol(self, word: str, stream: int) -> int:
        split = self._inflection.split(word) if stream == NAME_SYMBOL and word[-1] != "*" else None
        self._symbol_count += 1
        symbol = self._symbols[stream].setdefault(split[0] + "~" if split else word, self._symbol_count)
        self._add_word(word, stream, symbol, split is not None)
        return symbol

    def _add_word(self, word: str, layer: int, value: int, inflects: bool) -> None:
        values = self._words[layer]
        values[word] = value | values.get(word, 0) if layer == CUE else value
        if inflects and word[-1] != "*" and (split := self._inflection.split(word)):
            self._stems[split[0] + "*"].append((split[1], layer, value))

    def _spell_out_wildcards(self) -> None:
        """A word has only the symbol of its most specific entry, so a wildcard stands for all below it."""
        ordered = {stream: sorted(symbols) for stream, symbols in self._symbols.items()}
        self._open_phrases.sort(key=lambda phrase: -len("".join(phrase[0]).replace("*", "")))
        for words, layer, value in self._open_phrases:
            stream = NAME_SYMBOL if layer == NAME else TERM_SYMBOL
            keys, choices = ordered[stream], []
            for word, symbol in zip(words, self.symbols(words, layer), strict=True):
                if _is_stem(word):
                    below = keys[bisect_left(keys, word[:-1]) : bisect_left(keys, word[:-1] + "\U0010ffff")]
                    choices.append([self._symbols[stream][key] for key in below])
                else:
                    choices.append([symbol])
            if prod(map(len, choices)) > MAX_SPELLINGS:
                raise NewsvaneError(f"the wildcards of '{' '.join(words)}' take too much: use longer stems")
            for spelling in product(*choices):
                self._phrases[layer].setdefault(spelling, value)

    def build(self) -> Automaton:
        self._spell_out_wildcards()
        words = _numbered([["\n"], *self._words, self._stems], 0)  # never empty, which the library refuses
        phrases = _numbered(self._phrases, len(words))
        meaning = np.zeros((LAYERS, len(words) + len(phrases)), np.int32)
        for layer in range(LAYERS):
            meaning[layer, [words[word] for word in self._words[layer]]] = list(self._words[layer].values())
            in_layer = self._phrases[layer]
            meaning[layer, [phrases[phrase] for phrase in in_layer]] = list(in_layer.values())

        patterns = ahocorasick.Automaton(ahocorasick.STORE_INTS)
        for word, number in words.items():
            patterns.add_word(f" {word[:-1]}" if _is_stem(word) else f" {word} ", number)
        symbols = np.array([symbol for phrase in phrases for symbol in phrase], np.intp)
        width = self._symbol_count.bit_length() // 5 + 1
        spelled, start = spell(symbols, width), 0
        for phrase, number in phrases.items():
            end = start + len(phrase) * width
            patterns.add_word(spelled[start:end], number)
            start = end
        patterns.make_automaton()

        size = np.array([*(len(word) - _is_stem(word) for word in words), *map(len, phrases)])
        stems = sorted((words[stem], entries) for stem, entries in self._stems.items())
        counts = np.zeros(len(size) + 1, np.intp)
        counts[[pattern + 1 for pattern, _ in stems]] = [len(entries) for _, entries in stems]
        entries = np.array([entry for _, entries in stems for entry in entries], np.int32).reshape(-1, 3)
        pairs = _pairs(symbols, size[len(words) :])
        return Automaton(patterns, meaning, size, entries.T.copy(), counts.cumsum(), width, pairs)


def _pairs(symbols: Ints, sizes: Ints) -> NDArray[np.uint8]:
    """`symbols` are those of all phrases, one after the other."""
    pairs = np.zeros(1 << (16 * len(symbols)).bit_length(), np.uint8)
    slots, ends = pair_slot(symbols[:-1], symbols[1:], len(pairs)), sizes.cumsum()
    pairs[np.delete(slots, ends[:-1] - 1)] = ANYWHERE
    pairs[slots[ends - sizes]] |= FIRST
    pairs[slots[ends - 2]] |= LAST
    return pairs


def _is_stem(word: str) -> bool:
    return word[-1] == "*" and len(word) > 1


def _numbered(groups: Iterable[Iterable[Any]], first: int) -> dict[Any, int]:
    distinct = dict.fromkeys(key for group in groups for key in group)
    return dict(zip(distinct, range(first, first + len(distinct)), strict=True))
