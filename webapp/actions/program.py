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
from webapp.actions.action import Confirm, Repeatable
from webapp.actions.errors import ActionError
from webapp.actions.event import JSON_FIELDS, PLACEHOLDER, Event
from webapp.wire import error_message

PREFIX = "HANDSPOT_"
RENAMED_FIELDS = {"camera": "camera_name"}  # HANDSPOT_CAMERA is the address that `handspot run` watches
MAX_ARGUMENTS = 100
MAX_CHARACTERS = 4000
KEPT_BYTES = 1000  # how much of the end of a program's output is reported
# How long to wait for the last output of a program that has ended. A child of it may hold the pipe open for ever.
LAST_OUTPUT_S = 0.1
SHELL_OPERATOR = re.compile(r"\|\|?|&&?|;|\d?>>?.*|<")

TimeLimit = Annotated[float, Field(ge=0.1, le=600), error_message("give from 0.1 to 600 seconds, such as 10")]

_running: dict[str, subprocess.Popen[bytes] | None] = {}  # by command; None while it is being started
_lock = threading.Lock()


def _split_command(command: object) -> object:
    """Split a command line at the spaces outside quotes, and refuse what only a shell would understand.

    A backslash escapes nothing, as in a path on Windows. A command that is not a string is returned as it is.
    """
    if not isinstance(command, str):
        return command
    words = shlex.shlex(command, posix=True)
    words.whitespace_split = True
    words.escape = ""
    words.commenters = ""
    try:
        arguments = list(words)
    except ValueError:
        raise ValueError('close every quote, such as in notify-send "Hello there"') from None
    unquoted = re.sub(r"\"[^\"]*\"|'[^']*'", "_", command).split()
    for word in unquoted:
        if SHELL_OPERATOR.fullmatch(word):
            raise ValueError(f"there is no shell to understand {word}; put that in a script, and run the script")
    for word in unquoted:
        if f"${PREFIX}" in word or PLACEHOLDER.search(word):
            raise ValueError(f"nothing fills in {word}; a script can read the variable {PREFIX}GESTURE, and the like")
    return arguments


class Program(Repeatable, title="Run a program"):
    PERMISSION = "programs"
    kind: Literal["program"]
    arguments: Annotated[list[str], BeforeValidator(_split_command)] = Field(
        title="Command",
        examples=['notify-send "Hello there"'],
        description="Quote an argument that has spaces. A script finds the gesture in HANDSPOT_GESTURE.",
        json_schema_extra={"format": "command"},
    )
    seconds: TimeLimit = Field(default=10.0, title="Time limit, in seconds")

    @field_validator("arguments")
    @classmethod
    def _check_readable(cls, command: list[str]) -> list[str]:
        """Refuse an empty command, and one that whoever switches it on could not read in full."""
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
            process = self._start(event)
            _running[self.destination] = process
            reader = threading.Thread(target=_read_tail, args=[process.stdout, output], daemon=True)
            reader.start()
            try:
                status = process.wait(self.seconds)
            except subprocess.TimeoutExpired:
                status = None
                _kill_with_children(process)
        reader.join(LAST_OUTPUT_S)
        printed = output.decode(errors="replace").strip()
        ending = f"It was ended after {self.seconds:g} s." if status is None else f"Exit status {status}."
        report = f"{ending}\n{printed}".strip()
        if status != 0:
            raise ActionError("It failed.", report)
        return report

    def _start(self, event: Event) -> subprocess.Popen[bytes]:
        """Start the program, with the event's fields in its environment.

        handspot's own variables are left out, since they may hold a camera's or a database's password.
        """
        environment = {name: value for name, value in ORIGINAL_ENVIRONMENT.items() if not name.startswith(PREFIX)}
        for field in [*JSON_FIELDS, "value", "x", "y", "camera"]:
            variable = PREFIX + RENAMED_FIELDS.get(field, field).upper()
            environment[variable] = event.text(field)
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
    """Mark the command as running during the block. Raise ActionError if it is running already."""
    with _lock:
        if command in _running:
            raise ActionError("Dropped, since it was still running.")
        _running[command] = None
    try:
        yield
    finally:
        del _running[command]


def _read_tail(pipe: IO[bytes], kept: bytearray) -> None:
    """Read the pipe until it closes, keeping only its last KEPT_BYTES in `kept`."""
    with pipe:
        while piece := pipe.read(65536):
            kept[:] = (kept + piece)[-KEPT_BYTES:]


def _kill_with_children(process: subprocess.Popen[bytes]) -> None:
    """Kill a process and whatever it has started."""
    with suppress(OSError, psutil.Error):
        if sys.platform == "win32":
            for child in psutil.Process(process.pid).children(recursive=True):
                child.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()


@atexit.register
def _kill_all() -> None:
    """Kill the running programs at exit, since nobody would be left to enforce their time limits."""
    for process in list(_running.values()):
        if process:
            _kill_with_children(process)
