"""Reads and writes the tables that dictionaries and entity lists are kept in, as spreadsheets save them."""

import csv
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from newsvane.errors import NewsvaneError

_PACKAGE = Path(__file__).resolve().parent.parent
# In a wheel the dictionaries lie inside the package; in a checkout, beside the source root.
SHIPPED = _PACKAGE / "lexicons" if (_PACKAGE / "lexicons").is_dir() else _PACKAGE.parent.parent / "lexicons"

MAX_TABLE_BYTES = 200 * 2**20
_ROWS_ABOVE_HEADER = 20
_QUOTED = re.compile(r'"(?:[^"]|"")*"')
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},\d{3}")


class TableError(NewsvaneError):
    """A mistake at one line of a table."""

    def __init__(self, path: Path, line: int, message: str) -> None:
        super().__init__(f"{path}:{line}: {message}")


def read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_TABLE_BYTES:
            raise NewsvaneError(f"{path} is over the limit of {MAX_TABLE_BYTES >> 20} MB")
        data = path.read_bytes()
        return data.decode("utf-8" if path.is_relative_to(SHIPPED) else _encoding(data))
    except OSError as error:
        raise NewsvaneError(f"cannot read {path}: {error.strerror}") from None
    except UnicodeError:
        raise NewsvaneError(f"cannot read {path} as text: save it as CSV in UTF-8") from None


def _encoding(data: bytes) -> str:
    import chardet

    found = chardet.detect(data, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=len(data) or 1)
    return str(found["encoding"] or "utf-8")


def _column(cell: str) -> str:
    return "_".join(cell.strip(' "\ufeff\xa0').lower().replace("-", " ").split())


def _find_header(path: Path, lines: list[str], required: Sequence[str]) -> tuple[int, str, list[str]]:
    """The header's line number, the separator and the columns: the first row that names all required."""
    headers = []
    for number, line in enumerate(lines[:_ROWS_ABOVE_HEADER], 1):
        for separator in "\t,;|":
            columns = [_column(cell) for cell in line.split(separator)]
            if set(required) <= set(columns):
                headers.append((number, separator, columns))
    if not headers:
        raise TableError(path, 1, f"the header row must name the columns: {', '.join(required)}")
    # One cell alone, such as "Name", may be only a title above the real header.
    return next((header for header in headers if sum(map(bool, header[2])) > 1), headers[0])


def _tab_cells(lines: list[str]) -> Iterator[tuple[int, list[str]]]:
    """With tabs, a quotation mark is plain text, unless a spreadsheet put a pair around the cell."""
    for number, line in enumerate(lines, 1):
        cells = line.split("\t")
        if '"' in line:
            cells = [c[1:-1].replace('""', '"') if _QUOTED.fullmatch(c) else c for c in cells]
        yield number, cells


def _quoted_cells(
    path: Path, above: int, lines: list[str], separator: str
) -> Iterator[tuple[int, list[str]]]:
    rows = csv.reader((line + "\n" for line in lines), delimiter=separator, skipinitialspace=True)
    number = 1
    try:
        for cells in rows:
            if rows.line_num > number and any(
                separator in part for cell in cells for part in cell.split("\n")[1:]
            ):
                raise csv.Error("the cell runs on into the next rows")
            yield number, cells
            number = rows.line_num + 1
    except csv.Error as error:
        raise TableError(path, above + number, f"a quotation mark is not closed: {error}") from None


def read_table(path: Path, required: Sequence[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row's line number and its cells by column, stripped. Columns are in small letters."""
    lines = read_text(path).replace("\r\n", "\n").replace("\r", "\n").split("\n")
    above, separator, columns = _find_header(path, lines, required)
    header, lines = lines[above - 1], lines[above:]
    named = [column for column in columns if column]
    if len(set(named)) < len(named):
        raise TableError(path, above, "two columns have the same name")
    blank = dict.fromkeys(columns, "")
    for number, cells in (
        _tab_cells(lines) if separator == "\t" else _quoted_cells(path, above, lines, separator)
    ):
        row = blank | dict(zip(columns, map(str.strip, cells), strict=False))
        if len(cells) > len(columns) and any(map(str.strip, cells[len(columns) :])):
            problem = (
                f"{len(cells)} cells under {len(columns)} columns: put a cell with {separator!r} in quotes"
            )
            raise TableError(path, above + number, problem)
        if any(row.values()) and lines[number - 1] != header:
            yield above + number, row


def number(cell: str, path: Path, line: int) -> float:
    """A cell's number, with a decimal point or comma and any sort of minus."""
    try:
        value = float(cell)
    except ValueError:
        if _THOUSANDS.fullmatch(cell):
            raise TableError(path, line, f"{cell} is ambiguous: write it with a decimal point") from None
        try:
            value = float(re.sub("[−–]", "-", cell).replace(",", "."))
        except ValueError:
            value = math.nan
    if not abs(value) <= 1000:
        raise TableError(path, line, f"{cell!r} is not a number from -1000 to 1000")
    return value


def alternatives(cell: str) -> list[str]:
    """The items of a cell that holds several, separated by `|` or by line breaks."""
    return [item for item in map(str.strip, cell.replace("\n", "|").split("|")) if item]


def write_table(path: Path, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    lines = ["\t".join(f"{cell:g}" if isinstance(cell, float) else str(cell) for cell in row) for row in rows]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(
        "".join(line.rstrip("\t") + "\n" for line in ["\t".join(columns), *lines]), encoding="utf-8"
    )
