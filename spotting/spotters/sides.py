"""A spotter for a hand of each side. Two gestures that differ only in their hand must not compete."""

import copy
from collections.abc import Callable
from dataclasses import replace

from spotting.spotters.base import Detection, HandSpotter
from spotting.spotters.snapshot import BLANK, Legend, Snapshot
from spotting.track import SIDES, Sample, Side
from spotting.vocabulary import Vocabulary


class Idle:
    """For a side that may make no gesture."""

    def __init__(self, whole: Legend) -> None:
        self.legend = replace(whole, models=[])

    def update(self, sample: Sample) -> list[Detection]:
        return []

    def flush(self) -> list[Detection]:
        return []

    def snapshot(self) -> Snapshot:
        return BLANK


class Prototypes:
    """They follow no hand themselves. A hand whose side isn't known may make any gesture."""

    def __init__(self, vocabulary: Vocabulary, make: Callable[[Vocabulary], HandSpotter]) -> None:
        whole = make(vocabulary)
        self.legend = whole.legend
        self.has_sides = bool(vocabulary.sides.keys() & vocabulary.gestures.keys())
        self._spotters = dict.fromkeys(SIDES, whole)
        self._models: dict[Side | None, list[int | None]] = {}  # where each side's are in the whole legend
        for side in filter(None, SIDES):
            own = vocabulary.only([name for name in vocabulary.gestures if vocabulary.sides.get(name, side) == side])
            if len(own.gestures) < len(vocabulary.gestures):
                self._spotters[side] = make(own) if own.gestures else Idle(whole.legend)
                self._models[side] = _places(self._spotters[side].legend, self.legend)

    def copy(self, side: Side | None) -> HandSpotter:
        """It shares whatever is `Shared` with the others."""
        return copy.deepcopy(self._spotters[side])

    def in_whole_legend(self, snapshot: Snapshot, side: Side | None) -> Snapshot:
        """A snapshot of this side's spotter, with its tables where the whole vocabulary's legend has them."""
        if side not in self._models:
            return snapshot
        places = self._models[side]
        models = self._spotters[side].legend.models
        columns = [
            replace(
                column,
                cost=column.cost[cells],
                back=None if column.back is None else column.back[cells],
                first=self.legend.models[place].rows.start,
            )
            for column in snapshot.columns
            for model, place in zip(models, places, strict=True)
            if place is not None and (cells := column.cells(model))
        ]
        matches = {place: match for model, match in snapshot.matches.items() if (place := places[model]) is not None}
        leader = None if snapshot.leader is None else places[snapshot.leader]
        fired = {name: place for name, model in snapshot.fired.items() if (place := places[model]) is not None}
        return replace(snapshot, columns=columns, leader=leader, matches=matches, fired=fired)


def _places(part: Legend, whole: Legend) -> list[int | None]:
    """For each model of the part, the same one's index in the whole."""
    indices: dict[tuple[str, str, int], list[int]] = {}
    for index, model in enumerate(whole.models):
        indices.setdefault((model.gesture, model.label, len(model.points)), []).append(index)
    alike = (indices.get((model.gesture, model.label, len(model.points))) for model in part.models)
    return [same.pop(0) if same else None for same in alike]
