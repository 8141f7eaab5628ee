"""Grades a spotter on labelled recordings, by the definitions of both papers."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from spotting.formats.labels import IGNORE, Label, Recording
from spotting.spotters.base import Detection, Spotter, spot

END_TOLERANCE_S = 0.5  # how far from its label's end a detection may end and be on time: the 15 frames of Alon et al.

# Lee and Kim don't say when a detection is of a labelled gesture. For us, the two must overlap by this share of the
# longer one. Where the whole hand is recorded the shorter one will do, since a pose is held at will and a label takes
# in the way into a gesture.
LEAST_OVERLAP = 0.3
EARLIEST_S = 1.5  # where the shorter one will do, a detection must start less than this before its label


@dataclass
class Grades:
    """Lee and Kim's outcomes, which add up over recordings."""

    correct: list[tuple[Label, Detection]] = field(default_factory=list)
    substitutions: list[tuple[Label, Detection]] = field(default_factory=list)  # labels reported as another gesture
    insertions: list[Detection] = field(default_factory=list)  # detections of no label
    deletions: list[Label] = field(default_factory=list)  # labels without a detection
    delays: list[float] = field(default_factory=list)  # seconds to each correct report, from the end or a pose's start
    on_time: int = 0  # the number of detections that are correct by the definition of Alon et al.
    minutes: float = 0  # of recording, without the stretches that are ignored

    def add(self, recording: Recording, detections: Sequence[Detection], poses: Collection[str] = ()) -> None:
        """Match one recording's detections with its labels, and add the outcomes. `poses` names the held gestures."""
        covers = _covers_shorter if recording.track.has_landmarks.any() else _covers_longer
        unmatched = [label for label in recording.labels if label.gesture != IGNORE]
        ignored = _merged([label for label in recording.labels if label.gesture == IGNORE])
        ignored_s = sum(span.end - span.start for span in ignored)
        self.minutes += (recording.track.duration - ignored_s) / 60
        self.on_time += _count_on_time(unmatched, detections, poses)

        # The correct detections take their labels first.
        wrong = []
        for found in detections:
            same_gesture = (label for label in unmatched if label.gesture == found.gesture)
            match = next((label for label in same_gesture if covers(label, found)), None)
            if match is not None:
                unmatched.remove(match)
                self.correct.append((match, found))
                due = match.start if match.gesture in poses else match.end
                self.delays.append(found.at - due)
            elif _is_counted(found, ignored):
                wrong.append(found)

        # A wrong detection is a substitution if it covers a label that is left, and otherwise an insertion.
        for found in wrong:
            match = next((label for label in unmatched if covers(label, found)), None)
            if match is not None:
                unmatched.remove(match)
                self.substitutions.append((match, found))
            else:
                self.insertions.append(found)
        self.deletions += unmatched

    def figures(self) -> dict[str, Any]:
        """Return the counts and rates by name. A figure is None where there is nothing to divide by."""
        correct = len(self.correct)
        wrong = len(self.substitutions) + len(self.insertions)
        gestures = correct + len(self.substitutions) + len(self.deletions)
        delay_p50 = None
        delay_p95 = None
        if self.delays:
            delay_p50, delay_p95 = np.percentile(self.delays, [50, 95]).tolist()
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
            "delay_p50": delay_p50,
            "delay_p95": delay_p95,
        }

    def by_gesture(self) -> dict[str, dict[str, Any]]:
        """Return each gesture's own figures, which are the rows of Lee and Kim's Table 2."""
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
        """Return the confusion matrix as rows of (drawn, reported, count). None stands for no gesture."""
        counts: Counter[tuple[str | None, str | None]] = Counter()
        counts.update((label.gesture, found.gesture) for label, found in self.correct + self.substitutions)
        counts.update((label.gesture, None) for label in self.deletions)
        counts.update((None, found.gesture) for found in self.insertions)
        return [(drawn, reported, count) for (drawn, reported), count in counts.items()]


def _count_on_time(labels: Sequence[Label], detections: Sequence[Detection], poses: Collection[str]) -> int:
    """Count the detections that end near the end of a label of their gesture, as Alon et al. do.

    A detection counts for one label at most. A pose's detection is on time for as long as the pose is held.
    """
    unused = sorted(detections, key=lambda found: found.end)
    for label in sorted(labels, key=lambda label: label.end):
        earliest = label.start if label.gesture in poses else label.end - END_TOLERANCE_S
        for found in unused:
            if found.gesture == label.gesture and earliest <= found.end <= label.end + END_TOLERANCE_S:
                unused.remove(found)
                break
    return len(detections) - len(unused)


def _merged(spans: Sequence[Label]) -> list[Label]:
    """Return the spans in order of time, with those that overlap or touch joined into one."""
    merged: list[Label] = []
    for span in sorted(spans, key=lambda span: span.start):
        if merged and span.start <= merged[-1].end:
            merged[-1] = merged[-1]._replace(end=max(span.end, merged[-1].end))
        else:
            merged.append(span)
    return merged


def _is_counted(found: Detection, ignored: Sequence[Label]) -> bool:
    """Return whether a wrong detection counts, which it does unless most of it lies in ignored stretches."""
    return sum(_overlap_s(span, found) for span in ignored) <= (found.end - found.start) / 2


def _overlap_s(label: Label, found: Detection) -> float:
    return max(min(label.end, found.end) - max(label.start, found.start), 0)


def _covers_longer(label: Label, found: Detection) -> bool:
    """Return whether the label and the detection overlap by enough of the longer of the two."""
    longer = max(label.end - label.start, found.end - found.start)
    return _overlap_s(label, found) >= LEAST_OVERLAP * longer


def _covers_shorter(label: Label, found: Detection) -> bool:
    """Return whether they overlap by enough of the shorter of the two, and the detection doesn't start too early."""
    shorter = min(label.end - label.start, found.end - found.start)
    return _overlap_s(label, found) > LEAST_OVERLAP * shorter and found.start > label.start - EARLIEST_S


def ratio(part: float, whole: float) -> float | None:
    """Return `part` over `whole`, or None if there is nothing to divide by."""
    return part / whole if whole > 0 else None


def grade(spotter: Spotter, recordings: Sequence[Recording]) -> Grades:
    """Run the spotter over the recordings, and return its outcomes on all of them."""
    grades = Grades()
    for recording in recordings:
        grades.add(recording, list(spot(spotter, recording.track)), spotter.legend.poses)
    return grades
