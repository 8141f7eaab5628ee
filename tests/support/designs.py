"""A vocabulary with one of everything, and ways to compare and to zip."""

import io
import zipfile
from dataclasses import replace

from spotting.design import Design, Gesture, Setup, Take
from spotting.formats.archive import write_archive
from spotting.track import Track, rounded
from spotting.tracking import Tracking
from tests.support.hands import GRAB, performed
from tests.support.motion import GRAFFITI, HEART, ZIGZAG, take
from webapp.actions import parse_action

NAMES = ["<b>", "../x", "CON", "=1+1", "ü", "左", "a", "A", ".hidden", "vocabulary.json"]
DESIGN = Design(
    [
        *(Gesture(name, [Take(name, take(GRAFFITI[str(n)]))], sensitivity=n / 10) for n, name in enumerate(NAMES)),
        Gesture("edited", [Take("x", take(ZIGZAG), mirrored=True, trim=(0.1, 2)), Take("X", take(HEART), False)]),
        Gesture("empty", []),
        Gesture("hand", [Take("1", Track.of(map(rounded, performed(GRAB))))], kind="pose", command="blank"),
    ],
    {("a", "A"): True, ("左", "ü"): False},
    [Take("1", take(HEART))],
    Setup(method="cdpps", sensitivity=0.2, tracking=Tracking(tracker="glove", colours=["#aa0000"])),
)
EXPORT = write_archive(DESIGN)


def landmarks(track):
    return None if track.landmarks is None else track.landmarks.tobytes()


def plain(design):
    """Comparable, with tracks as bytes."""

    def takes(some):
        return [
            replace(one, track=(one.track.rows.tobytes(), landmarks(one.track), [s.side for s in one.track]), id=None)
            for one in some
        ]

    gestures = [
        replace(g, takes=takes(g.takes), actions=list(map(parse_action, g.actions)), id=None) for g in design.gestures
    ]
    return replace(design, gestures=gestures, negatives=takes(design.negatives))


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as file:
        for name, content in files.items():
            file.writestr(name, content)
    return io.BytesIO(buffer.getvalue())
