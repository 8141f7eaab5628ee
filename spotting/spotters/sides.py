"""A spotter for a hand of each side. Two gestures that differ only in their hand must not compete."""

import copy
from collections.abc import Callable
from dataclasses import replace

from spotting.spotters.base import Detection, HandSpotter
from spotting.spotters.snapshot import BLANK, Legend, Model, Snapshot
from spotting.track import SIDES, Sample, Side
from spotting.vocabulary import Vocabulary


class Idle:
    """The spotter for a side that may make none of the gestures. It never reports anything."""

    def __init__(self, whole: Legend) -> None:
        self.legend = replace(whole, models=[])

    def update(self, sample: Sample) -> list[Detection]:
        return []

    def flush(self) -> list[Detection]:
        return []

    def snapshot(self) -> Snapshot:
        return BLANK


class Prototypes:
    """One spotter for each side, which follows no hand itself but is copied for each hand that needs one.

    A hand whose side isn't known may make any gesture, so it gets the spotter of the whole vocabulary.
    """

    def __init__(self, vocabulary: Vocabulary, make: Callable[[Vocabulary], HandSpotter]) -> None:
        whole = make(vocabulary)
        self.legend = whole.legend
        self.has_sides = bool(vocabulary.sides.keys() & vocabulary.gestures.keys())  # whether any gesture has a side
        self._spotters = dict.fromkeys(SIDES, whole)
        # For each side that has a spotter of its own, the indices of its models in the whole legend.
        self._whole_indices: dict[Side | None, list[int | None]] = {}
        for side in filter(None, SIDES):
            allowed = [name for name in vocabulary.gestures if vocabulary.sides.get(name, side) == side]
            own = vocabulary.only(allowed)
            if len(own.gestures) < len(vocabulary.gestures):
                self._spotters[side] = make(own) if own.gestures else Idle(whole.legend)
                self._whole_indices[side] = _indices_in_whole(self._spotters[side].legend, self.legend)

    def copy(self, side: Side | None) -> HandSpotter:
        """Return a new spotter for a hand of this side. All copies share the objects that are `Shared`."""
        return copy.deepcopy(self._spotters[side])

    def in_whole_legend(self, snapshot: Snapshot, side: Side | None) -> Snapshot:
        """Return a snapshot of this side's spotter, with its tables where the whole vocabulary's legend has them."""
        if side not in self._whole_indices:
            return snapshot
        whole_indices = self._whole_indices[side]
        models = self._spotters[side].legend.models

        columns = []
        for column in snapshot.columns:
            for model, whole_index in zip(models, whole_indices, strict=True):
                if whole_index is None:
                    continue
                cells = column.cells(model)
                if cells is None:
                    continue
                back = None if column.back is None else column.back[cells]
                first_row = self.legend.models[whole_index].rows.start
                columns.append(replace(column, cost=column.cost[cells], back=back, first=first_row))

        matches = {}
        for index, match in snapshot.matches.items():
            whole_index = whole_indices[index]
            if whole_index is not None:
                matches[whole_index] = match

        fired = {}
        for gesture, index in snapshot.fired.items():
            whole_index = whole_indices[index]
            if whole_index is not None:
                fired[gesture] = whole_index

        leader = None if snapshot.leader is None else whole_indices[snapshot.leader]
        return replace(snapshot, columns=columns, leader=leader, matches=matches, fired=fired)


def _indices_in_whole(part: Legend, whole: Legend) -> list[int | None]:
    """Return, for each model of `part`, the index of the same model in `whole`, or None if it isn't there."""
    unclaimed: dict[tuple[str, str, int], list[int]] = {}
    for index, model in enumerate(whole.models):
        unclaimed.setdefault(_identity(model), []).append(index)
    indices = []
    for model in part.models:
        alike = unclaimed.get(_identity(model))
        indices.append(alike.pop(0) if alike else None)
    return indices


def _identity(model: Model) -> tuple[str, str, int]:
    """Return the key by which a model is recognised in another legend."""
    return model.gesture, model.label, len(model.points)
