"""A plain baseline for poses and motions: dtaidistance's subsequence DTW on the landmarks, with its best threshold.

uv run --group bench benchmarks/baseline.py FOLDER [TASK/PERSON ...]    # labelled tracks, as corpus.py lays them out
"""

import sys
from collections import defaultdict

import numpy as np
from dtaidistance.subsequence.dtw import subsequence_alignment

from benchmarks import corpus
from spotting.evaluation.grades import Grades
from spotting.motion.seats import split_by_hand
from spotting.spotters.base import Detection
from spotting.spotters.shape.learned.frames import landmark_frames, palm_centre, size_of
from training.trials import trials_of

TASKS = ["ipn", "fingers", "both"]
FRAME_S = 0.08
SPEED_WEIGHT = 8  # of the palm's step, against the landmarks round it
MATCHES = 3  # of each take in a minute


def series_of(track, sides):
    """The frames' times, and for each hand its landmarks round the palm and the palm's step. A lost hand is zeros."""
    times = np.arange(track.t[0], track.t[-1], FRAME_S)
    parts = []
    for side in sides:
        hand = landmark_frames([track[track.sides == side] if side else split_by_hand(track)[0]], times)[:, 0]
        size = 1 if np.isnan(hand).all() else size_of(hand)
        palm = palm_centre(hand)
        step = np.diff(palm[:, 0, :2], axis=0, prepend=palm[:1, 0, :2])
        parts += [(hand - palm).reshape(len(times), -1) / size, SPEED_WEIGHT * step / size]
    return times, np.nan_to_num(np.hstack(parts)).astype(float)


def matches_in(stream, takes):
    """The cheapest that don't overlap. A detection's score is its cost."""
    sides = [1, -1] if stream.track.has_several_hands else [None]
    (times, series) = series_of(stream.track, sides)
    found = []
    for gesture, some in takes.items():
        for query in (series_of(take, sides)[1] for take in some):
            for match in subsequence_alignment(query, series, use_c=True).kbest_matches(
                1 + int(MATCHES * stream.track.duration / 60)
            ):
                start, end = times[match.segment]
                found.append(Detection(gesture, start, end, end, match.value * len(query) ** 0.5))
    kept = []
    for one in sorted(found, key=lambda one: one.score):
        if one.start < one.end and all(one.end < other.start or other.end < one.start for other in kept):
            kept.append(one)
    return kept


def main():
    found = defaultdict(list)
    for title, person in trials_of(corpus.chosen(corpus.load(sys.argv[1], TASKS), sys.argv[2:])):
        if title in TASKS:
            found[title] += [(stream, matches_in(stream, person.takes)) for stream in person.streams]
    for task, results in found.items():
        costs = [one.score for _, matches in results for one in matches]
        graded = []
        for threshold in np.quantile(costs, np.linspace(0.05, 1, 39)):
            graded.append(Grades())
            for stream, matches in results:
                graded[-1].add(stream, [one for one in matches if one.score <= threshold])
        print(f"{task}: F1 {max(grades.figures()['f1'] for grades in graded):.3f}", flush=True)


if __name__ == "__main__":
    main()
