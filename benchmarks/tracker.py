"""The `hand` tracker beside MediaPipe Hands with two hands, on the same frames in the same run; and its range.

    uv run --group bench benchmarks/tracker.py RECORDINGS    # the folder that docs/development.md describes

MediaPipe 0.10.21 needs an older NumPy and Python, so uv runs it in an environment of its own.
"""

import itertools
import pickle
import subprocess
import sys
import time
from pathlib import Path

import cv2
import numpy as np

from spotting import Track, Tracking, Vocabulary
from spotting.tracking.sources import Video
from tests.support.motion import GRAFFITI, Script, spotted
from tests.support.sprite import Photograph, film, follow, side_by_side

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
        two = sum(len(hands or []) > 1 for hands in found)
        print(sum(map(bool, found)), two, time.process_time() - began, flush=True)
"""


def noisy(frames):
    rng = np.random.default_rng(0)
    return [(cv2.add(frame, rng.integers(0, 7, frame.shape, np.uint8)), n / 30) for n, frame in enumerate(frames)]


def clips_in(folder):
    return (list(Video(file)) for file in sorted(folder.rglob("*.mp4")))


def filmed(video):
    """The clips beside which another is put were not used in tuning."""
    for name in ["drawn/clips", "flicks", "webcam", "nobody"]:
        yield name, clips_in(video / name)
    moving = [frame for frame, _ in Video(video / "webcam/doorway.mp4")][50:]
    resting = [frame for frame, _ in Video(video / "webcam/ceiling.mp4")][:75]
    for title, other in [("two moving hands", moving), ("one moving and one at rest", resting)]:
        clips = itertools.chain(
            clips_in(video / "flicks"), itertools.islice(clips_in(video / "drawn/clips"), 0, None, 3)
        )
        yield title, (side_by_side(clip, other) for clip in clips)


def made_up():
    yield "a still, empty room", [noisy([Photograph.room()] * 300)]
    t = np.arange(300) / 30
    sway = np.column_stack([np.sin(1.3 * t) + 0.2 * np.sin(23 * t), np.cos(0.9 * t) + 0.2 * np.sin(31 * t)])
    yield "a hand that hardly moves", [noisy(film(Track.through(t, [1, 0.3] + 0.006 * sway), Photograph()))]


def afar(lines, height):
    """The hand comes, draws each digit at its own scale, and leaves. The takes are from close by."""
    near = {
        digit: Script(jitter=0).draw(stroke, centre=(1, 0.35), before=0, after=0).track
        for digit, stroke in GRAFFITI.items()
    }
    vocabulary = Vocabulary({digit: {"1": follow(film(track, Photograph()), track)} for digit, track in near.items()})
    script = Script(jitter=0).away(1)
    scale = height / lines / (165 / 480)
    for digit, centre in zip(GRAFFITI, itertools.cycle([(1.1, 0.3), (0.25, 0.25), (0.65, 0.6), (0.2, 0.7)])):
        script.draw(GRAFFITI[digit], centre=centre, height=0.32 * scale, speed=0.55 * scale).away(1.2)
    truth = script.track
    room = cv2.resize(Photograph.room(), (lines * 4 // 3, lines), interpolation=cv2.INTER_CUBIC)
    found = follow((frame for frame, _ in noisy(film(truth, Photograph(height), room))), truth)
    share = np.sum(np.linalg.norm(found.xy - truth.xy, axis=1) < 0.03) / len(truth.seen())
    print(
        f"a hand {height} px high in {lines} lines: fingertip in {share:.1%} of its frames,",
        f"digits {' '.join(spotted(vocabulary, found))}",
    )


def main():
    cv2.setNumThreads(1)
    command = ["uv", "run", "--isolated", "--no-project", "--python=3.11", "--with=mediapipe==0.10.21"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([*command, "python", "-c", PEER], **pipes) as peer:
        for title, clips in itertools.chain(filmed(Path(sys.argv[1], "video")), made_up()):
            totals = np.zeros(7)
            for clip in clips:
                pickle.dump([(frame.tobytes(), frame.shape) for frame, _ in clip], peer.stdin)
                peer.stdin.flush()
                theirs = map(float, peer.stdout.readline().split())
                tracker = Tracking().make()
                began = time.process_time()
                counts = np.array([sum(hand.seen for hand in tracker.hands(frame, t)) for frame, t in clip])
                totals += len(clip), np.sum(counts > 0), np.sum(counts > 1), time.process_time() - began, *theirs
            _, one, two, cpu, peer_one, peer_two, peer_cpu = totals / totals[0]
            print(
                f"{title}: a hand in {one:.1%} of frames and two in {two:.1%} "
                f"(MediaPipe {peer_one:.1%}, {peer_two:.1%}), "
                f"{1e3 * cpu:.1f} ms a frame, {cpu / peer_cpu:.2f} of its {1e3 * peer_cpu:.1f}",
                flush=True,
            )
    afar(480, 45)
    afar(720, 52)


if __name__ == "__main__":
    main()
