"""Text to mentions. No I/O and no clock."""
