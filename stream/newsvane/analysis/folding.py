"""Texts to tokens: folded words and punctuation marks, for a whole batch at once."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from newsvane.analysis.arrays import Flags, Hashes, Ints, indexes, where
from newsvane.analysis.characters import DIGIT, LOWER, MARK, SPACE, UPPER, fold
from newsvane.analysis.hashing import Hasher

# How a word is written. A name matches text whose shape is at least its own.
UNCAPITALISED, CAPITALISED, ALL_CAPITALS = range(3)

NEWLINE, APOSTROPHE, HYPHEN, DOT = map(ord, "\n'-.")
# Line breaks are tokens, so this padding lets any rule look a few tokens past either end of the batch.
_PADDING = "\n" * 8
_BETWEEN_TEXTS = "\n\n"
_WILDCARD = re.compile(r"\*(?<=[^\s*]\*)(?!\w)")
_WILDCARD_LETTER = "ǂ"  # stands in for the star, so that it stays with its word


@dataclass(frozen=True)
class Tokens:
    text: str  # the texts, joined
    text_start: Ints  # per text: its offset in `text`
    codes: NDArray[np.uint32]  # per folded character
    dropped: Ints  # per character that folding left out: its place in `codes`
    hasher: Hasher  # of `codes`

    # Per token.
    start: Ints  # in `codes`
    end: Ints
    hash: Hashes
    kind: NDArray[np.uint8]  # of its first character
    shape: NDArray[np.uint8]
    joined: Flags  # continues the word before it, as in "isn't", "well-known" and "1,000"

    marks: Ints  # the tokens that are punctuation
    mark_code: NDArray[np.uint32]  # and the character of each

    def __len__(self) -> int:
        return len(self.start)

    def code(self, tokens: Ints) -> NDArray[np.uint32]:
        """The first folded character of each token."""
        return self.codes.take(self.start.take(tokens))

    def size(self, tokens: Ints) -> Ints:
        return self.end[tokens] - self.start[tokens]

    def offsets(self, start: Ints, end: Ints) -> tuple[Ints, Ints]:
        """Where spans of tokens start and end in `text`."""
        first, last = self.start[start], self.end[end - 1]
        if len(self.dropped):
            first += self.dropped.searchsorted(first, "right")
            last += self.dropped.searchsorted(last, "right")
        return first, last

    def within(self, start: Ints, end: Ints) -> tuple[Ints, Ints]:
        """The spans of tokens that overlap stretches of `text`."""
        dropped = self.dropped + np.arange(len(self.dropped))
        start, end = start - dropped.searchsorted(start), end - dropped.searchsorted(end)
        first = self.end.searchsorted(start, "right")
        return first, np.maximum(first, self.start.searchsorted(end))

    def written(self, start: Ints, end: Ints) -> list[str]:
        """Spans of tokens as they stand in the text."""
        text = self.text
        first, last = self.offsets(start, end)
        return [text[a:b] for a, b in zip(first.tolist(), last.tolist(), strict=True)]

    def spaced(self, start: Ints, end: Ints) -> str:
        """Some stretches of `codes`, with a space after each."""
        end = end + 1
        codes = self.codes.take(indexes(start, end), mode="clip")
        codes[(end - start).cumsum() - 1] = ord(" ")
        return codes.tobytes().decode("utf-32-le", "surrogatepass")

    def folded(self, tokens: Ints) -> list[str]:
        return self.spaced(self.start[tokens], self.end[tokens]).split(" ")[:-1]

    @cached_property
    def first_of_text(self) -> Ints:
        """Per text: its first token."""
        return self.within(self.text_start, self.text_start)[0]


def tokenize(texts: Sequence[str]) -> Tokens:
    text = _PADDING + _BETWEEN_TEXTS.join(texts) + _PADDING
    sizes = np.fromiter(map(len, texts), np.intp, len(texts)) + len(_BETWEEN_TEXTS)
    codes, kinds, dropped = fold(text)
    in_word = kinds >= DIGIT

    marks = where(kinds == MARK)[1:-1]
    code, following = codes[marks], kinds[marks + 1]
    inside = in_word[marks - 1] & (following >= DIGIT)
    hyphen = inside & (code == HYPHEN)
    in_number = (following == DIGIT) & ((code == DOT) | (code == ord(",")))
    joins = hyphen | (inside & (in_number | (code == APOSTROPHE)))
    # "Coca-Cola" is "Coca Cola", and a line break before a small letter is only a wrapped line.
    kinds[marks[hyphen | ((code == NEWLINE) & (following == LOWER))]] = SPACE

    continued = in_word[1:] & in_word[:-1]
    edge = kinds >= MARK
    edge[1:] ^= continued
    start = where(edge)
    edge = kinds >= MARK
    edge[:-1] ^= continued
    end = where(edge)
    end += 1

    kind = kinds.take(start)
    is_capital = kind == UPPER
    shape, capitals = is_capital.view(np.uint8), where(is_capital)
    shape[capitals[kinds[start[capitals] + 1] == UPPER]] = ALL_CAPITALS
    joined = np.zeros(len(start), np.bool_)
    joined[start.searchsorted(marks[joins] + 1)] = True
    mark_tokens = where(kind == MARK)
    hasher = Hasher(codes)
    return Tokens(
        text=text,
        text_start=sizes.cumsum() - sizes + len(_PADDING),
        codes=codes,
        dropped=dropped,
        hasher=hasher,
        start=start,
        end=end,
        hash=hasher(start, end),
        kind=kind,
        shape=shape,
        joined=joined,
        marks=mark_tokens,
        mark_code=codes[start[mark_tokens]],
    )


def tokenize_patterns(patterns: Sequence[str]) -> tuple[list[list[str]], Tokens]:
    """The folded tokens of each term or name, where a trailing `*` stays with its word."""
    lines = "\n".join(" ".join(pattern.split()) for pattern in patterns)
    tokens = tokenize(_WILDCARD.sub(_WILDCARD_LETTER, lines).split("\n") if patterns else [])
    folded = tokens.spaced(tokens.start, tokens.end).replace(_WILDCARD_LETTER, "*").split(" ")
    first = tokens.first_of_text
    breaks = tokens.marks[tokens.mark_code == NEWLINE]
    last = breaks[breaks.searchsorted(first)]
    return [folded[a:b] for a, b in zip(first.tolist(), last.tolist(), strict=True)], tokens


def words_of(texts: Sequence[str]) -> list[list[str]]:
    """The folded tokens of each text, term or name."""
    return tokenize_patterns(texts)[0]


def words(text: str) -> list[str]:
    return words_of([text])[0]
