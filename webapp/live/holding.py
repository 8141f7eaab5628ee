"""Follows a pose until it is let go, and says when the actions that are bound to holding it are due."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from spotting.arrays import Singles
from spotting.motion.grip import Grip
from spotting.motion.palm import place_of
from spotting.track import Sample
from webapp.actions.event import Step
from webapp.actions.holds import DialMotion, Hold, Repeating, Steering, Stepping, ValueDial
from webapp.live.firing import Sighting
from webapp.live.sequences import Group
from webapp.live.steering import Steerer

FIRST_REPEAT_S = 0.6  # the first repeat comes no sooner, so that a pose that is shown briefly fires once
TURNED_AWAY = math.radians(50)  # a pose that is turned this far stops repeating: a thumb up becomes a thumb down
FULL_TURN = math.radians(120)  # the turn of the hand that takes a dial from 0 to 1
FULL_MOVE = 4.0  # palm lengths that the hand moves, across or up, to take a dial from 0 to 1
FULL_PARTING = 6.0  # palm lengths by which two hands part to take a dial from 0 to 1
DIAL_STEP = 0.02  # the least change of a dial that is sent, as a share of its range
DIAL_EVERY_S = 0.06  # the least time between two values of a dial
PARTING_SMOOTHING = 0.4  # the weight of each frame in the smoothed distance between two hands


class Due(NamedTuple):
    """One hold whose actions are to be sent now."""

    hold: Hold
    moved: float = 0  # the share of its range by which a `ValueDial` dial has moved
    step: Step | None = None


class HeldPose:
    """A pose that one hand is holding, with the repeats, dials and steering that it works."""

    def __init__(self, sighting: Sighting, t: float, landmarks: Singles) -> None:
        self.sighting = sighting
        self.group: Group = ()  # the pose, or the sequence that it ends; empty until that is decided
        self.holds: set[Hold] = set()
        self.is_in_pose = True
        self.owes_release = False  # whether listeners have heard of the pose, and not yet of its end
        self.is_over = False  # unlike `is_in_pose`, this lets a hand that moves the pointer leave its pose briefly
        self._grip = Grip(t, landmarks)
        self._t = t
        self._landmarks = landmarks  # the latest
        self._parted = 0.0  # palm lengths by which the two hands have parted so far
        self._hand_distance: float | None = None  # in palm lengths, smoothed; None unless both are seen
        self._next_due_at: dict[Hold, float] = {}
        self._last_sent: dict[Hold, float] = {}  # where each dial was when it was last sent
        self._steerers: list[Steerer] = []

    @property
    def busy_until(self) -> float:
        """The last time at which the hand worked a dial, dragged or scrolled. Its gestures until then aren't meant."""
        times = [steerer.pointer.steered_at for steerer in self._steerers if steerer.is_busy]
        works_a_dial = bool(self._last_sent)
        if works_a_dial:
            times.append(self._grip.seen_at)
        return max(times, default=-math.inf)

    @property
    def moves_pointer(self) -> bool:
        return any(steerer.hold.does == "move" for steerer in self._steerers)

    def renew(self, t: float, landmarks: Singles) -> None:
        """Start following the pose afresh. Call it whenever the pose is spotted, which for a pointer may be again."""
        self._grip = Grip(t, landmarks)
        self.is_in_pose = True
        self.owes_release = True

    def bind(self, group: Group, holds: set[Hold]) -> None:
        """Start working `holds`, which are what is bound to `group`, in place of any earlier ones."""
        self.group = group
        self.holds = holds
        self._next_due_at = {}
        self._last_sent = {}
        self._steerers = []
        for hold in holds:
            match hold:
                case Repeating(every_s):
                    self._next_due_at[hold] = self._t + max(every_s, FIRST_REPEAT_S)
                case ValueDial(dial) | Stepping(dial):
                    self._last_sent[hold] = self._dial_share(dial)
                case Steering():
                    self._steerers.append(Steerer(hold, self._t, self._landmarks))

    def follow(self, hand: Sample, partner: Sample | None, is_frozen: bool) -> Iterator[Due]:
        """Take in the hand's next sample, and yield what is due. Nothing is while the picture is frozen.

        `partner` is the same person's other hand, if that is seen.
        """
        self._t = hand.t
        if hand.landmarks is not None:
            self._landmarks = hand.landmarks
        self.is_in_pose = self._grip.follow(hand.t, hand.landmarks)
        if self._steerers:
            self.is_over = all(steerer.is_over(hand.t) for steerer in self._steerers)
        else:
            self.is_over = not self.is_in_pose
        if self.is_over:
            return
        for steerer in self._steerers:
            step = steerer.follow(hand.t, hand.landmarks)
            if step and not is_frozen:
                yield Due(steerer.hold, step=step)
        is_seen_in_pose = self._grip.seen_at == hand.t
        if is_seen_in_pose and not is_frozen:
            self._measure_parting(hand, partner)
            for hold in self.holds:
                if due := self._due_of(hold):
                    yield due

    def go_back(self, start: float) -> list[Due]:
        """Return the steps that put the pointer back where it was before the fingers began a gesture at `start`."""
        steps = [(steerer.hold, steerer.go_back(start)) for steerer in self._steerers if steerer.hold.does == "move"]
        return [Due(hold, step=step) for hold, step in steps if step]

    def let_go(self) -> list[Due]:
        """Return the last steps of any steering, which release the mouse's button."""
        steps = [(steerer.hold, steerer.let_go()) for steerer in self._steerers]
        return [Due(hold, step=step) for hold, step in steps if step]

    def _due_of(self, hold: Hold) -> Due | None:
        """Return what a repeat or a dial has to send now, if anything, and note it as sent."""
        if self._t < self._next_due_at.get(hold, -math.inf):
            return None
        match hold:
            case Repeating(every_s):
                if abs(self._grip.turned) < TURNED_AWAY:
                    # Keep to the beat, but don't catch up in a burst after a gap.
                    self._next_due_at[hold] = max(self._next_due_at[hold] + every_s, self._t + every_s / 2)
                    return Due(hold)
            case ValueDial(dial):
                moved = self._dial_share(dial) - self._last_sent[hold]
                if abs(moved) >= DIAL_STEP:
                    self._last_sent[hold] += moved
                    self._next_due_at[hold] = self._t + DIAL_EVERY_S
                    return Due(hold, moved)
            case Stepping(dial, steps):
                moved = self._dial_share(dial) - self._last_sent[hold]
                count = math.trunc(steps * moved)
                if count:
                    self._last_sent[hold] += count / steps
                    return Due(hold, step=Step(count))
        return None

    def _measure_parting(self, hand: Sample, partner: Sample | None) -> None:
        """Add up how far the two hands have parted. A second hand that comes or goes moves nothing."""
        apart = abs(place_of(hand) - place_of(partner)) / self._grip.palm_length if partner else None
        if apart is None or self._hand_distance is None:
            self._hand_distance = apart
        else:
            change = PARTING_SMOOTHING * (apart - self._hand_distance)
            self._hand_distance += change
            self._parted += change

    def _dial_share(self, dial: DialMotion) -> float:
        """Return how far the hand has moved in this way, as a share of a dial's range. It may be negative."""
        shares = {
            "turning": self._grip.turned / FULL_TURN,
            "across": self._grip.moved.real / FULL_MOVE,
            "up": -self._grip.moved.imag / FULL_MOVE,
            "apart": self._parted / FULL_PARTING,
        }
        return shares[dial]
