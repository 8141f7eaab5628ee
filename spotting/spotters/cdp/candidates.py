"""Section 3.3: the list of candidates, and the rules that spot one of them."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from spotting.spotters.cdp.settings import CdpSettings
from spotting.spotters.snapshot import Candidate, Fate, Span
from spotting.vocabulary import Pair
from spotting.vocabulary.supergestures import as_lists


@dataclass(frozen=True)
class CompletePath(Span):
    """That of a model which fires: it costs less than the threshold."""

    cost: float  # as a share of the threshold


Active = Callable[[float, float], Sequence[str]]
"""The gestures that have a path which started by a time, and costs under a share of the threshold."""


class Candidates:
    """Without supergesture pairs, this is the procedure of CDP and CDPP."""

    def __init__(self, pairs: Collection[Pair], settings: CdpSettings) -> None:
        self._pairs, self._supergestures, self._settings = pairs, as_lists(pairs), settings
        self.listed: list[CompletePath] = []
        self.waiting: list[Candidate] = []
        self.dropped: list[Candidate] = []

    def update(self, firing: Sequence[CompletePath]) -> None:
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
        self.dropped += [c.because(Fate.REPLACED, best.gesture) for c in beaten if c.gesture != best.gesture]
        if included:  # 6
            self.listed.append(best)

    def spot(self, now: float, active: Active) -> list[CompletePath]:
        """Take out what the rules spot.

        A path counts as active only while it could still replace the candidate. Costs never fall, so waiting
        for the others would change nothing, and take seconds.
        """
        spotted, self.waiting = [], []
        for path in self.listed:
            if self.waiting:
                self.waiting.append(path.because(Fate.QUEUED, self.waiting[0].gesture))
            elif waiting := self._waiting(path, now, active):
                self.waiting.append(waiting)
            else:
                spotted.append(path)
        del self.listed[: len(spotted)]
        return spotted

    def _waiting(self, path: CompletePath, now: float, active: Active) -> Candidate | None:
        if 0 < self._settings.time_out <= now - path.end:  # rule 3
            return None
        for gesture in active(path.end, 1) if path.gesture in self._supergestures else []:
            if (path.gesture, gesture) in self._pairs:  # rule 1
                return path.because(Fate.SUPERGESTURE, gesture)
        if self._settings.report == "settled" and (older := active(path.end, path.cost)):  # rule 2
            others = [gesture for gesture in older if gesture != path.gesture]
            return path.because(Fate.ACTIVE_PATH, others[0]) if others else path.because(Fate.BETTER_END)
        return None
