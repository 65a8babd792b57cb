"""Where sentences end, and each one's fingerprint."""

from dataclasses import dataclass

import numpy as np

from newsvane.analysis.arrays import Flags, Hashes, Ints, ranges, renumbered, steps, where
from newsvane.analysis.characters import DIGIT, LOWER, MARK, UPPER
from newsvane.analysis.folding import CAPITALISED, DOT, NEWLINE, Tokens
from newsvane.analysis.name_rules import COMMON, TITLE

_MOST_CLOSING_MARKS = 3
_LONGEST_UNLISTED_ABBREVIATION = 4


@dataclass(frozen=True)
class Sentences:
    """Every token is in one sentence. A line break is a sentence of its own, without words."""

    of_token: Ints
    # Per sentence.
    start: Ints
    end: Ints
    text: Ints  # which of the batch's texts it is in
    has_words: Flags

    def __len__(self) -> int:
        return len(self.start)

    def articles(self, tokens: Ints) -> Ints:
        """Which article each of the tokens is in."""
        return self.text[self.of_token[tokens]] // 2

    def total(self, values: Ints | Flags) -> Ints:
        """Per sentence: the sum of a value over its tokens."""
        return np.add.reduceat(values, self.start, dtype=np.int64)


def split_sentences(tokens: Tokens, cues: Ints, protected: Flags, inside: Flags) -> Sentences:
    """`protected` tokens are in an abbreviation or a name; those `inside` are not the last of theirs."""
    code, kind = tokens.mark_code, tokens.kind
    stops = (code == DOT) | (code == ord("!")) | (code == ord("?")) | (code == ord("…"))
    stop, is_dot = tokens.marks[stops], code[stops] == DOT
    before, after = stop - 1, stop + 1
    for _ in range(_MOST_CLOSING_MARKS):
        closing = (kind[after] == MARK) & (tokens.start[after] == tokens.end[after - 1])
        closing &= tokens.code(after) != NEWLINE
        if not closing.any():
            break
        after = after + closing
    size = tokens.size(before)

    spaced = tokens.start[after] > tokens.end[after - 1]
    run_together = (kind[before] >= LOWER) & (size > 2) & (tokens.shape[after] == CAPITALISED)
    abbreviated = protected[stop] | (is_dot & (size == 1) & (kind[before] == UPPER))
    # "... in the U.S. The storm ...", but neither "Mr. May" nor "am 3. Mai".
    opens_sentence = (tokens.shape[after] == CAPITALISED) & (cues[after] & COMMON != 0)
    opens_sentence &= (kind[before] != DIGIT) & (cues[before] & TITLE == 0)
    opens_sentence &= tokens.code(after + 1) != DOT
    # A small letter goes on with the sentence, unless a plain full stop follows a whole word.
    whole_word = (kind[before] == UPPER) | (size > _LONGEST_UNLISTED_ABBREVIATION)
    goes_on = (kind[after] == LOWER) & ~(is_dot & (after == stop + 1) & whole_word)
    goes_on |= tokens.code(after - 1) == ord(",")
    ends = (spaced | run_together) & ~goes_on & ~inside[stop] & (~abbreviated | opens_sentence)

    is_first = np.zeros(len(tokens) + 1, np.bool_)
    breaks = tokens.marks[code == NEWLINE]
    is_first[after[ends]] = is_first[breaks] = is_first[breaks + 1] = True
    edges = where(is_first)
    start, end = edges[:-1], edges[1:]
    return Sentences(
        of_token=np.arange(len(start)).repeat(end - start),
        start=start,
        end=end,
        text=np.maximum(tokens.first_of_text.searchsorted(start, "right") - 1, 0),
        has_words=steps(tokens.marks.searchsorted(edges)) < end - start,
    )


def fingerprints(tokens: Tokens, sentences: Sentences, which: Ints) -> Hashes:
    """For some sentences, a hash of the folded words in their order. Punctuation and spacing play no part."""
    distinct, inverse = renumbered(which)
    owner, token = ranges(sentences.start[distinct], sentences.end[distinct])
    is_word = where(tokens.kind[token] != MARK)
    hashes = tokens.hash[token[is_word]]
    edges = owner[is_word].searchsorted(np.arange(len(distinct) + 1))
    place = np.arange(len(hashes)) - edges[:-1].repeat(steps(edges))
    hashes += place.view(np.uint64) * np.uint64(0xA24BAED4963EE407)
    for factor in 0xBF58476D1CE4E5B9, 0x94D049BB133111EB:
        hashes ^= hashes >> np.uint64(31)
        hashes *= np.uint64(factor)
    sums = np.zeros(len(hashes) + 1, np.uint64)
    hashes.cumsum(out=sums[1:])
    return (sums[edges[1:]] - sums[edges[:-1]])[inverse]
