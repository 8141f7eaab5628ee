"""Repeats actions, and moves dials, while the pose that fired them is held."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from spotting.arrays import Singles
from spotting.motion.grip import Grip
from spotting.spotters.base import Detection
from spotting.spotters.snapshot import Legend
from spotting.track import Sample
from webapp.actions.action import Hold
from webapp.storage.rows import action_of
from webapp.storage.user_data import UserData

FIRST_REPEAT_S = 0.5  # at the earliest, so that a pose that is shown briefly fires once
TURNED_AWAY = math.radians(50)  # from which a pose no longer repeats, since a thumb that is down is another
FULL_TURN, FULL_MOVE = math.radians(120), 4.0  # that take a dial from 0 to 1; the move is in palm lengths
DIAL_STEP, DIAL_EVERY_S = 0.02, 0.06


@dataclass
class Knob:
    """A dial stays where it is let go, and moves on from there."""

    value: float = 0.5
    told: float = 0.5


def holds_of(data: UserData, key: str, legend: Legend) -> dict[str, set[Hold]]:
    """What each pose's bindings want of it."""
    holds: dict[str, set[Hold]] = {}
    for binding in data.bindings(key):
        if binding.fires and binding.gesture.name in legend.poses and (hold := action_of(binding).hold):
            holds.setdefault(binding.gesture.name, set()).add(hold)
    return holds


class Holding:
    def __init__(self, found: Detection, sample: Sample, landmarks: Singles, knobs: dict[Hold, Knob | None]) -> None:
        """A hold without a knob repeats."""
        self.found, self.is_dial, self.is_over = found, any(knobs.values()), False
        self._grip, self._hand, self._knobs = Grip(sample.t, landmarks), sample.hand, knobs
        self._due = {hold: sample.t + (0 if hold.dial else max(hold.every_s, FIRST_REPEAT_S)) for hold in knobs}
        self._shares = self._dial_shares()

    def follow(self, sample: Sample) -> Iterator[tuple[Hold, float | None]]:
        """The holds that are due, with a dial's new value."""
        self.is_over = not self._grip.follow(sample.t, sample.landmarks if sample.hand == self._hand else None)
        before, self._shares = self._shares, self._dial_shares()
        for hold, knob in self._knobs.items():
            is_due = sample.t >= self._due[hold]
            if knob and hold.dial:
                knob.value = min(max(knob.value + self._shares[hold.dial] - before[hold.dial], 0), 1)
                has_moved = abs(knob.value - knob.told) >= DIAL_STEP or (
                    knob.value in (0, 1) and knob.value != knob.told
                )
                if is_due and has_moved:
                    knob.told, self._due[hold] = knob.value, sample.t + DIAL_EVERY_S
                    yield hold, round(float(knob.value), 3)
            elif is_due and self._grip.seen_at == sample.t and abs(self._grip.turned) < TURNED_AWAY:
                self._due[hold] = max(self._due[hold] + hold.every_s, sample.t + hold.every_s / 2)
                yield hold, None

    def _dial_shares(self) -> dict[str, float]:
        moved = self._grip.moved / FULL_MOVE
        return {"turning": self._grip.turned / FULL_TURN, "across": moved.real, "up": -moved.imag}
