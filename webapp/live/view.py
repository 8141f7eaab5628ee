"""Turns a spotter's snapshots into messages that hold only what is new on the page's screen."""

from collections import deque
from dataclasses import asdict
from typing import Any

import numpy as np

from spotting.spotter import Column, Legend, Snapshot

HISTORY = 120  # columns kept, so that a new leader's table arrives with its past
HISTORY_CELLS = 2_000_000  # fewer columns are kept of a very large vocabulary


class LeaderView:
    """The table of whichever model leads."""

    def __init__(self, legend: Legend) -> None:
        self._models = legend.models
        cells = legend.models[-1].rows.stop if legend.models else 1
        self._history: deque[Column] = deque(maxlen=min(HISTORY, HISTORY_CELLS // cells + 1))
        self._shown: int | None = None

    def message(self, snapshot: Snapshot) -> dict[str, Any]:
        self._history.extend(snapshot.columns)
        leader = next(model for model in (snapshot.leader, self._shown, 0) if model is not None)
        fresh, self._shown = leader != self._shown, leader
        tables = []
        if self._models and (fresh or snapshot.columns):
            model = self._models[leader]
            columns = [column_message(c, model.rows) for c in (self._history if fresh else snapshot.columns)]
            tables.append({"gesture": model.gesture, "fresh": fresh, "columns": columns})
        return {
            "tables": tables,
            "progress": [[gesture, round(share, 2)] for gesture, share in snapshot.progress.items()],
            "waiting": [asdict(candidate) for candidate in snapshot.waiting],
            "near_miss": snapshot.near_miss,
        }


def column_message(column: Column, rows: slice) -> dict[str, Any]:
    cost = column.cost[rows].astype(float).round(3).tolist()
    return {
        "t": column.t,
        "x": column.x,
        "y": column.y,
        "cost": [None if value == np.inf else value for value in cost],
        "back": column.back[rows].tolist(),
    }
