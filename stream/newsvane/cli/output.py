"""What the commands share when they write to a terminal."""

import re

COLOURS = {"positive": "green", "negative": "red", "neutral": "default", "insufficient": "dim"}
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """News text must not steer the terminal. Each control character becomes a space, so offsets hold."""
    return _CONTROLS.sub(" ", text)
