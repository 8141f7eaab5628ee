"""Clicks, scrolls and moves the mouse."""

from typing import Annotated, Literal

from pydantic import Field

from webapp.actions.action import Repeatable, choice_field, when_field
from webapp.actions.desktop.base import Desktop
from webapp.actions.event import Event, Step
from webapp.actions.holds import Steering, SteeringMode
from webapp.actions.on_desktop import OnDesktop
from webapp.wire import error_message

Notches = Annotated[int, Field(ge=1, le=50), error_message("give from 1 to 50 notches of the wheel, such as 3")]
Speed = Annotated[float, Field(ge=0.1, le=10), error_message("give from 0.1 to 10, such as 1.5")]

CLICK_TITLES = {
    "left": "clicks",
    "double": "double-clicks",
    "right": "right-clicks",
    "middle": "clicks the middle button",
}
DIRECTIONS = {"down": (0, 1), "up": (0, -1), "right": (1, 0), "left": (-1, 0)}  # across, and down
STEERING_TITLES = {"move": "moves the pointer", "drag": "drags", "scroll": "scrolls as the hand moves"}
# “Try it” has no hand to follow, so it makes these steps.
TRIED_SCROLL = Step(down=3)
TRIED_MOVE = Step(across=100)


class Click(OnDesktop, title="Click the mouse"):
    PERMISSION = "mouse"
    kind: Literal["click"]
    button: Literal["left", "double", "right", "middle"] = choice_field("left", "It", CLICK_TITLES)

    @property
    def summary(self) -> str:
        return CLICK_TITLES[self.button]

    def act(self, on: Desktop, event: Event) -> None:
        if self.button == "double":
            on.click("left", count=2)
        else:
            on.click(self.button, count=1)


class Scroll(OnDesktop, Repeatable, title="Scroll"):
    SUMMARY = "scrolls {way}"
    PERMISSION = "mouse"
    kind: Literal["scroll"]
    when: Literal["once", "held"] = when_field("once")
    way: Literal["down", "up", "left", "right"] = choice_field("down", "Which way", {way: way for way in DIRECTIONS})
    notches: Notches = Field(default=3, title="Notches of the wheel")

    def act(self, on: Desktop, event: Event) -> None:
        across, down = DIRECTIONS[self.way]
        on.scroll(self.notches * across, self.notches * down)


class Steer(OnDesktop, title="Move the pointer, drag or scroll with the hand"):
    PERMISSION = "mouse"
    NEEDS_POSE = True
    kind: Literal["pointer"]
    does: SteeringMode = choice_field("move", "While it is held, it", STEERING_TITLES)
    speed: Speed = Field(default=1.0, description="At 1, a palm's length moves the pointer by 400 pixels.")
    pinch: bool = Field(default=False, title="A pinch of thumb and index finger clicks and drags")

    @property
    def summary(self) -> str:
        summary = STEERING_TITLES[self.does]
        if self.hold.pinches:
            summary += "; a pinch clicks and drags"
        return summary

    @property
    def hold(self) -> Steering:
        return Steering(self.does, self.speed, pinches=self.pinch and self.does == "move")

    def act(self, on: Desktop, event: Event) -> None:
        step = event.step
        if step is None:
            step = TRIED_SCROLL if self.does == "scroll" else TRIED_MOVE
        across, down, button = step
        if self.does == "scroll":
            on.scroll(across, down)
        elif across or down:
            on.move(across, down)
        if button:
            on.drag_button.set(button)
