"""What each character folds to and what kind it is.

Stored sentence fingerprints depend on this folding, so a change here needs a new version of the ledger.
"""

import re
import unicodedata

import numpy as np
from numpy.typing import NDArray

# Kinds, in an order that lets one comparison ask "is it part of a word?" and "does it need a second look?".
UNSEEN, COMBINING, IGNORED, SPACE, MARK, DIGIT, LOWER, CASELESS, UPPER = range(9)

_ALIKE = {
    "'": "’‘‚ʼʻ`´′",
    '"': "“”„‟«»‹›",
    "-": "‐‑−",
    "—": "–―",
    "\n": "\v\f\x85\u2028\u2029",
    ",": "،",
    ";": "؛",
    "?": "؟",
    ".": "۔。",
    "i": "İı",
    "ș": "ş",
    "ț": "ţ",
    "σ": "ς",
    "е": "ё",
    "ا": "أإآٱ",
    "ي": "ىی",
    "ك": "ک",
    "ه": "ة",
}
_FOLDS = {variant: plain for plain, variants in _ALIKE.items() for variant in variants}
_ACCENT = re.compile("[\u0300-\u036f\u0653-\u0655]")
_MOST_ACCENTS = 3
_TATWEEL = "\u0640"

# By code point: the folded code point, then eight bits of kind. Filled as characters turn up.
_TABLE = np.zeros(0x110000, np.uint32)


def _describe(character: str) -> int:
    plain = unicodedata.normalize("NFKC", character)
    plain = plain if len(plain) == 1 else character
    lower = plain.lower()[0]
    folded = _FOLDS.get(lower, lower)
    category = unicodedata.category(folded)
    if _ACCENT.match(character):
        kind = COMBINING
    elif category in ("Mn", "Me", "Cf") or folded == _TATWEEL:
        kind = IGNORED
    elif folded != "\n" and (folded.isspace() or category == "Cc"):
        kind, folded = SPACE, " "
    elif folded.isdigit():
        kind = DIGIT
    elif category[0] in "LM":
        kind = UPPER if lower != plain else LOWER if lower.islower() else CASELESS
    else:
        kind = MARK
    return ord(folded) << 8 | kind


def _compose(points: NDArray[np.uint32], accents: NDArray[np.intp]) -> None:
    """Put into each letter the accents that follow it, as far as Unicode has a letter for that."""
    number = np.arange(len(accents))
    is_first = np.diff(accents, prepend=-1) > 1
    rank = number - np.maximum.accumulate(number * is_first)
    for nth in range(min(rank.max() + 1, _MOST_ACCENTS)):
        accent = accents[rank == nth]
        letter = accent - nth - 1
        pairs, inverse = np.unique(
            points[letter].astype(np.int64) << 32 | points[accent], return_inverse=True
        )
        composed = (unicodedata.normalize("NFC", chr(p >> 32) + chr(p & 0xFFFFFFFF)) for p in pairs.tolist())
        points[letter] = np.array([ord(letters[0]) for letters in composed])[inverse]


def _look_up(points: NDArray[np.uint32]) -> NDArray[np.uint32]:
    described = _TABLE.take(points, mode="wrap")
    if described.min() == UNSEEN:
        unseen = (described == UNSEEN).nonzero()[0]
        for point in np.bincount(points[unseen]).nonzero()[0].tolist():
            _TABLE[point] = _describe(chr(point))
        described[unseen] = _TABLE[points[unseen]]
    return described


def fold(text: str) -> tuple[NDArray[np.uint32], NDArray[np.uint8], NDArray[np.intp]]:
    """Folded code points, their kinds, and for each character that was dropped, how many were kept before it.

    The text must not start with an accent.
    """
    points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    codes = _look_up(points)
    kinds = codes.astype(np.uint8)
    kept = kinds > IGNORED
    dropped = (~kept).nonzero()[0]
    if len(dropped):
        if len(accents := dropped[kinds[dropped] == COMBINING]):
            points = points.copy()
            _compose(points, accents)
            letters = accents[kept[accents - 1]] - 1
            codes[letters] = _look_up(points[letters]) if len(letters) else 0
        codes = codes[kept]
        kinds = codes.astype(np.uint8)
    codes >>= 8
    return codes, kinds, dropped - np.arange(len(dropped))
