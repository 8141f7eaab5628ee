"""Starts the one owner's server when they log in: by a systemd user unit, a launchd agent or Windows' Run key."""

import os
import plistlib
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any, Protocol

import platformdirs

from spotting.errors import InputError
from webapp.config import Config

UNIT = "handspot-server.service"  # the manual's unit for `handspot run` is handspot.service
GRAPHICAL = "graphical-session.target"
ANY_SESSION = "default.target"
AGENT = "handspot.server"
RUN_KEY = r"Software\Microsoft\Windows\CurrentVersion\Run"
RUN_VALUE = "handspot"
LONGEST_RUN_VALUE = 260  # characters; Windows ignores a longer one


class LoginEntry(Protocol):
    """The record that has an operating system run a command at login."""

    def exists(self) -> bool: ...

    def write(self, command: list[str]) -> None: ...

    def remove(self) -> None: ...


class SystemdUnit:
    def __init__(self) -> None:
        self._file = platformdirs.user_config_path("systemd") / "user" / UNIT

    def exists(self) -> bool:
        return any(link.exists() for link in self._links())

    def write(self, command: list[str]) -> None:
        """Write and enable the unit. It starts with the desktop, if there is one, and so can press its keys.

        Its standard output is discarded, since that holds the token.
        """
        if not shutil.which("systemctl"):
            raise InputError("this system has no systemd; add handspot to your desktop's start-up programs instead")
        probe = subprocess.run(["systemctl", "--user", "is-active", GRAPHICAL], capture_output=True)
        is_graphical = probe.returncode == 0
        target = GRAPHICAL if is_graphical else ANY_SESSION
        lines = ["[Unit]", "Description=handspot"]
        if is_graphical:
            lines += [f"After={GRAPHICAL}", f"PartOf={GRAPHICAL}"]
        lines += [
            "\n[Service]",
            f"ExecStart={' '.join(map(_quoted_for_systemd, command))}",
            "StandardOutput=null",
            "StandardError=journal",
            "Restart=on-failure",
            "RestartSec=5",
            "\n[Install]",
            f"WantedBy={target}\n",
        ]
        self.remove()
        link = self._file.parent / f"{target}.wants" / UNIT
        link.parent.mkdir(parents=True, exist_ok=True)
        self._file.write_text("\n".join(lines), encoding="utf-8")
        link.symlink_to(self._file)

    def remove(self) -> None:
        for file in [*self._links(), self._file]:
            file.unlink(missing_ok=True)

    def _links(self) -> list[Path]:
        """Return the symbolic links by which the unit is enabled."""
        return list(self._file.parent.glob(f"*.wants/{UNIT}"))


def _quoted_for_systemd(word: str) -> str:
    for character, escaped in [("\\", "\\\\"), ('"', '\\"'), ("\n", "\\n"), ("%", "%%"), ("$", "$$")]:
        word = word.replace(character, escaped)
    return f'"{word}"'


class LaunchdAgent:
    def __init__(self) -> None:
        self._file = Path.home() / "Library/LaunchAgents" / f"{AGENT}.plist"

    def exists(self) -> bool:
        return self._file.exists()

    def write(self, command: list[str]) -> None:
        agent = {
            "Label": AGENT,
            "ProgramArguments": command,
            "RunAtLoad": True,
            "ProcessType": "Interactive",
            "KeepAlive": {"Crashed": True},
        }
        self._file.parent.mkdir(parents=True, exist_ok=True)
        self._file.write_bytes(plistlib.dumps(agent))

    def remove(self) -> None:
        self._file.unlink(missing_ok=True)


class WindowsRunKey:
    def __init__(self) -> None:
        self._winreg: Any = __import__("winreg")

    def exists(self) -> bool:
        with self._key() as key, suppress(FileNotFoundError):
            return bool(self._winreg.QueryValueEx(key, RUN_VALUE))
        return False

    def write(self, command: list[str]) -> None:
        """Put the command in the registry, with pythonw in place of python so that no console opens."""
        python, *arguments = command
        line = subprocess.list2cmdline([os.fspath(Path(python).with_name("pythonw.exe")), *arguments])
        if len(line) > LONGEST_RUN_VALUE:
            raise InputError("the paths of handspot and its data are too long for Windows to start it at login")
        with self._key() as key:
            self._winreg.SetValueEx(key, RUN_VALUE, 0, self._winreg.REG_SZ, line)

    def remove(self) -> None:
        with self._key() as key, suppress(FileNotFoundError):
            self._winreg.DeleteValue(key, RUN_VALUE)

    def _key(self) -> Any:
        return self._winreg.CreateKey(self._winreg.HKEY_CURRENT_USER, RUN_KEY)


def login_entry() -> LoginEntry:
    """Return the kind of entry that this operating system has."""
    if sys.platform == "win32":
        return WindowsRunKey()
    if sys.platform == "darwin":
        return LaunchdAgent()
    return SystemdUnit()


def set_autostart(on: bool, config: Config, port: int) -> None:
    """Have the server started at login with this data folder and port, or no longer. Nothing starts or stops now."""
    if on and (config.database_url or config.redis_url):
        raise InputError("a start at login can't hold a database's password; write a service of your own")
    command = [sys.executable, "-P", "-m", "webapp", "--no-browser", "--port", str(port)]
    command += ["--data", str(config.data.resolve())]
    if config.certificate:
        certificate, key = (str(file.resolve()) for file in config.certificate)
        command += ["--certificate", certificate, "--key", key]
    try:
        if on:
            login_entry().write(command)
        else:
            login_entry().remove()
    except OSError as error:
        raise InputError(f"the start at login can't be changed: {error}") from error
