"""How well the studio's advice works on a folder of labelled tracks (see corpus.py).

uv run benchmarks/studio.py FOLDER [TASK...]
"""

import random
import sys
from collections import Counter
from dataclasses import replace

from benchmarks import corpus
from spotting import spot
from spotting.advice.check import check
from spotting.design import Design
from spotting.evaluation.grades import grade
from spotting.motion.cutting import MARGIN_S
from spotting.spotters.registry import make_spotter


def findings(person, takes, kind):
    return [f for f in check(Design.of(replace(person, takes=takes).vocabulary)).findings if f.kind == kind]


def planted(people):
    """For each gesture: one take swapped for another gesture's, and the gesture taught again under a new name.

    What is planted is cut from the person's streams, so it is never a copy of a take.
    """
    rng = random.Random(0)
    counts = Counter()
    for person in people:
        takes = {gesture: some[:3] for gesture, some in person.takes.items()}
        spare = {gesture: [] for gesture in takes}
        for stream in person.streams:
            for label in stream.labels:
                spare.get(label.gesture, []).append(stream.track.between(label.start, label.end))
        counts.update(takes=sum(map(len, takes.values())), flagged=len(findings(person, takes, "odd take")))
        counts.update(gestures=len(takes), paired=len(findings(person, takes, "confusable")))
        for gesture, own in takes.items():
            if len(own) > 1:
                wrong = rng.choice([track for other, some in spare.items() if other != gesture for track in some])
                odd = findings(person, takes | {gesture: [wrong, *own[1:]]}, "odd take")
                counts.update(wrong=1, caught=any((f.gesture, f.take) == (gesture, "0") for f in odd))
            if spare[gesture]:
                again = rng.sample(spare[gesture], min(3, len(spare[gesture])))
                alike = findings(person, takes | {"again": again}, "confusable")
                counts.update(twins=1, twinned=any((f.gesture, f.other) == (gesture, "again") for f in alike))
    print(
        "the check finds {caught} of {wrong} wrong takes and {twinned} of {twins} duplicated gestures; untouched, "
        "it flags {flagged} of {takes} takes, and {paired} pairs among {gestures} gestures".format_map(counts)
    )


def negatives(people, talks):
    """Mark what fires in the first half of each talk stream, and count again in the second half."""
    halves = [(t.between(0, t.t[len(t) // 2]), t.between(t.t[len(t) // 2], t.t[-1])) for t in talks]
    counts = Counter()
    for person in people:
        before = make_spotter(person.vocabulary)
        marked = [a.between(f.start - MARGIN_S, f.end + MARGIN_S) for a, _ in halves for f in spot(before, a)]
        counts["marked"] += len(marked)
        for when, spotter in [
            ("before", before),
            ("after", make_spotter(replace(person.vocabulary, negatives=marked))),
        ]:
            counts[f"false_{when}"] += sum(len(list(spot(spotter, second))) for _, second in halves)
            counts[f"hits_{when}"] += len(grade(spotter, person.streams).correct)
    print(
        people[0].task
        + ": marking {marked} takes false detections from {false_before} to {false_after}, "
        "and hits from {hits_before} to {hits_after}".format_map(counts)
    )


def main():
    everyone = corpus.load(sys.argv[1], sys.argv[2:])
    people = [person for person in everyone if person.takes]
    talks = [stream.track for person in everyone if not person.takes for stream in person.streams]
    planted(people)
    for task in sorted({person.task for person in people}):
        negatives([person for person in people if person.task == task], talks)


if __name__ == "__main__":
    main()
