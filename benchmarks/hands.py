"""Whether the tracker tells a hand's side, and whether real gestures still fire beside another person's hand.

uv run --group bench benchmarks/hands.py RECORDINGS    # the folder that docs/development.md describes
"""

import sys
from collections import Counter
from pathlib import Path

import cv2
import numpy as np

from spotting import Track, Tracking, load, spot
from spotting.tracking.sources import Video
from tests.support.sprite import side_by_side

STARTERS = {"signs": "poses", "flicks": "basics"}
FRAMES_FOR_SIDE = 45


def tracked(clip):
    tracker = Tracking().make()
    return Track.of(hand for frame, t in clip for hand in tracker.hands(frame, t))


def side_in(clip):
    sides = Counter(sample.side for sample in tracked(clip).seen())
    return max(sides, key=sides.get, default=None)


def fired_beside(spotter, clip, other):
    """By the clip's own hands, which a mirror shows on the right."""
    track = tracked(side_by_side(clip, other)).seen()
    border = other[0].shape[1] / len(other[0])
    own = {hand for hand in set(track.hand) if np.median(track.xy[track.hand == hand, 0]) > border}
    return {found.gesture for found in spot(spotter, track) if found.hand in own}


def main():
    cv2.setNumThreads(1)
    video = Path(sys.argv[1], "video")
    other = [frame for frame, _ in Video(video / "webcam/doorway.mp4")][50:]
    opposite = []
    still_fire = []
    for folder, starter in STARTERS.items():
        spotter = load(starter).spotter()
        for file in sorted((video / folder).rglob("*.mp4")):
            clip = list(Video(file))
            start = clip[:FRAMES_FOR_SIDE]
            sides = {side_in(start), side_in((np.ascontiguousarray(frame[:, ::-1]), t) for frame, t in start)}
            if sides != {None}:
                opposite.append(sides == {"left", "right"})
            if alone := {found.gesture for found in spot(spotter, tracked(clip))}:
                still_fire.append(bool(alone & fired_beside(spotter, clip, other)))
    print(f"{sum(opposite)} of {len(opposite)} clips get the opposite side in a mirror")
    print(f"{sum(still_fire)} of the {len(still_fire)} that fire alone do so beside another hand")
    print("the webcam's right hands:", *(side_in(Video(file)) for file in sorted((video / "webcam").glob("*.mp4"))))


if __name__ == "__main__":
    main()
