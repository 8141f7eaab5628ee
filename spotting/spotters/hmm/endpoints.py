"""Section 2.2: the end-point detector, which judges candidate end points by the pattern that follows them."""

from dataclasses import dataclass, replace

from spotting.spotters.hmm.settings import HmmSettings
from spotting.spotters.snapshot import Candidate, Fate, Span

MAX_OVERLAP = 0.25  # the share of the shorter of two gestures by which they may overlap, if the best end point is kept


@dataclass(frozen=True)
class EndPoint(Span):
    """A moment at which a gesture's model beats the threshold model by the lead that it needs."""

    lead: float  # the log likelihood by which it beats the threshold model
    score: float  # from 0 to 1
    model: int = 0


@dataclass(frozen=True)
class Run:
    """The candidate end points of the current gesture."""

    chosen: EndPoint  # the one to report: the best or the last so far, as the settings say
    first_end: float  # the time of the earliest one
    last_end: float  # the time of the latest one


class EndPointDetector:
    """Collects candidate end points, and decides when a gesture is over and at which of them it ended."""

    def __init__(self, settings: HmmSettings) -> None:
        self._settings = settings
        self._run: Run | None = None
        self.dropped: list[Candidate] = []

    @property
    def waiting(self) -> list[Candidate]:
        return [self._run.chosen.because(Fate.MAY_GO_ON, rule="case 1 or 2")] if self._run else []

    def offer(self, point: EndPoint) -> list[EndPoint]:
        """Take a candidate end point. If it belongs to the next gesture, return the current one."""
        run = self._run
        new_run = Run(point, first_end=point.end, last_end=point.end)
        if not run:
            self._run = new_run
            return []
        if self._starts_next_gesture(point, run):
            # Case 2(b), and the case that the paper omits: it starts after the last candidate.
            self._run = new_run
            return [run.chosen]
        wins = self._settings.end_point == "last" or point.lead > run.chosen.lead
        if point.gesture == run.chosen.gesture:
            self._run = replace(run, chosen=point if wins else run.chosen, last_end=point.end)
        elif wins:  # case 2(a): the current gesture is part of a larger one
            self.dropped.append(run.chosen.because(Fate.REPLACED, point.gesture, "case 2a"))
            self._run = new_run
        else:
            self.dropped.append(
                point.because(Fate.LOSES, run.chosen.gesture, "an earlier end point with a larger lead")
            )
        return []

    def due(self, now: float, moved_at: float) -> list[EndPoint]:
        """Return the current gesture's end point if it is time to report it. The hand last moved at `moved_at`.

        It is time in case 1, where what follows is no gesture, and when the hand holds still or leaves.
        """
        run = self._run
        if not run:
            return []
        no_gesture_follows = now - run.last_end >= self._settings.wait
        is_hand_still = now - moved_at >= self._settings.still
        if no_gesture_follows or is_hand_still:
            self._run = None
            return [run.chosen]
        return []

    def _starts_next_gesture(self, point: EndPoint, run: Run) -> bool:
        """Return whether an end point belongs to a gesture after the current one, and so doesn't compete with it."""
        if self._settings.end_point == "last":
            return point.start >= run.first_end
        shorter_duration = min(point.end - point.start, run.chosen.end - run.chosen.start)
        return point.start >= run.chosen.end - MAX_OVERLAP * shorter_duration
