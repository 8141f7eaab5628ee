"""The memory of `handspot run` over time, with a hand that keeps coming, a binding, edits, and a stream that is cut.

uv run --group bench benchmarks/all_day.py MINUTES
"""

import itertools
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil

from tests.support.harness import Server
from tests.support.motion import slide_gestures
from tests.support.services import OscListener
from tests.support.sprite import Photograph, film, jpeg
from tests.support.streams import MjpegCamera, Run

ROUNDS_BETWEEN_UPSETS = 10


def main():
    frames = [jpeg(frame) for frame in film(slide_gestures("next", "previous"), Photograph())]
    osc = OscListener()
    with tempfile.TemporaryDirectory() as data, Server(Path(data)) as server, MjpegCamera(Photograph.room()) as camera:
        api = server.api()
        api("POST", "/vocabularies", name="shelf", copy_of="slides")
        api("POST", "/vocabularies/1/actions", gesture="next", action={"kind": "osc", "port": osc.port})
        with Run("--camera", camera.url, "--vocabulary", "shelf", "--data", data) as run:
            run.says("watching")
            process = psutil.Process(run.process.pid)
            memory = []
            end = time.monotonic() + 60 * float(sys.argv[1])
            for count in itertools.takewhile(lambda _: time.monotonic() < end, itertools.count(1)):
                camera.play(frames)
                memory.append(process.memory_info().rss / 1e6)
                if count % ROUNDS_BETWEEN_UPSETS == 0:
                    api("PATCH", "/vocabularies/1", name=f"shelf {count}")
                    camera.stop()
                    camera.start()
                    run.says("is back", count // ROUNDS_BETWEEN_UPSETS)
    tenths = ", ".join(f"{np.median(part):.0f}" for part in np.array_split(memory, 10))
    print(f"{len(run.printed)} of {2 * len(memory)} gestures; median memory in each tenth: {tenths} MB")


if __name__ == "__main__":
    main()
