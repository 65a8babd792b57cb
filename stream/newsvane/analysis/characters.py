"""What each character folds to and what kind it is.

Stored sentence fingerprints depend on this folding, so a change here needs a new version of the ledger.
"""

import re
import unicodedata
from functools import lru_cache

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
_ACCENT = "[\u0300-\u036f\u0653-\u0655]"
_ACCENTED = re.compile(f"(?s).{_ACCENT}{{1,4}}")
_TATWEEL, _SOFT_HYPHEN = "\u0640", "\xad"

# By code point: the folded code point, then eight bits of kind. Filled as characters turn up.
_TABLE = np.zeros(0x110000, np.uint32)


def _describe(character: str) -> int:
    plain = unicodedata.normalize("NFKC", character)
    plain = plain if len(plain) == 1 else character
    lower = plain.lower()[0]
    folded = _FOLDS.get(lower, lower)
    category = unicodedata.category(folded)
    if re.match(_ACCENT, character):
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


def _look_up(text: str) -> tuple[NDArray[np.uint32], NDArray[np.uint8]]:
    points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)
    described = _TABLE.take(points, mode="wrap")
    kinds = described.astype(np.uint8)
    if kinds.min() == UNSEEN:
        for point in set(points[kinds == UNSEEN].tolist()):
            _TABLE[point] = _describe(chr(point))
        return _look_up(text)
    described >>= 8
    return described, kinds


@lru_cache(maxsize=4096)
def _composed(cluster: str) -> str:
    """One letter for a letter and its accents, padded to the same length with a character that is ignored."""
    return unicodedata.normalize("NFC", cluster)[: len(cluster)].ljust(len(cluster), _SOFT_HYPHEN)


def fold(text: str) -> tuple[NDArray[np.uint32], NDArray[np.uint8], NDArray[np.intp] | None]:
    """Folded code points, their kinds and, if any were dropped, each one's offset in `text`."""
    codes, kinds = _look_up(text)
    lowest = kinds.min()
    if lowest > IGNORED:
        return codes, kinds, None
    if lowest == COMBINING:
        codes, kinds = _look_up(_ACCENTED.sub(lambda cluster: _composed(cluster[0]), text))
    kept = kinds > IGNORED
    return codes[kept], kinds[kept], kept.nonzero()[0]
