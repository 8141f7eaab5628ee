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

    def turn(self, share: float) -> float | None:
        """Its new value, unless it is at its end already."""
        before, self.value = self.value, min(max(self.value + share, 0), 1)
        return None if self.value == before else round(float(self.value), 3)


def holds_of(data: UserData, key: str, legend: Legend) -> dict[str, set[Hold]]:
    """What each pose's bindings want of it."""
    holds: dict[str, set[Hold]] = {}
    for binding in data.bindings(key):
        if binding.fires and binding.gesture.name in legend.poses and (hold := action_of(binding).hold):
            holds.setdefault(binding.gesture.name, set()).add(hold)
    return holds


class Holding:
    def __init__(self, found: Detection, t: float, landmarks: Singles, holds: set[Hold]) -> None:
        self.found = found
        self.holds = holds
        self.is_dial = any(hold.dial for hold in holds)
        self.is_over = False
        self._grip = Grip(t, landmarks)
        self._due = {hold: t + (0 if hold.dial else max(hold.every_s, FIRST_REPEAT_S)) for hold in holds}
        self._told = self._dial_shares()

    def follow(self, sample: Sample, is_frozen: bool) -> Iterator[tuple[Hold, float]]:
        """The holds that are due; each with the share of its range by which it has moved, if it is a dial."""
        self.is_over = not self._grip.follow(sample.t, sample.landmarks)
        if is_frozen or self._grip.seen_at != sample.t:
            return
        shares = self._dial_shares()
        for hold in [hold for hold in self.holds if sample.t >= self._due[hold]]:
            if hold.dial and abs(moved := shares[hold.dial] - self._told[hold.dial]) >= DIAL_STEP:
                self._told[hold.dial] = shares[hold.dial]
                self._due[hold] = sample.t + DIAL_EVERY_S
                yield hold, moved
            elif not hold.dial and abs(self._grip.turned) < TURNED_AWAY:
                self._due[hold] = max(self._due[hold] + hold.every_s, sample.t + hold.every_s / 2)
                yield hold, 0

    def _dial_shares(self) -> dict[str, float]:
        moved = self._grip.moved / FULL_MOVE
        return {"turning": self._grip.turned / FULL_TURN, "across": moved.real, "up": -moved.imag}
