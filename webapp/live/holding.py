"""Follows a pose until it is let go, and says when the actions that hang on it are due."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from spotting.arrays import Singles
from spotting.motion.grip import Grip
from spotting.motion.palm import place_of
from spotting.track import Sample
from webapp.actions.event import Step
from webapp.actions.holds import Dialling, Hold, Repeating, Steering, Stepping, Turning
from webapp.live.firing import Sighting
from webapp.live.sequences import Group
from webapp.live.steering import Steerer

FIRST_REPEAT_S = 0.5  # at the earliest, so that a pose that is shown briefly fires once
TURNED_AWAY = math.radians(50)  # from which a pose no longer repeats, since a thumb that is down is another
# that take a dial from 0 to 1; in palm lengths
FULL_TURN = math.radians(120)
FULL_MOVE = 4.0
FULL_PARTING = 6.0
DIAL_STEP = 0.02
DIAL_EVERY_S = 0.06
PARTING_SMOOTH = 0.4  # the weight of each frame in the distance between two hands


class Due(NamedTuple):
    hold: Hold
    moved: float = 0  # the share of its range, if it is a dial
    step: Step | None = None


class Holding:
    def __init__(self, sighting: Sighting, t: float, landmarks: Singles) -> None:
        self.sighting = sighting
        self.group: Group = ()  # whose bindings it serves, once that is decided
        self.holds: set[Hold] = set()
        self.is_in_pose = True
        self.owes_release = False  # whether listeners have heard of the pose, and not yet of its end
        self.is_over = False  # a hand that moves the pointer may leave its pose for a moment
        self._grip = Grip(t, landmarks)
        self._t = t
        self._landmarks = landmarks  # the latest
        self._parted = 0.0  # palm lengths by which the hands have
        self._apart: float | None = None  # and by which they are, while both are seen
        self._due: dict[Hold, float] = {}
        self._told: dict[Hold, float] = {}  # where each dial was when it last sent
        self._steerers: list[Steerer] = []

    @property
    def busy_until(self) -> float:
        """What else the hand seems to make while it works a dial, drags or scrolls isn't meant."""
        times = [steerer.pointer.steered_at for steerer in self._steerers if steerer.is_busy]
        return max([*times, self._grip.seen_at if self._told else -math.inf])

    @property
    def moves_pointer(self) -> bool:
        return any(steerer.hold.does == "move" for steerer in self._steerers)

    def take_hold(self, t: float, landmarks: Singles) -> None:
        """Call it whenever the pose is spotted, which for a pointer may be again."""
        self._grip = Grip(t, landmarks)
        self.is_in_pose = self.owes_release = True

    def serve(self, group: Group, holds: set[Hold]) -> None:
        self.group = group
        self.holds = holds
        self._due = {hold: self._t + max(hold.every_s, FIRST_REPEAT_S) for hold in holds if isinstance(hold, Repeating)}
        self._told = {hold: self._share(hold.dial) for hold in holds if isinstance(hold, Turning | Stepping)}
        self._steerers = [Steerer(hold, self._t, self._landmarks) for hold in holds if isinstance(hold, Steering)]

    def follow(self, hand: Sample, partner: Sample | None, is_frozen: bool) -> Iterator[Due]:
        self._t = hand.t
        self._landmarks = self._landmarks if hand.landmarks is None else hand.landmarks
        self.is_in_pose = self._grip.follow(hand.t, hand.landmarks)
        is_steering = not all(steerer.is_over(hand.t) for steerer in self._steerers)
        self.is_over = not (is_steering if self._steerers else self.is_in_pose)
        if self.is_over:
            return
        for steerer in self._steerers:
            if (step := steerer.follow(hand.t, hand.landmarks)) and not is_frozen:
                yield Due(steerer.hold, step=step)
        if self._grip.seen_at == hand.t and not is_frozen:
            self._measure_parting(hand, partner)
            yield from filter(None, map(self._due_of, self.holds))

    def go_back(self, start: float) -> list[Due]:
        """The pointer returns to where it was before the fingers began a gesture."""
        moving = [steerer for steerer in self._steerers if steerer.hold.does == "move"]
        return [Due(steerer.hold, step=step) for steerer in moving if (step := steerer.go_back(start))]

    def let_go(self) -> list[Due]:
        return [Due(steerer.hold, step=step) for steerer in self._steerers if (step := steerer.let_go())]

    def _due_of(self, hold: Hold) -> Due | None:
        if self._t < self._due.get(hold, -math.inf):
            return None
        match hold:
            case Repeating(every_s) if abs(self._grip.turned) < TURNED_AWAY:
                self._due[hold] = max(self._due[hold] + every_s, self._t + every_s / 2)
                return Due(hold)
            case Turning(dial) if abs(moved := self._share(dial) - self._told[hold]) >= DIAL_STEP:
                self._told[hold] += moved
                self._due[hold] = self._t + DIAL_EVERY_S
                return Due(hold, moved)
            case Stepping(dial, steps) if count := math.trunc(steps * (self._share(dial) - self._told[hold])):
                self._told[hold] += count / steps
                return Due(hold, step=Step(count))
        return None

    def _measure_parting(self, hand: Sample, partner: Sample | None) -> None:
        """A second hand that comes or goes moves nothing."""
        apart = abs(place_of(hand) - place_of(partner)) / self._grip.palm_length if partner else None
        if apart is None or self._apart is None:
            self._apart = apart
        else:
            change = PARTING_SMOOTH * (apart - self._apart)
            self._apart += change
            self._parted += change

    def _share(self, dial: Dialling) -> float:
        shares = {
            "turning": self._grip.turned / FULL_TURN,
            "across": self._grip.moved.real / FULL_MOVE,
            "up": -self._grip.moved.imag / FULL_MOVE,
            "apart": self._parted / FULL_PARTING,
        }
        return shares[dial]
