"""What the actions of the keyboard and the mouse share."""

from webapp.actions import desktop
from webapp.actions.action import Action, Confirm
from webapp.actions.desktop.base import Desktop
from webapp.actions.errors import ActionError
from webapp.actions.event import Event


class OnDesktop(Action):
    @property
    def destination(self) -> str:
        """They share one, so that a click comes after the moves before it."""
        return "the desktop"

    def prepare(self) -> None:
        desktop.current().connect()

    def send(self, event: Event, confirm: Confirm) -> None:
        current = desktop.current()
        if obstacle := current.obstacle():
            raise ActionError(obstacle)
        confirm()
        self.act(current, event)

    def act(self, on: Desktop, event: Event) -> None:
        raise NotImplementedError
