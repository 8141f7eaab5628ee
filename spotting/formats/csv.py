"""Reads CSV as people and spreadsheets save it."""

import contextlib
import csv
import io
import math
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
from bs4 import UnicodeDammit

from spotting.arrays import Floats
from spotting.errors import InputError

MAX_BYTES = 200_000_000  # four hours of a camera's track, with its landmarks
MAX_COLUMNS = 500
SEPARATORS = ",;\t|"
TITLE_LINES = 20  # how far down the header may be
BLANKS = {"", "nan", "na", "n/a", "#n/a", "null", "none"}  # the cells that count as blank, in lower case


def read_table_bytes(file: Path) -> bytes:
    """Return a file's bytes, up to one more than MAX_BYTES, which is enough for `text_of` to refuse it as too large."""
    with file.open("rb") as stream:
        size = file.stat().st_size
        if size == 0:  # as a pipe's is, whatever it holds
            size = MAX_BYTES
        return stream.read(min(size, MAX_BYTES) + 1)


def text_of(data: bytes) -> str:
    """Decode a text file of unknown encoding, or raise InputError if it is too large."""
    if len(data) > MAX_BYTES:
        raise InputError(f"larger than the limit of {MAX_BYTES // 1_000_000} MB")
    # The encoding is the one that a BOM names, or else the first of these that fits.
    # A statistical guess garbles short files, even valid UTF-8.
    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252", "latin-1"]).unicode_markup or ""


def read_table(data: bytes, required: Sequence[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Yield each row that isn't empty, as its line number and its cells by lower-case column name."""
    lines = io.TextIOWrapper(io.BytesIO(text_of(data).encode()), "utf-8")  # a StringIO takes four times the memory
    try:
        header_line, separator, header = _find_header(lines, required)
        rows = csv.reader(lines, delimiter=separator, skipinitialspace=True)
        for row in rows:
            line = header_line + rows.line_num
            cells = [cell.strip() for cell in row]
            if any(cells[len(header) :]):
                raise InputError(f"line {line} has more cells than the header has columns")
            if any(cells):
                padded = cells + [""] * len(header)  # a short row's last cells are blank
                yield line, dict(zip(header, padded, strict=False))
    except csv.Error as error:
        raise InputError(f"not a CSV file: {error}") from error


def _find_header(lines: Iterator[str], required: Sequence[str]) -> tuple[int, str, list[str]]:
    """Read up to the first line that has the required columns, and return its number, separator and column names."""
    for line_number, line in enumerate(islice(lines, TITLE_LINES), start=1):
        for separator in SEPARATORS:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            header = [cell.strip().lower() for cell in cells]
            if set(required) <= set(header):
                _check_header(header)
                return line_number, separator, header
    raise InputError(f"found no header with the columns {','.join(required)}")


def _check_header(header: list[str]) -> None:
    if len(header) > MAX_COLUMNS:
        raise InputError(f"the header has more than the limit of {MAX_COLUMNS} columns")
    for name in header:
        if name and header.count(name) > 1:
            raise InputError(f"the header has two columns named {name!r}")


def number(row: dict[str, str], column: str, line: int) -> float:
    """Return a cell's number, which may have a decimal point or comma, or NaN if the cell is blank or missing."""
    cell = row.get(column, "")
    if cell.lower() in BLANKS:
        return math.nan
    try:
        value = float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        value = math.inf  # refused below, as "inf" is
    if not math.isfinite(value):
        raise InputError(f"line {line}: {column} is {cell[:30]!r}, which is not a number")
    return value


def numbers(row: dict[str, str], columns: Sequence[str], line: int) -> Floats:
    """Return the numbers in many cells of a row, as `number` would."""
    # Plain numbers are converted all at once, for speed. Anything else is read cell by cell.
    with contextlib.suppress(KeyError, ValueError):
        values = np.array([row[column] for column in columns], float)
        if np.isfinite(values).all():
            return values
    return np.array([number(row, column, line) for column in columns])
