"""Labels say which gesture was drawn when: CSV with the columns gesture,start,end."""

import math
from typing import NamedTuple

from spotting.errors import InputError
from spotting.tables import number, read_table
from spotting.vocabulary import clean_name

IGNORE = "ignore"  # labels a stretch in which detections count neither way


class Label(NamedTuple):
    gesture: str
    start: float
    end: float


def parse_labels(data: bytes) -> list[Label]:
    labels = []
    for line, row in read_table(data, required=Label._fields):
        start, end = number(row, "start", line), number(row, "end", line)
        if not row["gesture"] or math.isnan(start + end) or start >= end:
            raise InputError(f"line {line}: a label needs a gesture, a start and a later end")
        labels.append(Label(clean_name(row["gesture"]), start, end))
    return sorted(labels, key=lambda label: label.start)
