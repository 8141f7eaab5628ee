"""The base class of the actions that work the keyboard and the mouse."""

from webapp.actions import desktop
from webapp.actions.action import Action, Confirm
from webapp.actions.desktop.base import Desktop
from webapp.actions.errors import ActionError
from webapp.actions.event import Event


class OnDesktop(Action):
    @property
    def destination(self) -> str:
        """All desktop actions share one destination, so that a click comes after the moves before it."""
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
        """Work the keyboard or the mouse. `send` has checked that the desktop is ready and the event still wanted."""
        raise NotImplementedError
