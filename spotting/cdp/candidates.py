"""Section 3.3: the list of candidates, and the rules that spot one of them."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from spotting.cdp.settings import CdpSettings
from spotting.spotter import Candidate
from spotting.supergestures import as_lists
from spotting.vocabulary import Pair


@dataclass(frozen=True)
class Firing:
    """A complete path that costs less than the threshold."""

    gesture: str
    start: float
    end: float
    cost: float  # as a share of the threshold

    def because(self, reason: str) -> Candidate:
        return Candidate(self.gesture, self.start, self.end, reason)


Active = Callable[[float, float], Sequence[str]]
"""The gestures that have a path which started by a time, and costs under a share of the threshold."""


class Candidates:
    """Without supergesture pairs, this is the procedure of CDP and CDPP."""

    def __init__(self, pairs: Collection[Pair], settings: CdpSettings) -> None:
        self._pairs, self._supergestures, self._settings = pairs, as_lists(pairs), settings
        self.listed: list[Firing] = []
        self.waiting: list[Candidate] = []
        self.dropped: list[Candidate] = []

    def update(self, firing: Sequence[Firing]) -> None:
        """Steps 1 to 6, for the models that fire at one frame."""
        if not firing:  # 1
            return
        names = {model.gesture for model in firing}
        outermost = [m for m in firing if names.isdisjoint(self._supergestures.get(m.gesture, []))]  # 2
        best = min(outermost, key=lambda model: model.cost)  # 3
        beaten, included = [], True
        # The paper says "non-overlapping" in 4(c) and 4(d), but only overlapping candidates compete.
        for candidate in [candidate for candidate in self.listed if best.start <= candidate.end]:
            if (candidate.gesture, best.gesture) in self._pairs:  # 4(a)
                beaten.append(candidate)
            elif (best.gesture, candidate.gesture) in self._pairs:  # 4(b)
                included = False
            elif best.cost < candidate.cost:  # 4(c)
                beaten.append(candidate)
            else:  # 4(d)
                included = False
        self.listed = [candidate for candidate in self.listed if candidate not in beaten]  # 5
        self.dropped += [c.because(f"replaced by {best.gesture}") for c in beaten if c.gesture != best.gesture]
        if included:  # 6
            self.listed.append(best)

    def spot(self, now: float, active: Active) -> list[Firing]:
        """Take out what the rules spot.

        A path counts as active only while it could still replace the candidate. Costs never fall, so waiting
        for the others would change nothing, and take seconds.
        """
        spotted = []
        while self.listed and not (reason := self._reason_to_wait(self.listed[0], now, active)):
            spotted.append(self.listed.pop(0))
        self.waiting = [
            candidate.because(f"is waiting: {f'{self.listed[0].gesture} comes first' if n else reason}")
            for n, candidate in enumerate(self.listed)
        ]
        return spotted

    def _reason_to_wait(self, candidate: Firing, now: float, active: Active) -> str:
        if 0 < self._settings.time_out <= now - candidate.end:  # rule 3
            return ""
        for gesture in active(candidate.end, 1) if candidate.gesture in self._supergestures else []:
            if (candidate.gesture, gesture) in self._pairs:  # rule 1
                return f"{gesture} is still possible"
        if self._settings.report == "settled" and (older := active(candidate.end, candidate.cost)):  # rule 2
            others = [gesture for gesture in older if gesture != candidate.gesture]
            return f"a path of {others[0]} is still active" if others else "a better end may come"
        return ""
