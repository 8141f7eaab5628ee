"""Section 2.2: the end-point detector, which judges candidate end points by the pattern that follows them."""

from dataclasses import dataclass, replace

from spotting.spotters.hmm.settings import HmmSettings
from spotting.spotters.snapshot import Candidate, Fate, Span

OVERLAP = 0.25  # of a gesture, by which the next may overlap it when the best end point is kept


@dataclass(frozen=True)
class EndPoint(Span):
    """A moment at which a gesture's model beats the threshold model by the lead that it needs."""

    lead: float
    score: float
    model: int = 0


@dataclass(frozen=True)
class Run:
    """The candidate end points of the current gesture."""

    chosen: EndPoint
    first: float
    last: float


class EndPointDetector:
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
        fresh = Run(point, point.end, point.end)
        if not run or self._follows(point, run):
            # Case 2(b), and the case that the paper omits: it starts after the last candidate.
            self._run = fresh
            return [run.chosen] if run else []
        wins = self._settings.end_point == "last" or point.lead > run.chosen.lead
        if point.gesture == run.chosen.gesture:
            self._run = replace(run, chosen=point if wins else run.chosen, last=point.end)
        elif wins:  # case 2(a): the current gesture is part of a larger one
            self.dropped.append(run.chosen.because(Fate.REPLACED, point.gesture, "case 2a"))
            self._run = fresh
        else:
            self.dropped.append(
                point.because(Fate.LOSES, run.chosen.gesture, "an earlier end point with a larger lead")
            )
        return []

    def due(self, now: float, moved_at: float) -> list[EndPoint]:
        """Case 1, where what follows is no gesture; and a hand that holds still or leaves to say it is done."""
        if self._run and (now - self._run.last >= self._settings.wait or now - moved_at >= self._settings.still):
            run = self._run
            self._run = None
            return [run.chosen]
        return []

    def _follows(self, point: EndPoint, run: Run) -> bool:
        if self._settings.end_point == "last":
            return point.start >= run.first
        shorter = min(point.end - point.start, run.chosen.end - run.chosen.start)
        return point.start >= run.chosen.end - OVERLAP * shorter
