"""Real servers for the tests, each on a free port of this machine, with its files in a folder of its own."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import threading
import time
from contextlib import closing, contextmanager

import psycopg
from paho.mqtt.client import CallbackAPIVersion, Client
from pythonosc.osc_message import OscMessage

from tests.support.needs import program


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def eventually(condition, seconds=30):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.03)
    return value


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Service:
    def __init__(self, port, *command, **options):
        self.port, self._command, self._options = port, list(map(str, command)), options
        self.start()

    def start(self):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        self.process = subprocess.Popen(self._command, **quiet | self._options)
        eventually(lambda: listens(self.port))

    def stop(self):
        self.process.terminate()
        self.process.wait()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()


def certificate(folder):
    """A self-signed one for 127.0.0.1, and its key."""
    files = folder / "certificate.pem", folder / "key.pem"
    subject = ["-subj", "/CN=127.0.0.1", "-addext", "subjectAltName=IP:127.0.0.1"]
    command = [program("openssl"), "req", "-x509", "-newkey", "rsa:2048", "-nodes", *subject]
    subprocess.run([*command, "-out", files[0], "-keyout", files[1]], check=True, capture_output=True)
    return files


def home_made_authority(folder):
    """Its certificate, which names no usage of its key; and one that it has signed for 127.0.0.1, with the key."""
    authority, authority_key = certificate(folder)
    files = folder / "signed.pem", folder / "signed-key.pem"
    subject = [
        "-subj",
        "/CN=broker",
        "-addext",
        "subjectAltName=IP:127.0.0.1",
        "-CA",
        authority,
        "-CAkey",
        authority_key,
    ]
    command = [program("openssl"), "req", "-x509", "-newkey", "rsa:2048", "-nodes", *subject]
    subprocess.run([*command, "-out", files[0], "-keyout", files[1]], check=True, capture_output=True)
    return authority, *files


def mosquitto(folder, username, password):
    """It listens on `port`, and with TLS on `tls_port`."""
    port, tls_port, (authority, cert, key) = free_port(), free_port(), home_made_authority(folder)
    subprocess.run([program("mosquitto_passwd"), "-b", "-c", folder / "passwords", username, password], check=True)
    (folder / "mosquitto.conf").write_text(
        f"user root\npassword_file {folder / 'passwords'}\n"  # run as root, it would become a user who can't read these
        f"listener {tls_port} 127.0.0.1\ncertfile {cert}\nkeyfile {key}\nlistener {port} 127.0.0.1\n"
    )
    broker = Service(port, program("mosquitto"), "-c", folder / "mosquitto.conf")
    broker.tls_port, broker.authority = tls_port, authority.read_text()
    return broker


@contextmanager
def subscribed(broker, on_message=lambda: None):
    client, heard, ready = Client(CallbackAPIVersion.VERSION2), [], threading.Event()
    client.username_pw_set("maker", "sesame")
    client.on_message = lambda _client, _data, message: (
        on_message() or heard.append((message.topic, message.payload.decode()))
    )
    client.on_subscribe = lambda *_: ready.set()
    client.connect("127.0.0.1", broker.port)
    client.subscribe("#", qos=1)
    client.loop_start()
    assert ready.wait(10)
    yield heard
    client.disconnect()
    client.loop_stop()


class Desktop:
    """An X server without a screen. Programs that are started with `environment` run on it."""

    def __init__(self):
        command = [program("Xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "1280x800x24"]
        self._process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        self.name = f":{self._process.stdout.readline().strip()}"
        self.environment = os.environ | {"DISPLAY": self.name, "XDG_SESSION_TYPE": "x11", "WAYLAND_DISPLAY": ""}

    @contextmanager
    def window_in_front(self):
        """Gives a function that returns each key that it has been sent so far, with its modifiers."""
        from Xlib import X, display

        screen, pressed = display.Display(self.name), []
        window = screen.screen().root.create_window(0, 0, 99, 99, 0, X.CopyFromParent, event_mask=X.KeyPressMask)
        window.map()
        window.set_input_focus(X.RevertToParent, X.CurrentTime)
        screen.sync()

        def keys():
            while screen.pending_events():
                if (event := screen.next_event()).type == X.MappingNotify:
                    screen.refresh_keyboard_mapping(event)
                elif event.type == X.KeyPress:
                    pressed.append((screen.keycode_to_keysym(event.detail, 0), event.state))
            return pressed

        with closing(screen):
            yield keys

    @contextmanager
    def mouse(self):
        from Xlib import display

        with closing(display.Display(self.name)) as screen:
            yield Mouse(screen)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self._process.terminate()
        self._process.communicate()


class Mouse:
    """Watches the pointer of an X server, which it puts in the middle. Places are complex numbers."""

    def __init__(self, screen):
        from Xlib import X

        self._screen, self._root, self._buttons = screen, screen.screen().root, []
        self._root.change_attributes(event_mask=X.ButtonPressMask | X.ButtonReleaseMask)
        self._root.warp_pointer(640, 400)
        screen.sync()

    @property
    def place(self):
        pointer = self._root.query_pointer()
        return complex(pointer.root_x, pointer.root_y)

    def buttons(self):
        """Each that has gone down or up outside any window, as its number, which is negative if up, and its place."""
        from Xlib import X

        self._screen.sync()
        while self._screen.pending_events():
            if (event := self._screen.next_event()).type in (X.ButtonPress, X.ButtonRelease):
                sign = 1 if event.type == X.ButtonPress else -1
                self._buttons.append((sign * event.detail, complex(event.root_x, event.root_y)))
        return self._buttons

    def nudge(self):
        self._screen.warp_pointer(1, 0)
        self._screen.sync()

    def numbers(self):
        return [number for number, _ in self.buttons()]


class OscListener:
    def __init__(self):
        self.socket = socket.socket(type=socket.SOCK_DGRAM)
        self.socket.bind(("127.0.0.1", 0))
        self.socket.settimeout(40)
        self.port = self.socket.getsockname()[1]

    def next(self):
        message = OscMessage(self.socket.recv(4096))
        return message.address, message.params

    def until(self, argument):
        """Each message, as its address and arguments, up to the first that has this argument."""
        messages = []
        while not messages or argument not in messages[-1][1]:
            messages.append(self.next())
        return messages


def redis():
    port = free_port()
    service = Service(port, program("redis-server"), "--bind", "127.0.0.1", "--port", port, "--save", "")
    service.url = f"redis://127.0.0.1:{port}"
    return service


class Postgres(Service):
    def __init__(self):
        self._folder, port = tempfile.TemporaryDirectory(), free_port()
        account = {"cwd": self._folder.name}
        if os.geteuid() == 0:  # it refuses to run as root
            shutil.chown(self._folder.name, "nobody")
            account["user"] = "nobody"
        initialise = [program("initdb"), "--no-sync", "--username=test", "--encoding=UTF8", "--locale=C", "data"]
        subprocess.run(initialise, check=True, capture_output=True, **account)
        super().__init__(port, program("postgres"), "-D", "data", "-h", "127.0.0.1", "-p", port, "-k", "", **account)

    def start(self):
        super().start()
        ready = [program("pg_isready"), "--quiet", "--host=127.0.0.1", f"--port={self.port}", "--username=test"]
        eventually(lambda: subprocess.run(ready).returncode == 0)

    def stop(self):
        self.process.send_signal(signal.SIGINT)  # without waiting for its clients
        self.process.wait()

    def __exit__(self, *_):
        self.stop()
        self._folder.cleanup()

    def new_database(self):
        server, name = f"postgresql://test@127.0.0.1:{self.port}", f"test_{os.urandom(4).hex()}"
        with psycopg.connect(f"{server}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{server}/{name}"
