"""The default method with its shipped weights, on labelled tracks and from video.

uv run --group bench benchmarks/shipped.py RECORDINGS [TASK/PERSON ...]

RECORDINGS is the folder that docs/development.md describes. Where people are named, only they count in their task.
"""

import sys
from multiprocessing import Pool
from pathlib import Path

from benchmarks import corpus, fit_strokes
from benchmarks.judging import judged
from spotting import load, read_samples, spot
from spotting.spotters.shape.strokes.finder import fitted
from training import trials

TASKS = ["digits", "shapes", "slides", "talk", "desk", "mixed", "poses", "chat-both", "ipn", "idle", "fingers", "both"]


def strokes(pool, everyone):
    people = [person for person in everyone if person.takes]
    talks = [stream for person in everyone if person.only_talks for stream in person.streams]
    fit_strokes.report(pool, people, talks, [fitted()], [{}, {"shots": 1}])


def from_video(vocabulary, folder):
    """Each clip shows the gesture that its folder names, if the vocabulary has it, and no other."""
    design = load(vocabulary)
    shown = 0
    hits = 0
    found = 0
    for clip in sorted(folder.glob("*/*.mp4")):
        names = [one.gesture for one in spot(design.spotter(), read_samples(clip))]
        shown += clip.parent.name in design.vocabulary().gestures
        hits = hits + (clip.parent.name in names)
        found = found + len(names)
    print(f"{folder.name}: F1 {2 * hits / (shown + found):.3f}  hits {hits} of {shown}, false {found - hits}")


def main():
    video = Path(sys.argv[1], "video")
    chosen = sys.argv[2:]
    everyone = corpus.load(Path(sys.argv[1], "bench"), TASKS)
    with Pool() as pool:
        strokes(pool, [person for person in everyone if not person.has_landmarks])
    trials.report(corpus.chosen([person for person in everyone if person.has_landmarks], chosen), weights=None)
    signs = corpus.load_clips(sorted((video / "signs").iterdir()))
    for shots in (2, 1):
        turns = [corpus.turn(person, take, shots) for person in signs for take in range(3)]
        print(f"signs, taught with {shots}:", corpus.summary(list(map(judged, turns))))
    from_video(video / "drawn/exemplars", video / "drawn/clips")
    from_video("swipes", video / "flicks")


if __name__ == "__main__":
    main()
