"""When counts of mentions amount to a polarity. Arrays of totals have `Total` as their first axis."""

import numpy as np

from newsvane.aggregation.entities import Total
from newsvane.aggregation.rows import Array
from newsvane.settings import Settings

VERDICTS = np.array(["negative", "neutral", "positive", "insufficient"], object)
INSUFFICIENT = 3
_Z = 1.959964  # 95%


def interval(positive: Array, negative: Array) -> tuple[Array, Array]:
    """Wilson's interval for the positive share of the mentions that are not neutral; 0 to 1 without any."""
    polar = positive + negative
    centre = positive + _Z**2 / 2
    margin = _Z * np.sqrt(positive * negative / np.maximum(polar, 1) + _Z**2 / 4)
    return np.maximum((centre - margin) / (polar + _Z**2), 0), (centre + margin) / (polar + _Z**2)


def several_articles(mentions: Array, sums: Array, squares: Array) -> Array:
    """Whether mentions come from more than one article, given the sums of their articles' hashes.

    Only equal numbers have no variance. That holds modulo 2**64 too, bar a chance of about one in a
    billion, and unlike a set of articles, sums take no room and can be subtracted from.
    """
    several: Array = mentions * squares != sums * sums
    return several


def verdicts(totals: Array, settings: Settings) -> Array:
    """Indexes into `VERDICTS`."""
    positive, negative = totals[Total.POSITIVE], totals[Total.NEGATIVE]
    score, polar = positive - negative, positive + negative
    leans = np.abs(score) >= settings.threshold
    if settings.profile == "paper":
        return np.where(leans, np.sign(score) + 1, 1)
    sums, squares = totals[Total.POLAR_SUM], totals[Total.POLAR_SQUARES]
    supported = np.where(
        leans,
        several_articles(polar, sums, squares),
        several_articles(
            polar + totals[Total.NEUTRAL],
            sums + totals[Total.NEUTRAL_SUM],
            squares + totals[Total.NEUTRAL_SQUARES],
        ),
    )
    excludes_half = score * score > _Z**2 * polar  # the test that Wilson's interval inverts
    return np.where(supported, np.sign(score) * (leans & excludes_half) + 1, INSUFFICIENT)
