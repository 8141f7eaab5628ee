"""A spotter with a page watching it. Its views hold only what is new on that page's screen."""

import heapq
from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Annotated, TypeVar

import numpy as np
from pydantic import Field

from spotting.errors import InputError
from spotting.spotters.base import Detection
from spotting.spotters.registry import MethodName, make_spotter
from spotting.spotters.snapshot import Column, Model, Snapshot
from spotting.track import Sample, Track, by_frame
from spotting.vocabulary import Vocabulary, share_of
from webapp.live.views import Cells, Fired, Heading, Leader, ShownLegend, View
from webapp.wire import Fields, Hand, Message

MAX_TABLES = 12
HISTORY = 400  # frames kept, so that a table that comes on screen arrives with its past
HISTORY_CELLS = 4_000_000  # fewer are kept of a very large vocabulary
HISTORY_LOAD = 0.25
LEADER_COLUMNS = 320  # enough for the seconds that the page shows
MAX_CELLS = 2_000_000  # in one answer
PAST_CELLS = 300_000  # in the past that comes with a table
WARM_UP_S = 12.0

Item = TypeVar("Item")

Tables = Annotated[list[tuple[str, Annotated[int, Field(ge=0)]]], Field(max_length=MAX_TABLES)]


class LaneChoice(Message):
    method: MethodName = "shape"
    settings: Fields = Field(default_factory=dict)
    tables: Tables | None = Field(
        default=None, description="Each gesture to show, and which of its models. Without it, the leader is shown."
    )
    hand: Hand | None = Field(default=None, description="Whose tables to show. Without it, the busiest hand's are.")


