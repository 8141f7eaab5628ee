"""Labels say which gesture was drawn when: CSV with the columns gesture,start,end."""

import csv
import io
import math
import re
from collections.abc import Iterable
from typing import NamedTuple

from spotting.errors import InputError
from spotting.tables import number, read_table
from spotting.track import Track
from spotting.vocabulary import clean_name

GUARD = re.compile(r"^'(?=['=+\-@])")  # keeps a spreadsheet from taking a name for a formula
MAX_LABELS = 50_000
IGNORE = "ignore"  # labels a stretch in which detections count neither way


class Label(NamedTuple):
    gesture: str
    start: float
    end: float


def parse_labels(data: bytes) -> list[Label]:
    labels: list[Label] = []
    for line, row in read_table(data, required=Label._fields):
        start, end = number(row, "start", line), number(row, "end", line)
        if not row["gesture"] or math.isnan(start + end) or start >= end:
            raise InputError(f"line {line}: a label needs a gesture, a start and a later end")
        if len(labels) == MAX_LABELS:
            raise InputError(f"it has more than the limit of {MAX_LABELS} labels")
        labels.append(Label(clean_name(GUARD.sub("", row["gesture"])), start, end))
    return sorted(labels, key=lambda label: label.start)


def format_labels(labels: Iterable[Label]) -> str:
    text = io.StringIO()
    guarded = (label._replace(gesture=re.sub(r"^(?=['=+\-@])", "'", label.gesture)) for label in labels)
    csv.writer(text, lineterminator="\n").writerows([Label._fields, *guarded])
    return text.getvalue()


def check_labels(labels: Iterable[Label], track: Track) -> None:
    for gesture, start, end in labels:
        if start >= end:
            raise InputError(f"the label {gesture!r} at {start:g} s must end after it starts")
        if start > track.t[-1] or end < track.t[0]:
            span = f"{track.t[0]:g} to {track.t[-1]:g} s"
            raise InputError(f"the label {gesture!r} at {start:g} lies outside the track's {span}; is it in seconds?")
