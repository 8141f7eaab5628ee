"""Labels say which gesture was drawn when: CSV with the columns gesture,start,end."""

import csv
import io
import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from spotting.errors import InputError, blaming
from spotting.formats.csv import number, read_table, read_table_bytes
from spotting.formats.tracks import Progress, read_samples, silently
from spotting.track import Track
from spotting.tracking import Tracking
from spotting.tracking.mounting import Rotation
from spotting.vocabulary import clean_name

GUARD = re.compile(r"^'(?=['=+\-@])")  # keeps a spreadsheet from taking a name for a formula
TOTAL = re.compile(r"(?i)((grand )?totals?|totale|totaal|sum|summe|suma|somme|gesamt|ergebnis|итого?|合計|总计):?")
ROUNDING_S = 0.051  # of each cell, in a spreadsheet that shows one decimal
LABELS_SUFFIX = ".labels.csv"
MAX_LABELS = 50_000
IGNORE = "ignore"  # labels a stretch in which detections count neither way


class Label(NamedTuple):
    gesture: str
    start: float
    end: float


@dataclass(frozen=True)
class Recording:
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
    """A track or video, with the labels in NAME.labels.csv beside it."""
    track = Track.of(read_samples(file, tracking, progress, mirrored, rotate))
    name = file.stem + LABELS_SUFFIX
    beside = file.with_name(name)
    if not beside.exists():
        beside = next((other for other in file.parent.iterdir() if other.name.lower() == name.lower()), beside)
    with blaming(beside):
        return Recording(str(file), track, parse_labels(read_table_bytes(beside)))


def parse_labels(data: bytes, is_ours: bool = False) -> list[Label]:
    """A file that handspot has written has no row of totals."""
    labels: list[Label] = []
    for line, row in read_table(data, required=Label._fields):
        start = number(row, "start", line)
        end = number(row, "end", line)
        if not is_ours and TOTAL.fullmatch(row["gesture"]) and _is_sum(labels, start, end):
            continue
        if not row["gesture"] or math.isnan(start + end) or start >= end:
            raise InputError(f"line {line}: a label needs a gesture, a start and a later end")
        if len(labels) == MAX_LABELS:
            raise InputError(f"it has more than the limit of {MAX_LABELS} labels")
        labels.append(Label(clean_name(GUARD.sub("", row["gesture"])), start, end))
    return sorted(labels, key=lambda label: label.start)


def _is_sum(above: Sequence[Label], start: float, end: float) -> bool:
    """Whether a row that is called a total is a spreadsheet's, and no gesture of that name."""
    if math.isnan(start + end):
        return True
    if not above:
        return False
    _, starts, ends = zip(*above, strict=True)
    adds_up = max(abs(start - sum(starts)), abs(end - sum(ends))) < ROUNDING_S * (len(above) + 1)
    return adds_up or (start <= min(starts) and end >= max(ends))


def format_labels(labels: Iterable[Label]) -> str:
    text = io.StringIO()
    guarded = (label._replace(gesture=re.sub(r"^(?=['=+\-@])", "'", label.gesture)) for label in labels)
    csv.writer(text, lineterminator="\n").writerows([Label._fields, *guarded])
    return text.getvalue()


def check_labels(labels: Iterable[Label], track: Track) -> None:
    for gesture, start, end in labels:
        if not start < end:
            raise InputError(f"the label {gesture!r} at {start:g} s must end after it starts")
        if start > track.t[-1] or end < track.t[0]:
            span = f"{track.t[0]:g} to {track.t[-1]:g} s"
            raise InputError(f"the label {gesture!r} at {start:g} lies outside the track's {span}; is it in seconds?")
