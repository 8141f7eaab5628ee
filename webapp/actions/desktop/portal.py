"""Works the keyboard and the mouse under Wayland, through the desktop's RemoteDesktop portal on D-Bus.

The desktop asks its user for consent. From version 2 of the portal it then hands out a token, with which the next
session starts without a question. Each token works once.
"""

import queue
import secrets
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from jeepney import DBusAddress, DBusErrorResponse, MatchRule, new_method_call
from jeepney.bus_messages import message_bus
from jeepney.io.threading import DBusRouter, RouterClosed, open_dbus_connection
from jeepney.wrappers import unwrap_msg

from webapp.actions.desktop.base import Button, Desktop
from webapp.actions.desktop.keysyms import keysym_of
from webapp.actions.errors import ActionError

BUS_NAME = "org.freedesktop.portal.Desktop"
PATH = "/org/freedesktop/portal/desktop"
REMOTE_DESKTOP = DBusAddress(PATH, BUS_NAME, "org.freedesktop.portal.RemoteDesktop")
KEYBOARD_AND_POINTER = 3
UNTIL_REVOKED = 2  # for how long consent is remembered
BUTTONS = {"left": 0x110, "right": 0x111, "middle": 0x112}  # Linux's codes
VERTICAL = 0
HORIZONTAL = 1
# for an answer: D-Bus may first have to start the portal
STARTING_S = 30.0
ANSWER_S = 2.0
BUS_ERRORS = DBusErrorResponse, RouterClosed, OSError, KeyError  # the last means that there is no session bus

ASK_AGAIN = "To begin again, restart handspot, or switch the permission off and on if the camera is a page's."
ASKING = "Your desktop is asking whether handspot may control it. Allow remote interaction in its window."
REFUSED = f"Your desktop wasn't allowed to take keys and the mouse from handspot. {ASK_AGAIN}"
ENDED = f"Your desktop has ended handspot's remote control. {ASK_AGAIN}"
NO_PORTAL = (
    "Under Wayland, keys and the mouse need the RemoteDesktop portal, which GNOME and KDE have and this desktop "
    "doesn't offer. Install xdg-desktop-portal with your desktop's part of it, or log in to an X11 session."
)


class Portal(Desktop):
    def __init__(self, consent: Path | None) -> None:
        super().__init__()
        self._consent = consent
        self._session: Session | None = None
        self._lock = threading.Lock()

    @property
    def is_refused(self) -> bool:
        return bool(self._session and self._session.obstacle not in (None, ASKING))

    def connect(self) -> None:
        with self._lock:
            self._session = self._session or Session(self._consent)

    def disconnect(self) -> None:
        with self._lock:
            if self._session:
                self._session.end(ENDED)
            self._session = None

    def obstacle(self) -> str | None:
        self.connect()
        return self._current().obstacle

    def press(self, keys: Sequence[str]) -> None:
        keysyms = list(map(keysym_of, keys))
        for is_down, order in [(True, keysyms), (False, keysyms[::-1])]:
            for keysym in order:
                self._current().notify("KeyboardKeysym", "iu", keysym, is_down)

    def move(self, across: int, down: int) -> None:
        self._current().notify("PointerMotion", "dd", across, down)

    def scroll(self, across: int, down: int) -> None:
        for axis, notches in [(HORIZONTAL, across), (VERTICAL, down)]:
            if notches:
                self._current().notify("PointerAxisDiscrete", "ui", axis, notches)

    def set_button(self, button: Button, is_down: bool) -> None:
        self._current().notify("PointerButton", "iu", BUTTONS[button], is_down)

    def _current(self) -> "Session":
        if not (session := self._session):
            raise ActionError(ENDED)
        return session


class Session:
    """It starts on a thread of its own, since the user may take long to answer."""

    def __init__(self, consent: Path | None) -> None:
        self.obstacle: str | None = ASKING
        self._consent = consent
        self._handle = ""
        self._signals: queue.Queue[Any] = queue.Queue()  # a message, or None once it is to end
        threading.Thread(target=self._run, daemon=True).start()

    def notify(self, what: str, signature: str, *values: object) -> None:
        if self.obstacle:
            raise ActionError(self.obstacle)
        try:
            self._call(f"Notify{what}", f"oa{{sv}}{signature}", (self._handle, {}, *values), ANSWER_S)
        except TimeoutError as error:
            raise ActionError("Your desktop didn't answer.") from error
        except BUS_ERRORS as error:
            self.end(ENDED)
            raise ActionError(ENDED) from error

    def end(self, why: str) -> None:
        self.obstacle = why
        self._signals.put(None)

    def _run(self) -> None:
        """The portal closes the session, and any question that is open, when the connection closes."""
        try:
            with open_dbus_connection() as connection, DBusRouter(connection) as self._router:
                self._listen("Request", "Response")
                self._listen("Session", "Closed")
                self._start()
                self.obstacle = None
                self._signals.get()
                self.obstacle = ENDED
        except ActionError as error:
            self.obstacle = str(error)
        except BUS_ERRORS:
            self.obstacle = NO_PORTAL

    def _listen(self, interface: str, signal: str) -> None:
        wanted = {"type": "signal", "interface": f"org.freedesktop.portal.{interface}", "member": signal}
        self._router.filter(MatchRule(**wanted), queue=self._signals)
        self._router.send_and_get_reply(message_bus.AddMatch(MatchRule(sender=BUS_NAME, **wanted)), timeout=STARTING_S)

    def _start(self) -> None:
        created = self._request("CreateSession", "", session_handle_token=("s", f"handspot{secrets.token_hex(4)}"))
        self._handle = created["session_handle"]
        options: dict[str, object] = {"types": ("u", KEYBOARD_AND_POINTER), "persist_mode": ("u", UNTIL_REVOKED)}
        if self._consent and self._consent.exists() and (token := self._consent.read_text()):
            options["restore_token"] = "s", token
        self._request("SelectDevices", "o", self._handle, **options)
        started = self._request("Start", "os", self._handle, "")
        if self._consent:
            with suppress(OSError):  # on a full disk the user is asked again
                self._consent.touch(0o600)
                self._consent.write_text(started.get("restore_token", ""))
        if not started.get("devices"):
            raise ActionError(REFUSED)

    def _request(self, method: str, signature: str, *values: object, **options: object) -> dict[str, Any]:
        """Its results come as a signal. Only one request is ever open, so the next signal is its."""
        options["handle_token"] = "s", f"handspot{secrets.token_hex(4)}"
        self._call(method, f"{signature}a{{sv}}", (*values, options), STARTING_S)
        signal = self._signals.get()
        if not signal or len(signal.body) != 2 or signal.body[0] != 0:
            raise ActionError(REFUSED)
        return {name: value for name, (_, value) in signal.body[1].items()}

    def _call(self, method: str, signature: str, values: tuple[object, ...], wait: float) -> None:
        unwrap_msg(
            self._router.send_and_get_reply(new_method_call(REMOTE_DESKTOP, method, signature, values), timeout=wait)
        )
