"""What the files in `tests/kept` hold."""

import sqlite3
from contextlib import closing
from dataclasses import replace

import numpy as np

from spotting import Sample, Track
from spotting.design import Design, Gesture, Setup, Take
from tests.support.needs import ROOT

KEPT = ROOT / "tests/kept"
EXPORTED_BY = {1: 5, 2: 6, 3: 7, 4: 11, 5: 13}  # the database version that went with each export version
VERSIONS = range(1, 1 + len(list((ROOT / "migrations/versions").glob("*.py"))))


def restore(version, folder):
    folder.mkdir(exist_ok=True)
    with closing(sqlite3.connect(folder / "handspot.sqlite")) as connection:
        connection.executescript((KEPT / f"database-{version}.sql").read_text(encoding="utf-8"))


def line(dx, dy):
    rows = [
        [n / 8, 0.25 + dx * min(n, 4) / 16, 0.25 + dy * max(n - 4, 0) / 16, 0.125, 1] for n in range(9 if dy else 5)
    ]
    return Track.of(Sample(*row) for row in rows)


def with_landmarks(track):
    return replace(track, landmarks=np.tile(np.arange(63, dtype=np.float32).reshape(21, 3) / 8, (len(track), 1, 1)))


def stored_by(version):
    right, corner = Gesture("right", [Take("1", line(1, 0))]), [Take("1", line(1, 1)), Take("2", line(2, 1))]
    if version < 3:
        return Design([right, Gesture("左 corner", corner)])
    corner[1] = replace(corner[1], enabled=False, mirrored=True, trim=(0, 0.75))
    actions = [{"kind": "mqtt", "topic": "lamp"}] * (version >= 4)
    hands = [Gesture("hand", [Take("1", with_landmarks(line(1, 0)))], kind="pose")] * (version >= 6)
    both = Track.of(s._replace(hand=n, side=side) for s in line(1, 0) for n, side in [(1, "left"), (2, "right")])
    hands += [Gesture("left only", [Take("1", both)], side="left")] * (version >= 11)
    program = {"kind": "program", "arguments": ["Lamp.sh", "a b"], "after": ["right"], "within": 2}
    hands += [Gesture("runs", [Take("1", line(1, 0))], actions=[program])] * (version >= 13)
    return Design(
        [
            replace(right, sensitivity=-0.25, actions=actions, command="next" if version >= 7 else None),
            Gesture("左 corner", corner),
            *hands,
        ],
        {("right", "左 corner"): True},
        [Take("1", line(-1, 1))],
        Setup(method="cdpps", sensitivity=0.5),
    )