class Lane:
    def __init__(self, vocabulary: Vocabulary, choice: LaneChoice) -> None:
        self.choice = choice
        self.spotter = make_spotter(vocabulary, choice.method, choice.settings)
        self.spotter.pin(choice.hand)
        self._models = self.spotter.legend.models
        self._by_gesture: dict[str, list[int]] = {}
        for index, model in enumerate(self._models):
            self._by_gesture.setdefault(model.gesture, []).append(index)
        cells = self._models[-1].rows.stop if self._models else 1
        self._history: deque[tuple[float, Snapshot, list[Detection]]] = deque()
        self._reach = min(HISTORY, HISTORY_CELLS // cells + 1)  # in frames
        self._cells = 0  # in the history
        # Its memory, as a share of that of the largest vocabulary's.
        self.load = min(share_of(vocabulary) + HISTORY_LOAD * min(HISTORY * cells / HISTORY_CELLS, 1), 1)
        self._leader: int | None = None

    def watch(self, tables: Tables | None, hand: float | None) -> None:
        if hand != self.choice.hand:
            self.spotter.pin(hand)
        self.choice = self.choice.model_copy(update={"tables": tables, "hand": hand})

    def update(self, frame: Sequence[Sample]) -> View:
        self._note(frame[0].t, self.spotter.update(frame))
        return self._view(*self._history[-1])

    def flush(self) -> View:
        t = self._history[-1][0] if self._history else 0
        detections = self.spotter.flush()
        self._history.clear()
        self._cells = 0
        return self._view(t, replace(self.spotter.snapshot(), columns=[]), detections)

    def catch_up(self, frames: Sequence[Sequence[Sample]]) -> None:
        """Take in as much of the past as the history holds."""
        for frame in frames[-self._reach :]:
            self._note(frame[0].t, self.spotter.update(frame))

    def replay(self, track: Track, since: float) -> list[View]:
        for frame in by_frame(track[track.t < since]):
            self.spotter.update(frame)
        return within_limit(map(self.update, by_frame(track.between(since, np.inf))), cells_in, MAX_CELLS)

    def past(self) -> list[View]:
        views = deque[View]()
        cells = 0
        for moment in reversed(self._history) if self.choice.tables is not None else []:
            if cells < PAST_CELLS:
                views.appendleft(self._view(*moment))
                cells += cells_in(views[0])
        return list(views)

    def legend(self) -> ShownLegend:
        legend = self.spotter.legend
        places = np.vstack([model.points for model in self._models]) if self._models and legend.anchored else None
        tables: list[Heading] = [
            {
                "gesture": model.gesture,
                "choices": [self._models[other].label for other in self._by_gesture[model.gesture]],
                "points": model.points.round(3).tolist(),
                "supergestures": (legend.supergestures or {}).get(model.gesture, []),
            }
            for model in map(self._models.__getitem__, self._watched())
        ]
        return {
            "shades": legend.shades,
            "trace": legend.trace,
            "trace_range": legend.trace_range,
            "fires_above": legend.fires_above,
            "rows": legend.rows,
            "cost": legend.cost,
            "blank": legend.blank,
            "guide": None if places is None else [*places.min(axis=0), *places.max(axis=0)],
            "tables": tables,
            "traced": list(self._by_gesture) if len(self._by_gesture) <= MAX_TABLES else [],
            "unused": legend.unused,
        }

    def _note(self, t: float, detections: list[Detection]) -> None:
        self._history.append((t, snapshot := self.spotter.snapshot(), detections))
        self._cells += sum(len(column.cost) for column in snapshot.columns)
        # A quick hand makes many columns a sample.
        while len(self._history) > (self._reach if self._cells <= 2 * HISTORY_CELLS else 1):
            self._cells -= sum(len(column.cost) for column in self._history.popleft()[1].columns)

    def _watched(self) -> list[int]:
        known = [(self._by_gesture.get(gesture), nth) for gesture, nth in self.choice.tables or []]
        return [models[min(nth, len(models) - 1)] for models, nth in known if models]

    def _view(self, t: float, snapshot: Snapshot, detections: list[Detection]) -> View:
        watched = self._watched()
        models = [self._models[number] for number in watched]
        view: View = {
            "t": t,
            "hand": snapshot.hand,
            "detections": detections,
            "fired": [self._fired(snapshot.fired[one.gesture]) for one in detections if one.gesture in snapshot.fired],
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
            view["traces"] = self._overview(snapshot.traces)
            if leader := self._leader_table(snapshot, bool(detections)):
                view["leader"] = leader
        return view

    def _fired(self, number: int) -> Fired:
        model = self._models[number]
        return {"gesture": model.gesture, "choice": self._by_gesture[model.gesture].index(number), "label": model.label}

    def _nearness(self, snapshot: Snapshot) -> list[tuple[str, float]]:
        """By how much of a gesture has been made, or by how near its trace is to the threshold."""
        legend = self.spotter.legend
        far = legend.trace_range[0 if legend.fires_above else 1]
        shares = {
            g: (1 - min(max((value - snapshot.threshold) / far, 0), 1)) ** 2 for g, value in snapshot.traces.items()
        }
        nearness = {g: max(shares.get(g, 0), snapshot.progress.get(g, 0)) for g in [*shares, *snapshot.progress]}
        nearest = heapq.nlargest(MAX_TABLES, nearness.items(), key=lambda item: item[1])
        return [(gesture, round(share, 2)) for gesture, share in nearest if share]

    def _overview(self, traces: Mapping[str, float]) -> list[float | None]:
        """Each gesture's trace; of many gestures, only the best."""
        if len(self._by_gesture) <= MAX_TABLES:
            return list(map(traces.get, self._by_gesture))
        return [(max if self.spotter.legend.fires_above else min)(traces.values(), default=None)]

    def _leader_table(self, snapshot: Snapshot, has_fired: bool) -> Leader | None:
        """Among one gesture's models it changes only for a detection, so that the table holds still."""
        if not self._models:
            return None
        leader = next(model for model in (snapshot.leader, self._leader, 0) if model is not None)
        model = self._models[leader]
        if self._leader is not None and not has_fired and self._models[self._leader].gesture == model.gesture:
            leader = self._leader
            model = self._models[self._leader]
        fresh = leader != self._leader
        self._leader = leader
        snapshots = [old for _, old, _ in self._history] if fresh else [snapshot]
        columns = [column for old in snapshots for column in old.columns if column.cells(model)][-LEADER_COLUMNS:]
        matches = [old.matches[leader] for old in snapshots if leader in old.matches]
        if not (fresh or columns or matches):
            return None
        return {"gesture": model.gesture, "fresh": fresh, "columns": cells_of(columns, model), "matches": matches}


def warm_up(recent: Sequence[list[Sample]]) -> list[list[Sample]]:
    """The past that a new spotter is given, so that it knows of a gesture that is under way or still held."""
    return [frame for frame in recent if frame[0].t > recent[-1][0].t - WARM_UP_S]


def first_free_number(recent: Iterable[list[Sample]]) -> int:
    """For a new tracker, so that its hands aren't taken for the last one's."""
    return 1 + int(max((sample.hand for frame in recent for sample in frame), default=0))


def cells_in(view: View) -> int:
    return sum(len(column["cost"]) for table in view["tables"] for column in table)


def within_limit(items: Iterable[Item], cells: Callable[[Item], int], most: int) -> list[Item]:
    kept = []
    total = 0
    for item in items:
        if (total := total + cells(item)) > most:
            raise InputError(f"these tables have more than the limit of {most} cells; show fewer of them")
        kept.append(item)
    return kept


def cells_of(columns: Sequence[Column], model: Model) -> list[Cells]:
    return [_cells(column, rows) for column in columns if (rows := column.cells(model))]


def _cells(column: Column, rows: slice) -> Cells:
    cost = column.cost[rows].astype(float).round(3).tolist()
    return {
        "t": column.t,
        "x": column.x,
        "y": column.y,
        "cost": [None if value == np.inf else value for value in cost],
        "back": [] if column.back is None else column.back[rows].tolist(),
    }
