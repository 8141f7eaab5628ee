"""Runs a spotter for a page, and turns its state into what that page draws.

A table is the grid of costs with which a spotter matches the input against one model of a gesture, and it grows by
columns. A trace is a gesture's score over time, which fires at a threshold. The leader is the model that best explains
the motion under way.
"""

import heapq
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Annotated, NamedTuple, TypeVar

import numpy as np
from pydantic import Field

from spotting.errors import InputError
from spotting.spotters.base import Detection
from spotting.spotters.registry import MethodName, make_spotter
from spotting.spotters.snapshot import Column, Model, Snapshot
from spotting.track import Sample, Track, by_frame
from spotting.vocabulary import Vocabulary, share_of_limits
from webapp.live.views import Cells, Fired, Heading, Leader, ShownLegend, View
from webapp.wire import Fields, Hand, Message

MAX_TABLES = 12
HISTORY = 400  # frames kept, so that a table that comes on screen arrives with its past
HISTORY_CELLS = 4_000_000  # limits the frames that are kept of a very large vocabulary
HISTORY_LOAD = 0.25  # what a full history adds to a lane's load
LEADER_COLUMNS = 320  # enough for the seconds that the page shows
MAX_CELLS = 2_000_000  # in one answer
PAST_CELLS = 300_000  # in the past that comes with a table
WARM_UP_S = 12.0  # how much of the past a new spotter is given

Item = TypeVar("Item")

Tables = Annotated[list[tuple[str, Annotated[int, Field(ge=0)]]], Field(max_length=MAX_TABLES)]


class LaneChoice(Message):
    method: MethodName = "shape"
    settings: Fields = Field(default_factory=dict)
    tables: Tables | None = Field(
        default=None, description="Each gesture to show, and which of its models. Without it, the leader is shown."
    )
    hand: Hand | None = Field(default=None, description="Whose tables to show. Without it, the busiest hand's are.")


class Moment(NamedTuple):
    """What the spotter made of one frame."""

    t: float
    snapshot: Snapshot
    detections: list[Detection]


