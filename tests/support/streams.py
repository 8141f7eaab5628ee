"""Cameras on the network, and `handspot run` before them."""

import json
import ssl
import subprocess
import threading
import time
from collections import deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.support.harness import HANDSPOT
from tests.support.needs import ROOT, need
from tests.support.services import Service, eventually, free_port
from tests.support.sprite import jpeg


class MjpegCamera:
    """It shows the last frame that it has played, at 30 frames a second."""

    def __init__(self, first, boundary_last=False, certificate=None):
        self._boundary_last, self._certificate = boundary_last, certificate
        self.port, self._shown, self._waiting = free_port(), jpeg(first), deque()
        self.url = f"{'https' if certificate else 'http'}://127.0.0.1:{self.port}/shelf"
        self.start()

    def play(self, frames):
        """Returns once a viewer has been sent them all."""
        self._waiting.extend([frame if isinstance(frame, bytes) else jpeg(frame) for frame in frames])
        eventually(lambda: not self._waiting, 60)

    def start(self):
        camera, self._cut = self, threading.Event()

        class Viewer(BaseHTTPRequestHandler):
            def do_GET(self):
                self.wfile.write(b"HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace; boundary=next\r\n\r\n")
                cut, due = camera._cut, time.monotonic()
                while not cut.wait(max((due := due + 1 / 30) - time.monotonic(), 0)):
                    camera._shown = frame = camera._waiting.popleft() if camera._waiting else camera._shown
                    part = b"Content-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n%b\r\n" % (len(frame), frame)
                    self.wfile.write(part + b"--next\r\n" if camera._boundary_last else b"--next\r\n" + part)

        self._server = ThreadingHTTPServer(("127.0.0.1", self.port), Viewer)
        self._server.handle_error = lambda *_: None  # a viewer has left
        if self._certificate:
            tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            tls.load_cert_chain(*self._certificate)
            self._server.socket = tls.wrap_socket(self._server.socket, server_side=True)
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    def stop(self):
        self._cut.set()
        self._server.shutdown()
        self._server.server_close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()


def rtsp_relay(camera, *options):
    """GStreamer's server, with the same pictures."""
    command = ["/usr/bin/python3", "-I", ROOT / "tests/support/rtsp_server.py"]
    probe = "import gi; gi.require_version('GstRtspServer', '1.0')"
    need(subprocess.run([*command[:2], "-c", probe], capture_output=True).returncode == 0, "GStreamer's RTSP server")
    relay = Service(port := free_port(), *command, port, camera.url, *options)
    relay.url = f"{'rtsps' if '--tls' in options else 'rtsp'}://127.0.0.1:{port}/shelf"
    return relay


class Run:
    def __init__(self, *arguments, command=HANDSPOT):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        self.process = subprocess.Popen([*command, "run", "--json", *map(str, arguments)], **pipes)
        self.printed, self.warnings = [], []
        for pipe, lines, read in [
            (self.process.stdout, self.printed, json.loads),
            (self.process.stderr, self.warnings, str),
        ]:
            threading.Thread(target=lines.extend, args=[map(read, pipe)], daemon=True).start()

    def says(self, words, count=1):
        eventually(lambda: sum(words in line for line in self.warnings) >= count, 60)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.status = self.process.wait(10)
