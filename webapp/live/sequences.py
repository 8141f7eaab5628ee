"""Groups one person's gestures into the sequences that are bound, and leaves the others single."""

import itertools
import math
from collections.abc import Mapping, Sequence

from webapp.live.firing import Sighting

Names = tuple[str, ...]  # the name of one gesture, or the names of a sequence in order
Group = tuple[Sighting, ...]  # the sightings that fire together: one gesture, or a sequence


def names_of(sightings: Sequence[Sighting]) -> Names:
    return tuple(sighting.found.gesture for sighting in sightings)


def longest_pause(sightings: Sequence[Sighting]) -> float:
    """Return the most seconds between two successive gestures, or 0 for a single one."""
    return max((later.found.at - earlier.found.at for earlier, later in itertools.pairwise(sightings)), default=0)


class Sequencer:
    """Holds a gesture back while it may be the start of a sequence. Of two that begin alike, the longer wins."""

    def __init__(self) -> None:
        self.waiting: list[Sighting] = []

    def due(self, now: float, sequences: Mapping[Names, float]) -> list[Group]:
        """Remove and return the groups that can no longer grow.

        `sequences` has the seconds that each bound sequence allows between its gestures.
        """
        groups = []
        while self.waiting and now >= self._deadline(sequences):
            group = self._first_group(sequences)
            groups.append(group)
            del self.waiting[: len(group)]
        return groups

    def _first_group(self, sequences: Mapping[Names, float]) -> Group:
        """Return the longest bound sequence that the waiting gestures begin with, or else the first of them alone."""
        for length in range(len(self.waiting), 1, -1):
            start = tuple(self.waiting[:length])
            names = names_of(start)
            if names in sequences and longest_pause(start) <= sequences[names]:
                return start
        return (self.waiting[0],)

    def _deadline(self, sequences: Mapping[Names, float]) -> float:
        """Return until when another gesture could continue those that wait, or -inf if none could."""
        made = names_of(self.waiting)
        pause = longest_pause(self.waiting)
        longest_wait = -math.inf
        for names, allowed_pause in sequences.items():
            continues = len(names) > len(made) and names[: len(made)] == made
            if continues and pause <= allowed_pause:
                longest_wait = max(longest_wait, allowed_pause)
        return self.waiting[-1].found.at + longest_wait
