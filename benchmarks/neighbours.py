"""One user's camera, while another repeats the heaviest requests that the limits allow, four at a time.

Memory is the proportional set size of the server's processes together, which only Linux gives.
"""

import contextlib
import itertools
import json
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil

from benchmarks.load import camera, footage
from spotting.design import Design
from spotting.formats.archive import write_archive
from spotting.synthetic.acting import drawing
from spotting.synthetic.hand import POINTING
from spotting.track import rounded_landmarks
from tests.support.costly import long_replay, long_takes, wandering
from tests.support.harness import Server, add_users
from tests.support.motion import alphabet
from webapp.wire import rows_of

# for each kind; and for which a request is waited for, as by someone who reloads
SECONDS = 12
PATIENCE_S = 10


def heavy_requests(server, http):
    """By title: the method, the path and the body."""
    largest = write_archive(Design.of(alphabet(1000, takes=5)))
    hand = drawing(wandering(2400, 0), POINTING)
    long, large = (
        str(http.post(f"{server.origin}/api/imports?name={name}", export).json()["id"])
        for name, export in [("long", long_takes()), ("large", largest)]
    )
    recording = json.dumps(
        {"name": "a", "samples": rows_of(replace(hand, landmarks=rounded_landmarks(hand.landmarks)))}
    )
    answer = http.post(f"{server.origin}/api/recordings", recording)
    assert answer.ok, answer.text
    saved = answer.json()["id"]
    evaluation = json.dumps({"vocabulary": large, "recordings": [saved], "method": "shape"})
    return large, {
        "a replay of ten long tables": ("POST", "/replay", json.dumps(long_replay(long))),
        "saving the longest recording": ("POST", "/recordings", recording),
        "fetching it": ("GET", f"/recordings/{saved}", None),
        "evaluating 5,000 takes on it": ("POST", "/evaluation", evaluation),
        "checking them": ("GET", f"/vocabularies/{large}/check", None),
        "listing them": ("GET", f"/vocabularies/{large}", None),
    }


def trial(title, server, frames, ask):
    victim = server.sign_in("victim")
    done = threading.Event()
    outcomes = Counter()
    peak = 0

    def repeat():
        while not done.is_set():
            try:
                outcomes[ask()] += 1
            except Exception as error:
                outcomes[type(error).__name__] += 1

    with ThreadPoolExecutor(5) as pool:
        for _ in range(4 if ask else 0):
            pool.submit(repeat)
        lags = pool.submit(camera, server, victim, frames, 15, SECONDS)
        master = psutil.Process(server.process.pid)
        while not lags.done():
            with contextlib.suppress(psutil.NoSuchProcess):
                peak = max(peak, sum(p.memory_full_info().pss for p in [master, *master.children(recursive=True)]))
            time.sleep(0.2)
        done.set()
    print(f"{title:32} p95 lag {1e3 * np.percentile(lags.result(), 95):4.0f} ms  {peak / 1e6:4.0f} MB", dict(outcomes))


def main():
    with tempfile.TemporaryDirectory() as data:
        add_users(Path(data), "victim", "greedy")
        with Server(Path(data), "--accounts") as server:
            http = server.sign_in("greedy")
            frames = footage()
            http.headers["Content-Type"] = "application/json"
            large, requests = heavy_requests(server, http)
            trial("alone", server, frames, None)
            for title, (method, path, body) in requests.items():

                def ask(method=method, url=f"{server.origin}/api{path}", body=body):
                    return http.request(method, url, data=body, timeout=PATIENCE_S).status_code

                trial(title, server, frames, ask)
            methods = itertools.cycle(["shape", "cdpps", "hmm"])

            def open_stream():
                with server.socket(http) as socket:
                    opening = {"vocabulary": large, "lanes": [{"method": next(methods)}]}
                    return socket.call("open", opening, timeout=PATIENCE_S).get("error", "opened")

            trial("opening streams with them", server, frames, open_stream)


if __name__ == "__main__":
    main()
