"""The `hand` tracker beside MediaPipe Hands with two hands, on the same frames in the same run.

    uv run benchmarks/tracker.py FOLDER...    # folders of videos

MediaPipe 0.10.21 needs an older NumPy and Python, so uv runs it in an environment of its own.
"""

import pickle
import subprocess
import sys
import time
from pathlib import Path

import cv2
import numpy as np

from spotting import Tracking
from spotting.tracking.sources import Video
from tests.support.motion import GRAFFITI, Script
from tests.support.sprite import Photograph, film

PEER = """
import pickle, sys, time
import cv2, mediapipe, numpy
cv2.setNumThreads(1)
while sys.stdin.buffer.peek(1):
    clip = [numpy.frombuffer(data, "uint8").reshape(shape) for data, shape in pickle.load(sys.stdin.buffer)]
    with mediapipe.solutions.hands.Hands(max_num_hands=2) as hands:
        hands.process(numpy.zeros_like(clip[0]))  # its models load here
        began = time.process_time()
        found = [hands.process(cv2.cvtColor(frame, cv2.COLOR_BGR2RGB)).multi_hand_landmarks for frame in clip]
        print(sum(map(bool, found)), time.process_time() - began, flush=True)
"""


def made_up():
    rng, room = np.random.default_rng(0), Photograph.room()
    yield (
        "a still, empty scene",
        [[(cv2.add(room, rng.integers(0, 7, (480, 640, 3), np.uint8)), n / 30) for n in range(200)]],
    )
    clips = []
    for digit, centre in zip("238", [(1.1, 0.3), (0.25, 0.25), (0.65, 0.6)], strict=True):
        track = Script(jitter=0).draw(GRAFFITI[digit], centre=centre, height=0.1, speed=0.15, before=0).track
        clips.append(list(zip(film(track, Photograph(45)), track.t, strict=True)))
    yield "the sprite, 45 px high", clips


def main():
    cv2.setNumThreads(1)
    command = ["uv", "run", "--isolated", "--no-project", "--python=3.11", "--with=mediapipe==0.10.21"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    filmed = ((folder, (list(Video(file)) for file in sorted(Path(folder).rglob("*.mp4")))) for folder in sys.argv[1:])
    with subprocess.Popen([*command, "python", "-c", PEER], **pipes) as peer:
        for title, clips in [*filmed, *made_up()]:
            totals = np.zeros(5)
            for clip in clips:
                pickle.dump([(frame.tobytes(), frame.shape) for frame, _ in clip], peer.stdin)
                peer.stdin.flush()
                tracker, began = Tracking().make(), time.process_time()
                found = sum(tracker.update(frame, t).seen for frame, t in clip)
                totals += len(clip), found, time.process_time() - began, *map(float, peer.stdout.readline().split())
            _, found, cpu, peer_found, peer_cpu = totals / totals[0]
            print(
                f"{title}: hand in {found:.1%} of frames (MediaPipe {peer_found:.1%}), "
                f"{1e3 * cpu:.1f} ms a frame, {cpu / peer_cpu:.2f} of its {1e3 * peer_cpu:.1f}"
            )


if __name__ == "__main__":
    main()
