"""The default method with its shipped weights, on labelled tracks and from video.

uv run --group bench benchmarks/shipped.py RECORDINGS    # the folder that docs/development.md describes
"""

import sys
from multiprocessing import Pool
from pathlib import Path

from benchmarks import corpus, fit_hands, fit_strokes
from spotting import load, read_samples, spot
from spotting.spotters.shape.spotter import fitted

TASKS = ["digits", "shapes", "slides", "talk", "desk", "mixed", "poses", "chat"]


def strokes(pool, everyone):
    people = [person for person in everyone if person.takes]
    talks = [stream for person in everyone if person.only_talks for stream in person.streams]
    fit_strokes.report(pool, people, talks, [fitted()], [{}, {"shots": 1}])


def hands(pool, everyone, signs):
    chat = [stream for person in everyone if person.only_talks for stream in person.streams]
    talker, people = corpus.Person("chat", "all", {}, chat), [person for person in everyone if not person.only_talks]
    trials = [trial for person in people + signs for trial in fit_hands.trials(person, talker)]
    fit_hands.report(pool, "shipped", [(name, trial, {}) for name, trial in trials])


def from_video(vocabulary, folder):
    """Each clip shows the gesture that its folder names, if the vocabulary has it, and no other."""
    design, shown, hits, found = load(vocabulary), 0, 0, 0
    for clip in sorted(folder.glob("*/*.mp4")):
        names = [one.gesture for one in spot(design.spotter(), read_samples(clip))]
        shown += clip.parent.name in design.vocabulary().gestures
        hits, found = hits + (clip.parent.name in names), found + len(names)
    print(f"{folder.name}: F1 {2 * hits / (shown + found):.3f}  hits {hits} of {shown}, false {found - hits}")


def main():
    video = Path(sys.argv[1], "video")
    everyone = corpus.load(Path(sys.argv[1], "bench"), TASKS)
    signs = corpus.load_clips(sorted((video / "signs").iterdir()))
    with Pool() as pool:
        strokes(pool, [person for person in everyone if not person.has_landmarks])
        hands(pool, [person for person in everyone if person.has_landmarks], signs)
    from_video(video / "drawn/exemplars", video / "drawn/clips")
    from_video("swipes", video / "flicks")


if __name__ == "__main__":
    main()
