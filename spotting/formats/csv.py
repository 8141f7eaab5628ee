"""Reads CSV as people and spreadsheets save it."""

import contextlib
import csv
import io
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np

from spotting.arrays import Floats
from spotting.errors import InputError

MAX_BYTES = 200_000_000  # four hours of a camera's track, with its landmarks
MAX_COLUMNS = 500
BATCH_ROWS = 1000  # that are held as text at once
SEPARATORS = ",;\t|"
TITLE_LINES = 20  # how far down the header may be
BLANKS = {"", "nan", "na", "n/a", "#n/a", "null", "none"}  # the cells that count as blank, in lower case


def read_table_bytes(file: Path) -> bytes:
    """Return a file's bytes, up to one more than MAX_BYTES, so that `decode_text` can refuse it as too large."""
    with file.open("rb") as stream:
        size = file.stat().st_size
        if size == 0:  # as a pipe's is, whatever it holds
            size = MAX_BYTES
        return stream.read(min(size, MAX_BYTES) + 1)


def decode_text(data: bytes) -> str:
    """Decode a text file of unknown encoding, or raise InputError if it is too large."""
    if len(data) > MAX_BYTES:
        raise InputError(f"larger than the limit of {MAX_BYTES // 1_000_000} MB")
    from bs4 import UnicodeDammit  # here, since most commands read no table, and importing it takes 50 ms

    # The encoding is the one that a BOM names, or else the first of these that fits.
    # A statistical guess garbles short files, even valid UTF-8.
    return UnicodeDammit(data, user_encodings=["utf-8", "windows-1252", "latin-1"]).unicode_markup or ""


@dataclass(frozen=True)
class Rows:
    """Some consecutive rows of a table, without the empty ones. They are read a column at a time, for speed."""

    lines: Sequence[int]  # each row's number in the file
    columns: Mapping[str, Sequence[str]]  # the cells, by their column's name in lower case

    def texts(self, column: str) -> list[str]:
        """Return a column's cells without the spaces round them. They are blank if there is no such column."""
        return [cell.strip() for cell in self.columns.get(column, [""] * len(self.lines))]

    def numbers(self, column: str) -> Floats:
        """Return a column's numbers, which may have a decimal point or comma, with NaN for each blank."""
        if column not in self.columns:
            return np.full(len(self.lines), np.nan)
        with contextlib.suppress(ValueError):  # most columns hold only plain numbers and empty cells
            values = np.array([cell or "nan" for cell in self.columns[column]], float)
            if not np.isinf(values).any():
                return values
        cells = zip(self.texts(column), self.lines, strict=True)
        return np.array([_parse_number(cell, column, line) for cell, line in cells])


def read_table(data: bytes, required: Sequence[str]) -> Iterator[Rows]:
    """Yield the rows below the header, a batch at a time."""
    lines = io.TextIOWrapper(io.BytesIO(decode_text(data).encode()), "utf-8")  # a StringIO takes four times the memory
    try:
        header_line, separator, header = _find_header(lines, required)
        rows = _filled_rows(lines, separator, len(header), header_line)
        while batch := list(islice(rows, BATCH_ROWS)):
            line_numbers, cells = zip(*batch, strict=True)
            columns = zip(*cells, strict=False)  # some rows have empty cells beyond the header's
            yield Rows(line_numbers, dict(zip(header, columns, strict=False)))
    except csv.Error as error:
        raise InputError(f"not a CSV file: {error}") from error


def _filled_rows(lines: Iterator[str], separator: str, width: int, header_line: int) -> Iterator[tuple[int, list[str]]]:
    """Yield the line number and the cells of each row that isn't empty. A short row is padded with blanks."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    for cells in reader:
        line = header_line + reader.line_num
        if "".join(cells[width:]).strip():
            raise InputError(f"line {line} has more cells than the header has columns")
        if any(map(str.strip, cells)):
            yield line, cells + [""] * (width - len(cells))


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


def _parse_number(cell: str, column: str, line: int) -> float:
    if cell.lower() in BLANKS:
        return math.nan
    try:
        value = float(cell.replace(",", ".").replace("−", "-"))
    except ValueError:
        value = math.inf  # refused below, as "inf" is
    if math.isinf(value):
        raise InputError(f"line {line}: {column} is {cell[:30]!r}, which is not a number")
    return value
