"""Turns a hand that steers into steps of the mouse."""

import math

from spotting.arrays import Singles
from spotting.motion.grip import LET_GO_S
from spotting.motion.paths import MAX_GAP_S
from spotting.motion.pointer import Pointer
from webapp.actions.event import ButtonState, Step
from webapp.actions.holds import Steering

# for a palm length, at a speed of 1
PIXELS = 400
NOTCHES = 5
LIFTED_S = 1.5  # for which a hand that moves the pointer may leave its pose, as it does to click


class Steerer:
    def __init__(self, hold: Steering, t: float, landmarks: Singles) -> None:
        self.hold = hold
        self.pointer = Pointer(t, landmarks, hold.pinches)
        self._scale = hold.speed * (-NOTCHES if hold.does == "scroll" else PIXELS)  # a page follows the hand
        self._sent = 0j  # in whole pixels or notches
        self._is_down = False
        self._seen_at = t

    @property
    def is_busy(self) -> bool:
        """Whether the hand's other gestures are to be ignored. One that only moves the pointer may click."""
        return self.hold.does != "move" or self.pointer.is_pinched

    def is_over(self, now: float) -> bool:
        patience = {"move": LIFTED_S, "scroll": MAX_GAP_S, "drag": LET_GO_S}[self.hold.does]
        return now - self.pointer.steered_at > patience or now - self._seen_at > MAX_GAP_S

    def follow(self, t: float, landmarks: Singles | None) -> Step | None:
        """While the button is down there is a step for every frame, since that is what keeps it down."""
        if landmarks is not None:
            self._seen_at = t
            self.pointer.follow(t, landmarks)
        return self._step(is_down=self.hold.does == "drag" or self.pointer.is_pinched)

    def go_back(self, start: float) -> Step | None:
        self.pointer.go_back(start)
        return self._step(self._is_down)

    def let_go(self) -> Step | None:
        return self._step(is_down=False)

    def _step(self, is_down: bool) -> Step | None:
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
