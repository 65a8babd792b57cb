"""Builds dictionaries and classifiers. Needs the `build` extra; nothing here runs in the stream."""