class Lane:
    """One spotter with a page watching it. Its views hold only what is new on that page's screen."""

    def __init__(self, vocabulary: Vocabulary, choice: LaneChoice) -> None:
        self.choice = choice
        self.spotter = make_spotter(vocabulary, choice.method, choice.settings)
        self.spotter.pin(choice.hand)
        self._models = self.spotter.legend.models
        self._by_gesture: dict[str, list[int]] = {}  # the indices of each gesture's models
        for index, model in enumerate(self._models):
            self._by_gesture.setdefault(model.gesture, []).append(index)
        cells_per_column = self._models[-1].rows.stop if self._models else 1
        self._history: deque[Moment] = deque()
        self._history_frames = min(HISTORY, HISTORY_CELLS // cells_per_column + 1)
        self._cells = 0  # in the history
        history_share = min(HISTORY * cells_per_column / HISTORY_CELLS, 1)
        # The memory that the lane takes, as a share of what one for the largest vocabulary would.
        self.load = min(share_of_limits(vocabulary) + HISTORY_LOAD * history_share, 1)
        self._leader: int | None = None  # the index of the model whose table was last shown as the leader's

    def watch(self, tables: Tables | None, hand: float | None) -> None:
        """Choose the tables to show (None for the leader's), and whose they are (None for the busiest hand's)."""
        if hand != self.choice.hand:
            self.spotter.pin(hand)
        self.choice = self.choice.model_copy(update={"tables": tables, "hand": hand})

    def update(self, frame: Sequence[Sample]) -> View:
        """Give the spotter one frame, and return what the page is to draw of it."""
        self._remember(frame[0].t, self.spotter.update(frame))
        return self._view(*self._history[-1])

    def flush(self) -> View:
        """End the stream, and return a view with the detections that were still undecided."""
        t = self._history[-1].t if self._history else 0
        detections = self.spotter.flush()
        self._history.clear()
        self._cells = 0
        return self._view(t, replace(self.spotter.snapshot(), columns=[]), detections)

    def catch_up(self, frames: Sequence[Sequence[Sample]]) -> None:
        """Give the spotter the latest of these past frames, as many as the history holds."""
        for frame in frames[-self._history_frames :]:
            self._remember(frame[0].t, self.spotter.update(frame))

    def replay(self, track: Track, since: float) -> list[View]:
        """Play a whole track to the spotter, and return the views of its frames from the time `since` on."""
        for frame in by_frame(track[track.t < since]):
            self.spotter.update(frame)
        views = map(self.update, by_frame(track.between(since, np.inf)))
        return collect_within_limit(views, cells_in, MAX_CELLS)

    def past(self) -> list[View]:
        """Return the latest views from the history, up to about PAST_CELLS, to fill the chosen tables with."""
        if self.choice.tables is None:
            return []
        views = deque[View]()
        cells = 0
        for moment in reversed(self._history):
            if cells < PAST_CELLS:
                view = self._view(*moment)
                views.appendleft(view)
                cells += cells_in(view)
        return list(views)

    def legend(self) -> ShownLegend:
        """Return what the page needs in order to label and scale this lane's views."""
        legend = self.spotter.legend
        guide = None
        if self._models and legend.anchored:
            points = np.vstack([model.points for model in self._models])
            guide = [*points.min(axis=0), *points.max(axis=0)]
        watched = [self._models[index] for index in self._watched_models()]
        tables: list[Heading] = [
            {
                "gesture": model.gesture,
                "choices": [self._models[other].label for other in self._by_gesture[model.gesture]],
                "points": model.points.round(3).tolist(),
                "supergestures": (legend.supergestures or {}).get(model.gesture, []),
            }
            for model in watched
        ]
        return {
            "shades": legend.shades,
            "trace": legend.trace,
            "trace_range": legend.trace_range,
            "fires_above": legend.fires_above,
            "rows": legend.rows,
            "cost": legend.cost,
            "blank": legend.blank,
            "guide": guide,
            "tables": tables,
            "traced": list(self._by_gesture) if len(self._by_gesture) <= MAX_TABLES else [],
            "unused": legend.unused,
        }

    def _remember(self, t: float, detections: list[Detection]) -> None:
        """Add the spotter's state to the history, and drop the oldest moments beyond its limits."""
        snapshot = self.spotter.snapshot()
        self._history.append(Moment(t, snapshot, detections))
        self._cells += _cells_in_snapshot(snapshot)
        while self._is_history_too_long():
            oldest = self._history.popleft()
            self._cells -= _cells_in_snapshot(oldest.snapshot)

    def _is_history_too_long(self) -> bool:
        if self._cells > 2 * HISTORY_CELLS:  # a quick hand makes many columns a sample, so frames alone are no bound
            return len(self._history) > 1
        return len(self._history) > self._history_frames

    def _watched_models(self) -> list[int]:
        """Return the indices of the models whose tables the page has asked for."""
        watched = []
        for gesture, nth in self.choice.tables or []:
            if indices := self._by_gesture.get(gesture):
                watched.append(indices[min(nth, len(indices) - 1)])
        return watched

    def _view(self, t: float, snapshot: Snapshot, detections: list[Detection]) -> View:
        watched = self._watched_models()
        models = [self._models[number] for number in watched]
        view: View = {
            "t": t,
            "hand": snapshot.hand,
            "detections": detections,
            "fired": [
                self._fired(snapshot.fired[found.gesture]) for found in detections if found.gesture in snapshot.fired
            ],
            "nearness": self._nearness(snapshot),
            "waiting": list(snapshot.waiting),
            "dropped": list(snapshot.dropped),
            "near_miss": snapshot.near_miss,
            "tables": [cells_of(snapshot.columns, model) for model in models],
            "matches": [snapshot.matches.get(number) for number in watched],
            "traces": [snapshot.traces.get(model.gesture) for model in models],
            "threshold": snapshot.threshold,
        }
        if self.choice.tables is None:
            view["traces"] = self._overview_traces(snapshot.traces)
            if leader := self._leader_table(snapshot, bool(detections)):
                view["leader"] = leader
        return view

    def _fired(self, number: int) -> Fired:
        model = self._models[number]
        return {"gesture": model.gesture, "choice": self._by_gesture[model.gesture].index(number), "label": model.label}

    def _nearness(self, snapshot: Snapshot) -> list[tuple[str, float]]:
        """Return the gestures that are nearest to firing, each with its nearness from 0 to 1.

        That is how much of the gesture has been made, or how near its trace is to the threshold, whichever is more.
        """
        legend = self.spotter.legend
        below, above = legend.trace_range
        far = below if legend.fires_above else above  # a hopeless trace's offset from the threshold
        by_trace = {}
        for gesture, trace in snapshot.traces.items():
            distance = min(max((trace - snapshot.threshold) / far, 0), 1)
            by_trace[gesture] = (1 - distance) ** 2
        nearness = {
            gesture: max(by_trace.get(gesture, 0), snapshot.progress.get(gesture, 0))
            for gesture in [*by_trace, *snapshot.progress]
        }
        nearest = heapq.nlargest(MAX_TABLES, nearness, key=lambda gesture: nearness[gesture])
        return [(gesture, round(nearness[gesture], 2)) for gesture in nearest if nearness[gesture]]

    def _overview_traces(self, traces: Mapping[str, float]) -> list[float | None]:
        """Return each gesture's trace, or only the best one if there are more than MAX_TABLES gestures."""
        if len(self._by_gesture) <= MAX_TABLES:
            return [traces.get(gesture) for gesture in self._by_gesture]
        if self.spotter.legend.fires_above:
            return [max(traces.values(), default=None)]
        return [min(traces.values(), default=None)]

    def _leader_table(self, snapshot: Snapshot, has_fired: bool) -> Leader | None:
        """Return what is new in the leader's table, or None if nothing is. A new leader comes with its past."""
        if not self._models:
            return None
        leader = self._choose_leader(snapshot.leader, has_fired)
        model = self._models[leader]
        fresh = leader != self._leader
        self._leader = leader
        snapshots = [moment.snapshot for moment in self._history] if fresh else [snapshot]
        columns = [column for old in snapshots for column in old.columns if column.cells(model)][-LEADER_COLUMNS:]
        matches = [old.matches[leader] for old in snapshots if leader in old.matches]
        if not (fresh or columns or matches):
            return None
        return {"gesture": model.gesture, "fresh": fresh, "columns": cells_of(columns, model), "matches": matches}

    def _choose_leader(self, best: int | None, has_fired: bool) -> int:
        """Return the index of the model to show, given the one that the spotter now finds `best`.

        Among one gesture's models the choice changes only for a detection, so that the table holds still.
        """
        shown = self._leader
        if shown is None:
            return 0 if best is None else best
        if best is None:
            return shown
        is_same_gesture = self._models[best].gesture == self._models[shown].gesture
        return shown if is_same_gesture and not has_fired else best


def warm_up_frames(recent: Sequence[list[Sample]]) -> list[list[Sample]]:
    """Return the past that a new spotter is given, so that it knows of a gesture under way or still held."""
    return [frame for frame in recent if frame[0].t > recent[-1][0].t - WARM_UP_S]


def first_free_hand_number(recent: Iterable[list[Sample]]) -> int:
    """Return where a new tracker is to start numbering, so that its hands aren't taken for the last tracker's."""
    return 1 + int(max((sample.hand for frame in recent for sample in frame), default=0))


def cells_in(view: View) -> int:
    return sum(len(column["cost"]) for table in view["tables"] for column in table)


def collect_within_limit(items: Iterable[Item], cells: Callable[[Item], int], most: int) -> list[Item]:
    """Return the items as a list, or raise InputError as soon as their cells add up to more than `most`."""
    kept = []
    total = 0
    for item in items:
        total += cells(item)
        if total > most:
            raise InputError(f"these tables have more than the limit of {most} cells; show fewer of them")
        kept.append(item)
    return kept


def cells_of(columns: Sequence[Column], model: Model) -> list[Cells]:
    """Return one model's part of each column that has any."""
    parts = []
    for column in columns:
        if rows := column.cells(model):
            parts.append(_cells(column, rows))
    return parts


def _cells_in_snapshot(snapshot: Snapshot) -> int:
    return sum(len(column.cost) for column in snapshot.columns)


def _cells(column: Column, rows: slice) -> Cells:
    cost = column.cost[rows].astype(float).round(3).tolist()
    return {
        "t": column.t,
        "x": column.x,
        "y": column.y,
        "cost": [None if value == np.inf else value for value in cost],
        "back": [] if column.back is None else column.back[rows].tolist(),
    }
