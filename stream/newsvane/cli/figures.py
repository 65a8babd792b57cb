"""Prints measured figures: a table on a terminal, JSON Lines in a pipe."""

import sys
from collections.abc import Mapping, Sequence
from typing import Any

import orjson

from newsvane.cli.output import printable


def show_figures(table: str, records: Sequence[Mapping[str, Any]], *, turned: bool = False) -> None:
    """A `turned` table has a column for each record."""
    if not sys.stdout.isatty():
        for record in records:
            rounded = {
                key: round(value, 4) if isinstance(value, float) else value for key, value in record.items()
            }
            print(orjson.dumps({"table": table} | rounded).decode())
        return

    from rich import box
    from rich.console import Console
    from rich.table import Column, Table
    from rich.text import Text

    def cell(value: object) -> Text:
        return Text(
            f"{value:.2f}" if isinstance(value, float) else "-" if value is None else printable(str(value))
        )

    grid = [[key.replace("_", " ") for key in records[0]], *(list(record.values()) for record in records)]
    header, *rows = zip(*grid, strict=True) if turned else grid
    drawn = Table(*(Column(cell(name), overflow="fold") for name in header), title=table, box=box.SIMPLE_HEAD)
    for row in rows:
        drawn.add_row(*map(cell, row))
    Console().print(drawn)
