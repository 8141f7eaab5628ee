"""Labels say which gesture was drawn when: CSV with the columns gesture,start,end."""

import csv
import io
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from spotting.errors import InputError, error_context
from spotting.formats.csv import read_table, read_table_bytes
from spotting.formats.tracks import Progress, read_samples, silently
from spotting.track import Track
from spotting.tracking import Tracking
from spotting.tracking.mounting import Rotation
from spotting.vocabulary import clean_name

# A name that a spreadsheet would take for a formula is written after an apostrophe, which reading takes off again.
NEEDS_GUARD = re.compile(r"^(?=['=+\-@])")
FORMULA_GUARD = re.compile(r"^'(?=['=+\-@])")
# What spreadsheets call a row of totals, in several languages.
TOTAL = re.compile(r"(?i)((grand )?totals?|totale|totaal|sum|summe|suma|somme|gesamt|ergebnis|итого?|合計|总计):?")
ROUNDING_S = 0.051  # the most that a cell is off by, in a spreadsheet that shows one decimal
LABELS_SUFFIX = ".labels.csv"
MAX_LABELS = 50_000
IGNORE = "ignore"  # labels a stretch in which detections count neither way


class Label(NamedTuple):
    """A gesture that was made between two times of a recording, in seconds."""

    gesture: str
    start: float
    end: float


@dataclass(frozen=True)
class Recording:
    """A track with labels of the gestures in it. Making one raises InputError if the labels don't fit the track."""

    name: str
    track: Track
    labels: Sequence[Label]

    def __post_init__(self) -> None:
        try:
            labels = [Label(str(gesture), float(start), float(end)) for gesture, start, end in self.labels]
        except (TypeError, ValueError) as error:
            raise InputError(f"{self.name}: each label must be (gesture, start, end)") from error
        if not isinstance(self.track, Track) or not len(self.track):
            raise InputError(f"{self.name}: a recording needs a Track with samples")
        check_labels(labels, self.track)
        object.__setattr__(self, "labels", labels)


def read_recording(
    file: Path,
    tracking: Tracking | None = None,
    progress: Progress = silently,
    mirrored: bool = False,
    rotate: Rotation = 0,
) -> Recording:
    """Read a track or video, with the labels in NAME.labels.csv beside it."""
    track = Track.of(read_samples(file, tracking, progress, mirrored, rotate))
    labels_file = _labels_file_of(file)
    with error_context(labels_file):
        return Recording(str(file), track, parse_labels(read_table_bytes(labels_file)))


def _labels_file_of(file: Path) -> Path:
    """Return the file of labels beside a recording, in any letter case, or the path it should have if there is none."""
    expected = file.with_name(file.stem + LABELS_SUFFIX)
    if expected.exists():
        return expected
    for other in file.parent.iterdir():
        if other.name.lower() == expected.name.lower():
            return other
    return expected


def parse_labels(data: bytes, is_ours: bool = False) -> list[Label]:
    """Return the labels in a CSV file in order of time, without any row of totals that a spreadsheet has added.

    `is_ours` says that handspot wrote the file, which then has no such row.
    """
    labels: list[Label] = []
    for line, name, start, end in _label_rows(data):
        if not is_ours and TOTAL.fullmatch(name) and _is_totals_row(labels, start, end):
            continue
        if not name or math.isnan(start + end) or start >= end:
            raise InputError(f"line {line}: a label needs a gesture, a start and a later end")
        if len(labels) == MAX_LABELS:
            raise InputError(f"it has more than the limit of {MAX_LABELS} labels")
        gesture = clean_name(FORMULA_GUARD.sub("", name))
        labels.append(Label(gesture, start, end))
    return sorted(labels, key=lambda label: label.start)


def _label_rows(data: bytes) -> Iterator[tuple[int, str, float, float]]:
    """Yield each row's line number, gesture, start and end."""
    for rows in read_table(data, required=Label._fields):
        starts = rows.numbers("start").tolist()
        ends = rows.numbers("end").tolist()
        yield from zip(rows.lines, rows.texts("gesture"), starts, ends, strict=True)


def _is_totals_row(above: Sequence[Label], start: float, end: float) -> bool:
    """Return whether a row that is called a total is a spreadsheet's, and not the label of a gesture of that name.

    It is a spreadsheet's if it has a blank time, or if its times add up or span those of the labels above.
    """
    if math.isnan(start + end):
        return True
    if not above:
        return False
    _, starts, ends = zip(*above, strict=True)
    adds_up = max(abs(start - sum(starts)), abs(end - sum(ends))) < ROUNDING_S * (len(above) + 1)
    spans_all = start <= min(starts) and end >= max(ends)
    return adds_up or spans_all


def format_labels(labels: Iterable[Label]) -> str:
    """Return the labels as the text of a CSV file."""
    text = io.StringIO()
    guarded = (label._replace(gesture=NEEDS_GUARD.sub("'", label.gesture)) for label in labels)
    csv.writer(text, lineterminator="\n").writerows([Label._fields, *guarded])
    return text.getvalue()


def check_labels(labels: Iterable[Label], track: Track) -> None:
    """Raise InputError if a label doesn't end after it starts, or lies wholly outside the track."""
    for gesture, start, end in labels:
        if not start < end:
            raise InputError(f"the label {gesture!r} at {start:g} s must end after it starts")
        if start > track.t[-1] or end < track.t[0]:
            span = f"{track.t[0]:g} to {track.t[-1]:g} s"
            raise InputError(f"the label {gesture!r} at {start:g} lies outside the track's {span}; is it in seconds?")
