"""Grades a spotter on labelled recordings, by the definitions of both papers."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from spotting.formats.labels import IGNORE, Label, Recording
from spotting.spotters.base import Detection, Spotter, spot

END_TOLERANCE_S = 0.5  # the 15 frames of Alon et al.
# Lee and Kim don't say when a detection is of a labelled gesture. For us the two share so much of the longer span.
LEAST_OVERLAP = 0.3
# Where the whole hand is recorded, the shorter span will do, since a pose is held at will and a label takes in the
# way into a gesture. The detection may then start only so early.
EARLIEST_S = 1.5


@dataclass
class Grades:
    """Lee and Kim's outcomes, which add up over recordings."""

    correct: list[tuple[Label, Detection]] = field(default_factory=list)
    substitutions: list[tuple[Label, Detection]] = field(default_factory=list)
    insertions: list[Detection] = field(default_factory=list)
    deletions: list[Label] = field(default_factory=list)
    delays: list[float] = field(default_factory=list)  # of the correct ones: from the end, or a pose's start
    on_time: int = 0  # the correct detections of Alon et al.
    minutes: float = 0

    def add(self, recording: Recording, detections: Sequence[Detection], poses: Collection[str] = ()) -> None:
        covers = _covers_shorter if recording.track.has_landmarks.any() else _covers_longer
        labels = [label for label in recording.labels if label.gesture != IGNORE]
        ignored = _merged([label for label in recording.labels if label.gesture == IGNORE])
        self.minutes += (recording.track.duration - sum(span.end - span.start for span in ignored)) / 60
        self.on_time += _count_on_time(labels, detections, poses)
        wrong = []
        for found in detections:
            if match := next((x for x in labels if x.gesture == found.gesture and covers(x, found)), None):
                labels.remove(match)
                self.correct.append((match, found))
                self.delays.append(found.at - (match.start if match.gesture in poses else match.end))
            elif sum(_shared(span, found) for span in ignored) <= (found.end - found.start) / 2:
                wrong.append(found)
        for found in wrong:
            if match := next((label for label in labels if covers(label, found)), None):
                labels.remove(match)
                self.substitutions.append((match, found))
            else:
                self.insertions.append(found)
        self.deletions += labels

    def figures(self) -> dict[str, Any]:
        """A figure is None where there is nothing to divide by."""
        correct = len(self.correct)
        wrong = len(self.substitutions) + len(self.insertions)
        gestures = correct + len(self.substitutions) + len(self.deletions)
        median, late = np.percentile(self.delays, [50, 95]).tolist() if self.delays else (None, None)
        return {
            "gestures": gestures,
            "detection_rate": ratio(self.on_time, gestures),
            "false_matches": max(correct + wrong - self.on_time, 0),
            "correct": correct,
            "insertions": len(self.insertions),
            "deletions": len(self.deletions),
            "substitutions": len(self.substitutions),
            "reliability": ratio(correct, gestures + len(self.insertions)),  # Lee and Kim's Eq. 1
            "f1": ratio(2 * correct, gestures + correct + wrong),
            "false_per_min": ratio(wrong, self.minutes),
            "delay_p50": median,
            "delay_p95": late,
        }

    def by_gesture(self) -> dict[str, dict[str, Any]]:
        """The rows of Lee and Kim's Table 2."""
        parts = defaultdict[str, Grades](Grades)
        for label, found in self.correct:
            parts[label.gesture].correct.append((label, found))
        for label, found in self.substitutions:
            parts[label.gesture].substitutions.append((label, found))
        for label in self.deletions:
            parts[label.gesture].deletions.append(label)
        for found in self.insertions:
            parts[found.gesture].insertions.append(found)
        names = ["gestures", "insertions", "deletions", "substitutions", "correct", "reliability"]
        rows = {gesture: part.figures() for gesture, part in parts.items()}
        return {gesture: {name: figures[name] for name in names} for gesture, figures in rows.items()}

    def confusion(self) -> list[tuple[str | None, str | None, int]]:
        """What was drawn, what was reported, and how often. None stands for no gesture."""
        counts: Counter[tuple[str | None, str | None]] = Counter()
        counts.update((label.gesture, found.gesture) for label, found in self.correct + self.substitutions)
        counts.update((label.gesture, None) for label in self.deletions)
        counts.update((None, found.gesture) for found in self.insertions)
        return [(drawn, reported, count) for (drawn, reported), count in counts.items()]


def _count_on_time(labels: Sequence[Label], detections: Sequence[Detection], poses: Collection[str]) -> int:
    """A detection counts for one label at most. A pose's is on time for as long as the pose is held."""
    unused = sorted(detections, key=lambda found: found.end)
    for label in sorted(labels, key=lambda label: label.end):
        earliest = label.start if label.gesture in poses else label.end - END_TOLERANCE_S
        for found in unused:
            if found.gesture == label.gesture and earliest <= found.end <= label.end + END_TOLERANCE_S:
                unused.remove(found)
                break
    return len(detections) - len(unused)


def _merged(spans: Sequence[Label]) -> list[Label]:
    merged: list[Label] = []
    for span in sorted(spans, key=lambda span: span.start):
        if merged and span.start <= merged[-1].end:
            merged[-1] = merged[-1]._replace(end=max(span.end, merged[-1].end))
        else:
            merged.append(span)
    return merged


def _shared(label: Label, found: Detection) -> float:
    return max(min(label.end, found.end) - max(label.start, found.start), 0)


def _covers_longer(label: Label, found: Detection) -> bool:
    return _shared(label, found) >= LEAST_OVERLAP * max(label.end - label.start, found.end - found.start)


def _covers_shorter(label: Label, found: Detection) -> bool:
    shorter = min(label.end - label.start, found.end - found.start)
    return _shared(label, found) > LEAST_OVERLAP * shorter and found.start > label.start - EARLIEST_S


def ratio(part: float, whole: float) -> float | None:
    return part / whole if whole > 0 else None


def grade(spotter: Spotter, recordings: Sequence[Recording]) -> Grades:
    grades = Grades()
    for recording in recordings:
        grades.add(recording, list(spot(spotter, recording.track)), spotter.legend.poses)
    return grades
