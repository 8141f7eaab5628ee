"""How many cameras a core serves, and whether memory stays flat while clients come and go.

    uv run benchmarks/load.py capacity
    uv run benchmarks/load.py churn [MINUTES]

The server has accounts and one worker. Each camera behaves as a page does, with one frame in flight and the
rest dropped, and shows a hand that never stops drawing. For capacity the worker is held to one core, on Linux.
"""

import itertools
import random
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cv2
import numpy as np
import psutil

from spotting import Tracking
from tests.support.harness import Server, add_users
from tests.support.motion import GRAFFITI, Script
from tests.support.sprite import Photograph, film, jpeg
from webapp.live.jpeg import decode

SECONDS = 15
KEEPS_UP = 0.95  # of the frames


def footage():
    script = Script()
    for digit in "32583":
        script.draw(GRAFFITI[digit], centre=(0.9, 0.35), before=0.2, after=0.3)
    track = script.track.between(script.labels[0].start, script.labels[-1].start)
    return list(map(jpeg, film(track, Photograph())))


def camera(server, http, frames, fps, seconds, flag="may_fire"):
    """The lag of each frame that is answered, from its capture."""
    lags = []
    last = -1
    with server.socket(http) as socket:
        socket.call("open", {"vocabulary": "digits"})
        began = time.perf_counter() + random.random() / fps
        while (number := max(int((time.perf_counter() - began) * fps), last + 1)) < seconds * fps:
            time.sleep(max(began + number / fps - time.perf_counter(), 0))
            frame = {"t": number / fps, "jpeg": frames[number * 30 // fps % len(frames)], "dropped": number - last - 1}
            assert "results" in socket.call("frame", frame | {flag: True})
            lags.append(time.perf_counter() - began - number / fps)
            last = number
    return lags


def capacity(server, worker, frames):
    cv2.setNumThreads(1)
    tracker = Tracking().make()
    began = time.process_time()
    for number, frame in enumerate(frames):
        tracker.update(decode(frame), number / 30)
    alone = (time.process_time() - began) / len(frames)
    print(f"decoding and tracking alone: {1e3 * alone:.1f} ms a frame")
    for thread in worker.threads():
        psutil.Process(thread.id).cpu_affinity([0])
    psutil.Process().cpu_affinity(list(range(1, psutil.cpu_count())))
    http = server.sign_in("load")
    for fps in (30, 15):
        for cameras in itertools.count(1):
            with ThreadPoolExecutor(cameras) as pool:
                before = sum(worker.cpu_times()[:2])
                runs = [pool.submit(camera, server, http, frames, fps, SECONDS) for _ in range(cameras)]
                lags = np.concatenate([run.result() for run in runs])
            cpu = (sum(worker.cpu_times()[:2]) - before) / len(lags)
            share = len(lags) / (cameras * fps * SECONDS)
            print(
                f"{cameras} at {fps} frames/s: {share:.0%} answered, p95 lag {1e3 * np.percentile(lags, 95):.0f} ms, "
                f"{1e3 * cpu:.1f} ms of CPU a frame ({cpu / alone:.2f} of that), "
                f"{worker.memory_info().rss / 1e6:.0f} MB"
            )
            if share < KEEPS_UP:
                break
    print(f"a frame is {np.mean(list(map(len, frames))) / 1e3:.0f} kB")


def churn(server, worker, frames, minutes="20"):
    http = server.sign_in("load")
    end = time.monotonic() + 60 * float(minutes)
    memory = []

    def visits():
        count = 0
        while time.monotonic() < end:
            camera(server, http, frames, 15, random.uniform(0.5, 3))
            time.sleep(random.uniform(0, 3))
            count += 1
        return count

    with ThreadPoolExecutor(3) as pool:
        runs = [pool.submit(visits) for _ in range(3)]
        while time.monotonic() < end:
            memory.append(worker.memory_info().rss / 1e6)
            time.sleep(1)
    print(f"{sum(run.result() for run in runs)} visits; median MB in each tenth of {minutes} minutes:", end=" ")
    print(*(round(np.median(tenth)) for tenth in np.array_split(memory, 10)))


def main():
    with tempfile.TemporaryDirectory() as data:
        add_users(Path(data), "load")
        with Server(Path(data), "--accounts", "--cameras", 50) as server:
            [worker] = psutil.Process(server.process.pid).children()
            {"capacity": capacity, "churn": churn}[sys.argv[1]](server, worker, footage(), *sys.argv[2:])


if __name__ == "__main__":
    main()
