"""Measurements of Newsvane and its peers. `python -m benchmarks --help` lists them."""
