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
KEYBOARD_AND_POINTER = 3  # the portal's bit mask of devices
UNTIL_REVOKED = 2  # for how long consent is remembered
BUTTONS = {"left": 0x110, "right": 0x111, "middle": 0x112}  # Linux's codes
VERTICAL = 0
HORIZONTAL = 1
STARTING_S = 30.0  # how long to wait for an answer while a session starts; D-Bus may first have to start the portal
ANSWER_S = 2.0  # how long to wait for an answer to a key press or a move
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
        self._consent_file = consent
        self._session: Session | None = None
        self._lock = threading.Lock()

    @property
    def is_refused(self) -> bool:
        return self._session is not None and self._session.obstacle not in (None, ASKING)

    def connect(self) -> None:
        with self._lock:
            if self._session is None:
                self._session = Session(self._consent_file)

    def disconnect(self) -> None:
        with self._lock:
            if self._session:
                self._session.end(ENDED)
            self._session = None

    def obstacle(self) -> str | None:
        self.connect()
        return self._current_session().obstacle

    def press(self, keys: Sequence[str]) -> None:
        keysyms = list(map(keysym_of, keys))
        for keysym in keysyms:
            self._set_key(keysym, is_down=True)
        for keysym in reversed(keysyms):
            self._set_key(keysym, is_down=False)

    def move(self, across: int, down: int) -> None:
        self._current_session().notify("PointerMotion", "dd", across, down)

    def scroll(self, across: int, down: int) -> None:
        for axis, notches in [(HORIZONTAL, across), (VERTICAL, down)]:
            if notches:
                self._current_session().notify("PointerAxisDiscrete", "ui", axis, notches)

    def set_button(self, button: Button, is_down: bool) -> None:
        self._current_session().notify("PointerButton", "iu", BUTTONS[button], is_down)

    def _set_key(self, keysym: int, is_down: bool) -> None:
        self._current_session().notify("KeyboardKeysym", "iu", keysym, is_down)

    def _current_session(self) -> "Session":
        if not (session := self._session):
            raise ActionError(ENDED)
        return session


class Session:
    """One remote-control session with the portal. It starts on its own thread, since the user may be slow to answer."""

    def __init__(self, consent: Path | None) -> None:
        self.obstacle: str | None = ASKING
        self._consent_file = consent
        self._handle = ""
        self._signals: queue.Queue[Any] = queue.Queue()  # the portal's signals, and None to end the session
        threading.Thread(target=self._run, daemon=True).start()

    def notify(self, what: str, signature: str, *values: object) -> None:
        """Send one input event, by calling the portal's method "Notify" + `what`. `signature` types the values."""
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
        """Start the session, and hold its D-Bus connection open until the session ends.

        The portal closes the session, and any question that is open, when the connection closes.
        """
        try:
            with open_dbus_connection() as connection, DBusRouter(connection) as self._router:
                self._listen("Request", "Response")
                self._listen("Session", "Closed")
                self._start()
                self.obstacle = None
                self._signals.get()  # waits until the portal closes the session, or `end` is called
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
        """Ask for the keyboard and the pointer, with the saved token if there is one, and save the next token."""
        created = self._request("CreateSession", "", session_handle_token=("s", f"handspot{secrets.token_hex(4)}"))
        self._handle = created["session_handle"]
        options: dict[str, object] = {"types": ("u", KEYBOARD_AND_POINTER), "persist_mode": ("u", UNTIL_REVOKED)}
        if self._consent_file and self._consent_file.exists():
            token = self._consent_file.read_text()
            if token:
                options["restore_token"] = "s", token
        self._request("SelectDevices", "o", self._handle, **options)
        started = self._request("Start", "os", self._handle, "")
        if self._consent_file:
            with suppress(OSError):  # on a full disk the user is asked again
                self._consent_file.touch(0o600)
                self._consent_file.write_text(started.get("restore_token", ""))
        if not started.get("devices"):
            raise ActionError(REFUSED)

    def _request(self, method: str, signature: str, *values: object, **options: object) -> dict[str, Any]:
        """Call a method of the portal, and return the results that it later sends as a signal.

        Only one request is ever open, so the next signal is the answer to it.
        """
        options["handle_token"] = "s", f"handspot{secrets.token_hex(4)}"
        self._call(method, f"{signature}a{{sv}}", (*values, options), STARTING_S)
        signal = self._signals.get()
        if not signal or len(signal.body) != 2:  # the session has ended in place of an answer
            raise ActionError(REFUSED)
        response_code, results = signal.body
        if response_code != 0:
            raise ActionError(REFUSED)
        return {name: value for name, (_signature, value) in results.items()}

    def _call(self, method: str, signature: str, values: tuple[object, ...], timeout_s: float) -> None:
        call = new_method_call(REMOTE_DESKTOP, method, signature, values)
        reply = self._router.send_and_get_reply(call, timeout=timeout_s)
        unwrap_msg(reply)  # raises DBusErrorResponse if the reply is an error
