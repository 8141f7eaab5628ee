"""The time from the frame that decides a gesture to its receiver, for each kind of action; and a slow listener's cost.

    uv run --group bench benchmarks/actions.py

A real server is sent frames of a red ball, as fast as a camera gives them. Each time runs from sending the frame
that is answered with the detection, so it includes decoding, tracking and spotting. It needs Xvfb and Mosquitto.
"""

import socket
import statistics
import tempfile
import threading
import time
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import psutil
import requests
import socketio
from Xlib import X, display

from spotting import Sample
from spotting.vocabulary.starters.strokes import SLIDES
from tests.support import services
from tests.support.glove import Camera, picture
from tests.support.harness import Server
from tests.support.motion import Script
from tests.support.sprite import jpeg
from webapp.accounts.owner import PROOF_HEADER

ROUNDS = 9
GESTURE = [jpeg(picture(sample)) for sample in Script().draw(SLIDES["next"][0], after=0.6).track]


class Arrivals(list):
    def note(self, *_):
        self.append(time.perf_counter())

    def of(self, items):
        """Notes each of them as it comes, on a thread of its own."""
        threading.Thread(target=lambda: [self.note() for _ in items], daemon=True).start()


def send(camera, frame):
    """When it was sent, how long its answer took, and whether that had a detection."""
    camera.t += 1 / 30
    sent = time.perf_counter()
    answer = camera.socket.call("frame", {"t": camera.t, "jpeg": frame, "may_fire": True})
    seconds = time.perf_counter() - sent
    time.sleep(max(1 / 30 - seconds, 0) if answer["results"][0]["lanes"][0]["waiting"] else 0.003)
    return sent, seconds, bool(answer["results"][0]["lanes"][0]["detections"])


def delay_ms(camera, arrivals):
    delays = []
    for _ in range(ROUNDS):
        arrivals.clear()
        for frame in GESTURE:
            sent, _, has_decided = send(camera, frame)
            if has_decided:
                delays.append(services.eventually(lambda: arrivals)[0] - sent)
    return 1000 * statistics.median(delays)


def actions(stack, folder, desktop, arrivals):
    """One of each kind, with a receiver that notes its arrival."""

    class Hook(BaseHTTPRequestHandler):
        def do_POST(self):
            arrivals.note()
            self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n")

    hook = HTTPServer(("127.0.0.1", 0), Hook)
    osc = services.OscListener()
    threading.Thread(target=hook.serve_forever, daemon=True).start()
    osc.socket.settimeout(None)
    arrivals.of(iter(osc.next, None))
    screen = display.Display(desktop.name)
    screen.screen().root.change_attributes(event_mask=X.KeyPressMask | X.ButtonPressMask)
    screen.sync()
    arrivals.of(iter(screen.next_event, None))
    broker = stack.enter_context(services.mosquitto(folder, "maker", "sesame"))
    stack.enter_context(services.subscribed(broker, arrivals.note))
    printing = ["bash", "-c", f"printf '/a\\0\\0,\\0\\0\\0' > /dev/udp/127.0.0.1/{osc.port}"]
    return [
        {"kind": "keys", "keys": "b"},
        {"kind": "click"},
        {"kind": "scroll"},
        {"kind": "program", "arguments": printing},
        {"kind": "osc", "port": osc.port},
        {"kind": "mqtt", "port": broker.port, "username": "maker", "password": "sesame"},
        {"kind": "webhook", "url": f"http://127.0.0.1:{hook.server_port}/"},
    ], osc.port


def time_bindings(api, camera, bindings, arrivals):
    for action in bindings:
        binding = api("POST", "/vocabularies/1/actions", gesture="next", action=action)["id"]
        camera.open()
        print(f"{action['kind']:22} {delay_ms(camera, arrivals):5.1f} ms", flush=True)
        api("PATCH", f"/actions/{binding}", deleted=True)


def time_listeners(server, token, camera, arrivals):
    program = socketio.Client()
    program.on("gesture", arrivals.note, namespace="/events")
    program.connect(server.origin, namespaces=["/events"], auth={"token": token}, transports=["websocket"])
    print(f"{'Socket.IO':22} {delay_ms(camera, arrivals):5.1f} ms")
    program.disconnect()
    events = requests.get(f"{server.origin}/events?token={token}", stream=True)
    arrivals.of(line for line in events.iter_lines(None) if line.startswith(b"data"))
    print(f"{'server-sent events':22} {delay_ms(camera, arrivals):5.1f} ms")


def cost_of_frames(server, camera):
    frames = [jpeg(picture(Sample(0, 0.5 + n / 500, 0.5))) for n in range(2)] * 1000
    seconds = statistics.median(send(camera, frame)[1] for frame in frames)
    return f"{1000 * seconds:.2f} ms a frame, {psutil.Process(server.process.pid).memory_info().rss / 1e6:.1f} MB"


def main():
    threading.excepthook = lambda _: None  # receivers lose their servers in the end
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        desktop = stack.enter_context(services.Desktop())
        arrivals = Arrivals()
        server = stack.enter_context(Server(folder / "data", env=desktop.environment))
        api = server.api()
        api.http.headers[PROOF_HEADER] = server.token
        api("POST", "/vocabularies", name="mine", copy_of="slides")
        for switch in ["/keys", "/mouse", "/programs", "/arming"]:
            api("PUT", switch, on=True)
        camera = Camera(stack.enter_context(server.socket()), "1", proof=server.token)
        bindings, osc_port = actions(stack, folder, desktop, arrivals)
        time_bindings(api, camera, bindings, arrivals)
        api("PATCH", "/osc-feed", on=True, port=osc_port)
        print(f"{'the OSC feed':22} {delay_ms(camera, arrivals):5.1f} ms")
        api("PATCH", "/osc-feed", on=False)
        token = api("POST", "/tokens", name="benchmark")["token"]
        time_listeners(server, token, camera, arrivals)
        cost_of_frames(server, camera)  # which fills the stream's own memory of the past
        print("nobody listens to the hands:", cost_of_frames(server, camera))
        with requests.get(f"{server.origin}/events?token={token}&hands=1", stream=True) as quick:
            Arrivals().of(quick.iter_content(None))
            print("a listener reads them all:  ", cost_of_frames(server, camera))
            quick.raw.shutdown()
        deaf = stack.enter_context(socket.create_connection(("127.0.0.1", server.port)))
        deaf.sendall(f"GET /events?token={token}&hands=1 HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        print("a listener reads nothing:   ", cost_of_frames(server, camera), flush=True)


if __name__ == "__main__":
    main()
