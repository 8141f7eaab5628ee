"""Follows a stream of frames, and finds and verifies the stretches of it that resemble a take."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from spotting.arrays import Floats, Ints, Singles
from spotting.spotters.shape.learned import network
from spotting.spotters.shape.learned.features import FEATURES, TRAIL, describe
from spotting.spotters.shape.learned.frames import blank_frames
from spotting.spotters.shape.learned.measure import LOOK_AHEAD, LOOK_BACK, measure
from spotting.spotters.shape.learned.network import DILATIONS, VECTOR, Rows, Weights
from spotting.spotters.shape.learned.table import KEPT, ROWS, advance, empty_table, likeliest, paths_of, penalties_of
from spotting.spotters.shape.learned.templates import Templates
from spotting.spotters.snapshot import Shared

VERIFIED = 3  # gestures in each frame
LEAST_SCORE = 0.5  # in the table, for a match to be verified
BLOCK = 32  # frames that may be added before their matches are asked for


class Matches(NamedTuple):
    """The arrays have a row for each. Frames are counted from the stream's start."""

    takes: Ints
    paths: Ints  # (matches, ROWS): the frame of each row
    scores: Singles  # in the table
    odds: Floats
    # What the verifier was given besides:
    moments: Ints  # the frames whose contexts it saw
    row_measures: Singles
    measures: Singles


class Search(Shared):
    """What is looked for, and with which weights."""

    def __init__(self, weights: Weights, templates: Templates) -> None:
        self.weights = weights
        self.templates = templates
        self.hands = templates.shares.shape[2]
        self.penalties = penalties_of(templates.gaps)
        self.totals = np.ascontiguousarray(templates.shares.sum(axis=2).cumsum(axis=1).T)  # of the shares up to a row
        weighted = templates.vectors * templates.shares[..., None]
        self.weighted = weighted.swapaxes(0, 1).reshape(-1, self.hands * VECTOR)


class Matcher:
    """Its arrays are rings of the last KEPT frames."""

    def __init__(self, search: Search) -> None:
        self.search = search
        self.count = 0  # of frames
        self.features = np.zeros((KEPT, search.hands, FEATURES), np.float32)
        self.trail = np.zeros((KEPT, search.hands), TRAIL)
        self.vectors = np.zeros((KEPT, search.hands, VECTOR), np.float32)
        self.table = empty_table(len(search.templates.gesture))
        self._contexts = np.zeros((KEPT, search.weights["heads"].shape[1] - VECTOR - 1), np.float32)
        width = len(search.weights["dense"])
        self._earlier = {dilation: np.zeros((2 * dilation, search.hands, width), np.float32) for dilation in DILATIONS}

    def extend(self, frames: Singles) -> Singles:
        """Add frames to the table. Returns what each row gains by each, as (frames, ROWS, takes)."""
        search = self.search
        places = np.arange(self.count, self.count + len(frames)) % KEPT
        describe(frames, self.count, self.features, self.trail)
        vectors, contexts, _ = network.encode(search.weights, self.features[places], self._taps)
        self.vectors[places] = vectors
        self._contexts[places] = contexts[:, 0]
        gains = (vectors.reshape(len(frames), -1) @ search.weighted.T).reshape(len(frames), ROWS, -1)
        advance(self.table, self.count, gains, search.penalties, search.totals, search.templates.gesture)
        self.count += len(frames)
        return np.asarray(gains)

    def newest(self, frames: int) -> Matches | None:
        """The likeliest matches that can be judged now that so many frames have been added."""
        ends = np.arange(max(self.count - frames - LOOK_AHEAD, 0), self.count - LOOK_AHEAD)
        takes, ends = likeliest(self.table, self.search.templates.gesture, ends, VERIFIED, LEAST_SCORE)
        return self.verified(takes, ends) if len(takes) else None

    def verified(self, takes: Ints, ends: Ints) -> Matches:
        templates = self.search.templates
        paths = paths_of(self.table, takes, ends, ROWS - 1)
        rows, wholes = measure(templates, self.table, self.features, self.trail, takes, paths)
        row_measures = rows.view(np.float32).reshape(*rows.shape, -1)
        measures = wholes.view(np.float32).reshape(len(takes), -1)
        moments = np.maximum(paths[:, [0, 0, -1]] + [-LOOK_BACK[0], 0, LOOK_AHEAD], 0)
        taught = Rows(templates.vectors[takes], templates.shares[takes], None)
        vectors = self.vectors[paths % KEPT]
        contexts = self._contexts[moments % KEPT]
        scores = self.table.scores[ends % KEPT, takes]
        odds = network.rough_odds(scores) + network.verify(
            self.search.weights, taught, vectors, contexts, row_measures, measures
        )
        return Matches(takes, paths, scores, odds, moments, row_measures, measures)

    def _taps(self, values: Singles, dilation: int) -> list[Singles]:
        joined = np.concatenate([self._earlier[dilation], values])
        self._earlier[dilation] = joined[len(values) :]
        return [joined[: len(values)], joined[dilation:-dilation], values]


def matches_in(frames: Singles, search: Search) -> Iterator[Matches]:
    """After its last frame, the hand is gone."""
    matcher = Matcher(search)
    whole = blank_frames(len(frames) + LOOK_AHEAD, search.hands)
    whole[: len(frames), : frames.shape[1]] = frames[:, : search.hands]
    for first in range(0, len(whole), BLOCK):
        if matches := matcher.newest(len(matcher.extend(whole[first : first + BLOCK]))):
            yield matches
