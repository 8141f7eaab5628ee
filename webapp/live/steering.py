"""Turns a hand that steers into steps of the mouse."""

import math

from spotting.arrays import Singles
from spotting.motion.grip import LET_GO_S
from spotting.motion.paths import MAX_GAP_S
from spotting.motion.pointer import Pointer
from webapp.actions.event import ButtonState, Step
from webapp.actions.holds import Steering

PIXELS = 400  # how far the pointer moves for each palm length, at a speed of 1
NOTCHES = 5  # how far the wheel turns for each palm length, at a speed of 1
LIFTED_S = 1.5  # how long a hand that moves the pointer may leave its pose, as it does to click


class Steerer:
    """Follows one hand that moves the pointer, drags or scrolls."""

    def __init__(self, hold: Steering, t: float, landmarks: Singles) -> None:
        self.hold = hold
        self.pointer = Pointer(t, landmarks, hold.pinches)
        per_palm_length = -NOTCHES if hold.does == "scroll" else PIXELS  # negative, so that a page follows the hand
        self._scale = hold.speed * per_palm_length
        self._sent = 0j  # the sum of the steps so far, as across + down * 1j, in whole pixels or notches
        self._is_down = False  # whether the left mouse button is down
        self._seen_at = t

    @property
    def is_busy(self) -> bool:
        """Whether the hand's other gestures are to be ignored. One that only moves the pointer may click."""
        return self.hold.does != "move" or self.pointer.is_pinched

    def is_over(self, now: float) -> bool:
        """Return whether the hand has been out of its pose, or out of sight, for too long."""
        allowed_gap_s = {"move": LIFTED_S, "scroll": MAX_GAP_S, "drag": LET_GO_S}[self.hold.does]
        return now - self.pointer.steered_at > allowed_gap_s or now - self._seen_at > MAX_GAP_S

    def follow(self, t: float, landmarks: Singles | None) -> Step | None:
        """Take in the hand's next landmarks, and return the mouse's step, if there is one.

        While the button is down there is a step for every frame, since that is what keeps it down.
        """
        if landmarks is not None:
            self._seen_at = t
            self.pointer.follow(t, landmarks)
        return self._step(is_down=self.hold.does == "drag" or self.pointer.is_pinched)

    def go_back(self, start: float) -> Step | None:
        """Return the step back to where the pointer was before the fingers began a gesture at `start`."""
        self.pointer.go_back(start)
        return self._step(self._is_down)

    def let_go(self) -> Step | None:
        return self._step(is_down=False)

    def _step(self, is_down: bool) -> Step | None:
        """Return the step from what has been sent to where the pointer now is, or None if nothing changes."""
        wanted = self._scale * self.pointer.place
        across = math.trunc((wanted - self._sent).real)
        down = math.trunc((wanted - self._sent).imag)
        self._sent += complex(across, down)
        if self.hold.does == "scroll" and abs(wanted.real) < abs(wanted.imag):
            across = 0  # no hand goes quite straight
        button = _button_state(self._is_down, is_down)
        self._is_down = is_down
        return Step(across, down, button) if across or down or button else None


def _button_state(was_down: bool, is_down: bool) -> ButtonState | None:
    if is_down:
        return "held" if was_down else "pressed"
    return "released" if was_down else None
