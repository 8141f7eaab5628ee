"""Wayland's RemoteDesktop portal on a D-Bus session of its own: GNOME's real one, and a stand-in for a newer one."""

import os
import subprocess
import tempfile
import threading
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from jeepney import DBusAddress, HeaderFields, MessageType, new_method_call, new_method_return, new_signal
from jeepney.bus_messages import message_bus
from jeepney.io.blocking import open_dbus_connection

from tests.support.needs import program
from tests.support.services import eventually
from webapp.actions.desktop.portal import BUS_NAME, PATH

MUTTER = "org.gnome.Mutter.RemoteDesktop"
SHIFT, ALT = 0xFFE1, 0xFFE9
# Without folders of services, so that the bus starts no program by itself.
BUS = """<busconfig><type>session</type><listen>unix:dir={}</listen><policy context="default">
<allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/></policy></busconfig>"""


@contextmanager
def running(command, **options):
    with subprocess.Popen(command, text=True, stderr=subprocess.DEVNULL, **options) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def session_bus():
    """Gives the variables of a Wayland session that has it."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        Path(folder, "bus.conf").write_text(BUS.format(folder))
        command = [program("dbus-daemon"), f"--config-file={folder}/bus.conf", "--print-address"]
        with running(command, stdout=subprocess.PIPE) as bus:
            address = bus.stdout.readline().strip()
            yield {"DBUS_SESSION_BUS_ADDRESS": address, "XDG_RUNTIME_DIR": folder, "WAYLAND_DISPLAY": "wayland-test"}


class Gnome(ExitStack):
    """Mutter without a screen, and its portal."""

    def __init__(self, session):
        super().__init__()
        own = {"XDG_CURRENT_DESKTOP": "GNOME", "HOME": session["XDG_RUNTIME_DIR"], "GSK_RENDERER": "cairo"}
        self._environment = os.environ | session | own | {"GTK_A11Y": "none", "GTK_USE_PORTAL": "0", "LC_ALL": "C"}
        self._bus = self.enter_context(open_dbus_connection(session["DBUS_SESSION_BUS_ADDRESS"]))

    def start(self):
        screen = ["--headless", "--no-x11", "--wayland-display=wayland-test", "--virtual-monitor=1280x800"]
        self._run(program("pipewire"))
        for name, command in [
            (MUTTER, [program("mutter"), *screen]),
            ("org.freedesktop.impl.portal.desktop.gnome", [program("xdg-desktop-portal-gnome")]),
            (BUS_NAME, [program("xdg-desktop-portal")]),
        ]:
            self._run(*command)
            eventually(lambda name=name: self._bus.send_and_get_reply(message_bus.NameHasOwner(name)).body[0], 90)
        [self._keyboard] = self._call("/org/gnome/Mutter/RemoteDesktop", MUTTER, "CreateSession")
        self._call(self._keyboard, f"{MUTTER}.Session", "Start")
        self._press(SHIFT)  # which makes the keyboard appear

    def consent(self, has_answered):
        """As its user would: Space allows remote interaction, and Alt+S shares once that switch has slid over."""
        self._press(ord(" "))
        eventually(lambda: has_answered() or self._press(ALT, ord("s")))

    def window(self):
        """Opens one. Gives the list of the lines in which it tells what it is sent."""
        process, lines = self._run("stdbuf", "-oL", program("wev"), stdout=subprocess.PIPE), []

        def read():
            with suppress(ValueError):
                lines.extend(process.stdout)

        threading.Thread(target=read, daemon=True).start()
        return lines

    def _press(self, *keysyms):
        for key in [*((keysym, True) for keysym in keysyms), *((keysym, False) for keysym in keysyms[::-1])]:
            self._call(self._keyboard, f"{MUTTER}.Session", "NotifyKeyboardKeysym", "ub", key)

    def _run(self, *command, stdout=subprocess.DEVNULL):
        return self.enter_context(running(command, env=self._environment, stdout=stdout))

    def _call(self, path, interface, *call):
        return self._bus.send_and_get_reply(new_method_call(DBusAddress(path, MUTTER, interface), *call)).body


class StandIn:
    """Version 2 of the portal, which remembers consent. Its user `consents` whenever they are asked, or not."""

    def __init__(self, session):
        self.consents, self.questions, self.notified = True, 0, []
        self._token, self._given = None, None
        self._bus = open_dbus_connection(session["DBUS_SESSION_BUS_ADDRESS"])
        self._bus.send_and_get_reply(message_bus.RequestName(BUS_NAME))
        threading.Thread(target=self._serve, daemon=True).start()

    def end_session(self):
        self._signal(f"{PATH}/session/1", "Session", "Closed", "a{sv}", ({},))

    def _serve(self):
        with suppress(ConnectionError), self._bus:
            while call := self._bus.receive():
                if call.header.message_type == MessageType.method_call:
                    self._answer(call, call.header.fields[HeaderFields.member])

    def _answer(self, call, method):
        if method.startswith("Notify"):
            self.notified.append((method.removeprefix("Notify"), *call.body[2:]))
            self._bus.send(new_method_return(call))
            return
        options = {name: value for name, (_, value) in call.body[-1].items()}
        request = f"{PATH}/request/1/{options['handle_token']}"
        self._bus.send(new_method_return(call, "o", (request,)))
        self._signal(request, "Request", "Response", "ua{sv}", self._response(method, options))

    def _response(self, method, options):
        if method == "CreateSession":
            return 0, {"session_handle": ("s", f"{PATH}/session/1")}
        if method == "SelectDevices":
            self._given, self._persists = options.get("restore_token"), options.get("persist_mode") == 2
            return 0, {}
        is_remembered = self._given and self._given == self._token
        self.questions += not is_remembered
        if not (is_remembered or self.consents):
            return 1, {}
        self._token = os.urandom(8).hex() if self._persists else ""
        return 0, {"devices": ("u", 3), "restore_token": ("s", self._token)}

    def _signal(self, path, interface, *signal):
        self._bus.send(new_signal(DBusAddress(path, interface=f"org.freedesktop.portal.{interface}"), *signal))
