"""What `handspot run` prints: gestures and dials on standard output, and trouble on standard error."""

import json
import time
from dataclasses import asdict

import click

from spotting.spotters.base import Detection
from webapp.actions.event import Event
from webapp.terminal import printable


class Terminal:
    def __init__(self, as_json: bool) -> None:
        self._as_json = as_json
        self._problems: dict[str, str] = {}  # the last problem of each thing that is sent

    def show(self, found: Detection) -> None:
        fields = {name: round(value, 3) if isinstance(value, float) else value for name, value in asdict(found).items()}
        fields["time"] = round(time.time(), 3)
        words = f"{found.gesture}  ({found.score:.2f})  {found.side or ''}".rstrip()
        self._print(fields, words)

    def warn(self, words: str) -> None:
        click.echo(f"handspot: {printable(words)}", err=True)

    def show_dial(self, event: Event) -> None:
        fields = {"dial": event.gesture, "value": event.value, "hand": event.hand, "side": event.side}
        self._print(fields | {"time": round(event.time, 3)}, f"{event.gesture} at {event.value:.2f}")

    def show_outcome(self, what: str, problem: str) -> None:
        """Warn of a problem with sending `what`, unless it is the same as the last time."""
        if problem and problem != self._problems.get(what):
            self.warn(f"{what}: {problem}")
        self._problems[what] = problem

    def _print(self, fields: object, words: str) -> None:
        click.echo(json.dumps(fields) if self._as_json else f"{time.strftime('%X')}  {words}")
