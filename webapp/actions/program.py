"""Runs a program, without a shell. The event comes in its environment, so no name can become an argument."""

import atexit
import os
import re
import shlex
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Annotated, Literal

import psutil
from pydantic import BeforeValidator, Field, field_validator

from webapp import ORIGINAL_ENVIRONMENT
from webapp.actions.action import Confirm, Repeatable, when_field
from webapp.actions.errors import ActionError
from webapp.actions.event import PLACEHOLDER, TOLD, Event
from webapp.actions.holds import Dialling
from webapp.wire import advice

PREFIX = "HANDSPOT_"
VARIABLES = {"camera": "camera_name"}  # HANDSPOT_CAMERA is the address that `handspot run` watches
MAX_ARGUMENTS = 100
MAX_CHARACTERS = 4000
KEPT_BYTES = 1000  # of the end of its output
LAST_OUTPUT_S = 0.1  # for which that is awaited; a child that it has left running may hold the pipe for ever
SHELL_OPERATOR = re.compile(r"\|\|?|&&?|;|\d?>>?.*|<")

TimeLimit = Annotated[float, Field(ge=0.1, le=600), advice("give from 0.1 to 600 seconds, such as 10")]

_running: dict[str, subprocess.Popen[bytes] | None] = {}  # by command; None while it is being started
_lock = threading.Lock()


def _split(command: object) -> object:
    """A line is split at spaces outside quotes. A backslash is itself, as in a path on Windows."""
    if not isinstance(command, str):
        return command
    words = shlex.shlex(command, posix=True)
    words.whitespace_split = True
    words.escape = words.commenters = ""
    try:
        arguments = list(words)
    except ValueError:
        raise ValueError('close every quote, such as in notify-send "Hello there"') from None
    unquoted = re.sub(r"\"[^\"]*\"|'[^']*'", "_", command).split()
    if operator := next(filter(SHELL_OPERATOR.fullmatch, unquoted), None):
        raise ValueError(f"there is no shell to understand {operator}; put that in a script, and run the script")
    if word := next((word for word in unquoted if f"${PREFIX}" in word or PLACEHOLDER.search(word)), None):
        raise ValueError(f"nothing fills in {word}; a script can read the variable {PREFIX}GESTURE, and the like")
    return arguments


class Program(Repeatable, title="Run a program"):
    PERMISSION = "programs"
    kind: Literal["program"]
    when: Literal["once", "held", Dialling] = when_field("once")
    arguments: Annotated[list[str], BeforeValidator(_split)] = Field(
        title="Command",
        examples=['notify-send "Hello there"'],
        description="Quote an argument that has spaces. A script finds the gesture in HANDSPOT_GESTURE.",
        json_schema_extra={"format": "command"},
    )
    seconds: TimeLimit = Field(default=10.0, title="Time limit, in seconds")

    @field_validator("arguments")
    @classmethod
    def _can_be_shown(cls, command: list[str]) -> list[str]:
        """Whoever switches it on must be able to read all of it."""
        if not command or not command[0].strip():
            raise ValueError("name a program, such as /home/me/lamp.sh")
        if len(command) > MAX_ARGUMENTS or sum(map(len, command)) > MAX_CHARACTERS:
            raise ValueError(f"a command can have {MAX_ARGUMENTS} arguments and {MAX_CHARACTERS} characters")
        if not "".join(command).isprintable():
            raise ValueError("a command can't hold line breaks or invisible characters")
        return command

    @property
    def summary(self) -> str:
        return f"runs {self.destination}"

    @property
    def destination(self) -> str:
        return shlex.join(self.arguments)

    def send(self, event: Event, confirm: Confirm) -> str:
        output = bytearray()
        with _one_at_a_time(self.destination):
            confirm()
            process = _running[self.destination] = self._start(event)
            reader = threading.Thread(target=_keep_the_end, args=[process.stdout, output], daemon=True)
            reader.start()
            try:
                status = process.wait(self.seconds)
            except subprocess.TimeoutExpired:
                status = None
                _end(process)
        reader.join(LAST_OUTPUT_S)
        said = output.decode(errors="replace").strip()
        ending = f"It was ended after {self.seconds:g} s." if status is None else f"Exit status {status}."
        report = f"{ending}\n{said}".strip()
        if status != 0:
            raise ActionError("It failed.", report)
        return report

    def _start(self, event: Event) -> subprocess.Popen[bytes]:
        """handspot's own variables are left out, since they may hold a camera's or a database's password."""
        environment = {name: value for name, value in ORIGINAL_ENVIRONMENT.items() if not name.startswith(PREFIX)}
        environment |= {
            PREFIX + VARIABLES.get(name, name).upper(): event.text(name)
            for name in [*TOLD, "value", "x", "y", "camera"]
        }
        arguments = [os.path.expanduser(word) if word.startswith("~/") else word for word in self.arguments]  # noqa: PTH111
        try:
            return subprocess.Popen(
                arguments,
                cwd=Path.home(),
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                bufsize=0,
                start_new_session=True,  # so that it and its children are one group
            )
        except OSError as error:
            raise ActionError(f"{self.arguments[0]} can't be run: {error.strerror}.", "") from error


@contextmanager
def _one_at_a_time(command: str) -> Iterator[None]:
    with _lock:
        if command in _running:
            raise ActionError("Dropped, since it was still running.")
        _running[command] = None
    try:
        yield
    finally:
        del _running[command]


def _keep_the_end(pipe: IO[bytes], kept: bytearray) -> None:
    with pipe:
        while piece := pipe.read(65536):
            kept[:] = (kept + piece)[-KEPT_BYTES:]


def _end(process: subprocess.Popen[bytes]) -> None:
    """And what it has started."""
    with suppress(OSError, psutil.Error):
        if sys.platform == "win32":
            for child in psutil.Process(process.pid).children(recursive=True):
                child.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()


@atexit.register
def _end_all() -> None:
    """Nobody would be left to keep their time limits."""
    for process in list(_running.values()):
        if process:
            _end(process)
