"""What a page is told about its stream. The pages' types are generated from these."""

from collections.abc import Sequence
from typing import NotRequired

from typing_extensions import TypedDict

from spotting.motion.segments import Segment
from spotting.spotters.base import Detection
from spotting.spotters.snapshot import Candidate, Match
from webapp.wire import Row


class Cells(TypedDict):
    """One model's part of a `Column`."""

    t: float
    x: float
    y: float
    cost: list[float | None]
    back: list[int]  # empty if the method gives its matches


class Leader(TypedDict):
    """What is new in the table of the model that best explains the motion under way."""

    gesture: str
    fresh: bool  # whether the leader has changed, so that the columns and matches include its past
    columns: list[Cells]
    matches: list[Match]


class Fired(TypedDict):
    """The model by which a gesture has been reported."""

    gesture: str
    choice: int  # its number among the gesture's models
    label: str


class View(TypedDict):
    """What one spotter made of one frame. It has either the leader's table, or the tables that were asked for."""

    t: float
    hand: int | None  # the hand that the tables and traces belong to
    detections: list[Detection]
    fired: list[Fired]  # for the detections of the hand that is shown
    nearness: list[tuple[str, float]]  # how near the nearest gestures are to firing, from 0 to 1
    waiting: list[Candidate]
    dropped: list[Candidate]
    near_miss: str
    leader: NotRequired[Leader]
    tables: list[list[Cells]]
    matches: list[Match | None]  # for each table
    traces: list[float | None]
    threshold: float


class Heading(TypedDict):
    """The heading of one table."""

    gesture: str
    choices: list[str]
    points: list[tuple[float, float]]
    supergestures: Sequence[str]


class ShownLegend(TypedDict):
    shades: tuple[float, float]
    trace: str
    trace_range: tuple[float, float]
    fires_above: bool
    rows: str
    cost: str
    blank: str
    guide: list[float] | None  # the left, top, right and bottom of where to draw
    tables: list[Heading]
    traced: list[str]  # the gestures of a view's traces, unless there is only the best one's
    unused: Sequence[str]


class Past(TypedDict):
    legend: ShownLegend
    views: list[View]


class Result(TypedDict):
    """What one frame led to."""

    sample: Row  # of the hand whose tables are shown, if that is seen
    others: list[Row]  # of any other hands
    lanes: list[View]
    mask: NotRequired[str]  # the pixels that are taken for the hand, as a PNG in base64
    detail: NotRequired[bool]  # whether the next frame should have all the camera's lines
    advice: NotRequired[str]
    take: NotRequired[list[Row]]
    hold: NotRequired[list[Row] | None]  # with a take: what it would be as a pose
    motion: NotRequired[list[Row] | None]  # with a take: what it would be as any other kind
    motions: NotRequired[list[Segment]]  # the motions that have just ended, spotted or not
    may_fire: NotRequired[bool]  # whether the detections may fire actions
    behind: NotRequired[list[int]]  # the hands, of the frame or its detections, that are far behind someone else's
    woken: NotRequired[list[int]]  # the hands whose person has made a wake gesture that still holds
