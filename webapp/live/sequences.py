"""Groups one person's gestures into the sequences that are bound, and leaves the others single."""

import itertools
import math
from collections.abc import Mapping, Sequence

from webapp.live.firing import Sighting

Names = tuple[str, ...]
Group = tuple[Sighting, ...]


def names_of(sightings: Sequence[Sighting]) -> Names:
    return tuple(sighting.found.gesture for sighting in sightings)


def longest_pause(sightings: Sequence[Sighting]) -> float:
    return max((later.found.at - earlier.found.at for earlier, later in itertools.pairwise(sightings)), default=0)


class Sequencer:
    """A gesture waits while it may be the start of a sequence. Of two that begin alike, the longer wins."""

    def __init__(self) -> None:
        self.waiting: list[Sighting] = []

    def due(self, now: float, sequences: Mapping[Names, float]) -> list[Group]:
        """The groups that can no longer grow. `sequences` has the seconds that each allows between its gestures."""
        groups = []
        while self.waiting and now >= self._deadline(sequences):
            starts = [self.waiting[:length] for length in range(len(self.waiting), 1, -1)]
            whole = (start for start in starts if longest_pause(start) <= sequences.get(names_of(start), -math.inf))
            group = next(whole, self.waiting[:1])
            groups.append(tuple(group))
            del self.waiting[: len(group)]
        return groups

    def _deadline(self, sequences: Mapping[Names, float]) -> float:
        """Until when another gesture could go on with what waits."""
        made = names_of(self.waiting)
        pause = longest_pause(self.waiting)
        longer = [within for names, within in sequences.items() if names[:-1][: len(made)] == made and pause <= within]
        return self.waiting[-1].found.at + max(longer, default=-math.inf)
