"""Follows a stream of frames, and finds and verifies the stretches of it that resemble a take."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from spotting.arrays import Floats, Ints, Singles
from spotting.spotters.shape.learned import network
from spotting.spotters.shape.learned.features import FEATURES, TRAIL, describe
from spotting.spotters.shape.learned.frames import blank_frames
from spotting.spotters.shape.learned.measure import LOOK_AHEAD, LOOK_BACK_SHORT, measure
from spotting.spotters.shape.learned.network import DILATIONS, VECTOR, Rows, Weights
from spotting.spotters.shape.learned.table import (
    RING_FRAMES,
    ROWS,
    advance,
    best_matches,
    empty_table,
    penalties_of,
    trace_back,
)
from spotting.spotters.shape.learned.templates import LearnedTemplates
from spotting.spotters.snapshot import Shared

VERIFIED = 3  # how many gestures are verified in each frame
LEAST_SCORE = 0.5  # the score in the table from which a match is verified
BLOCK = 32  # frames that may be added before their matches are asked for


class LearnedMatches(NamedTuple):
    """Verified matches. Each array has a row for each match, and frames are counted from the stream's start."""

    takes: Ints
    paths: Ints  # (matches, ROWS): the frame of each row
    scores: Singles  # in the table
    odds: Floats  # log odds
    # What the verifier was given besides:
    moments: Ints  # the frames whose contexts it saw: before the start, at the start, and after the end
    row_measures: Singles
    measures: Singles


class TemplateIndex(Shared):
    """What a matcher looks for: the templates, the networks' weights, and what can be worked out from them ahead."""

    def __init__(self, weights: Weights, templates: LearnedTemplates) -> None:
        self.weights = weights
        self.templates = templates
        self.hands = templates.shares.shape[2]
        self.penalties = penalties_of(templates.gaps)
        # (ROWS, takes): the sum of a take's shares up to each row.
        self.share_totals = np.ascontiguousarray(templates.shares.sum(axis=2).cumsum(axis=1).T)
        # (ROWS × takes, hands × VECTOR), so that one product gives a frame's gain in every row of every take.
        weighted = templates.vectors * templates.shares[..., None]
        self.weighted_vectors = weighted.swapaxes(0, 1).reshape(-1, self.hands * VECTOR)


class LearnedMatcher:
    """Encodes a stream's frames, fills the table and verifies matches. Its arrays are ring buffers of KEPT frames."""

    def __init__(self, search: TemplateIndex) -> None:
        self.search = search
        self.count = 0  # frames since the stream began
        self.features = np.zeros((RING_FRAMES, search.hands, FEATURES), np.float32)
        self.trail = np.zeros((RING_FRAMES, search.hands), TRAIL)
        self.vectors = np.zeros((RING_FRAMES, search.hands, VECTOR), np.float32)
        self.table = empty_table(len(search.templates.gesture))
        context_size = search.weights["heads"].shape[1] - VECTOR - 1  # the heads are a vector, a context and a logit
        self._contexts = np.zeros((RING_FRAMES, context_size), np.float32)
        # The inputs that each convolution needs from earlier frames.
        width = len(search.weights["dense"])
        self._earlier = {dilation: np.zeros((2 * dilation, search.hands, width), np.float32) for dilation in DILATIONS}

    def extend(self, frames: Singles) -> Singles:
        """Add frames to the table, and return what each row gains by each of them, as (frames, ROWS, takes)."""
        search = self.search
        places = np.arange(self.count, self.count + len(frames)) % RING_FRAMES
        describe(frames, self.count, self.features, self.trail)
        vectors, contexts, _ = network.encode(search.weights, self.features[places], self._taps)
        self.vectors[places] = vectors
        self._contexts[places] = contexts[:, 0]
        products = vectors.reshape(len(frames), -1) @ search.weighted_vectors.T
        gains = products.reshape(len(frames), ROWS, -1)
        advance(self.table, self.count, gains, search.penalties, search.share_totals, search.templates.gesture)
        self.count += len(frames)
        return np.asarray(gains)

    def newest(self, frames: int) -> LearnedMatches | None:
        """Verify and return the likeliest matches that can be judged now that so many more frames have been added."""
        ends = np.arange(max(self.count - frames - LOOK_AHEAD, 0), self.count - LOOK_AHEAD)
        takes, ends = best_matches(self.table, self.search.templates.gesture, ends, VERIFIED, LEAST_SCORE)
        return self.verified(takes, ends) if len(takes) else None

    def verified(self, takes: Ints, ends: Ints) -> LearnedMatches:
        """Return the matches of these takes that end at these frames, with the verifier's log odds."""
        templates = self.search.templates
        paths = trace_back(self.table, takes, ends, ROWS - 1)
        row_records, records = measure(templates, self.table, self.features, self.trail, takes, paths)
        row_measures = row_records.view(np.float32).reshape(*row_records.shape, -1)
        measures = records.view(np.float32).reshape(len(takes), -1)
        moments = np.maximum(paths[:, [0, 0, -1]] + [-LOOK_BACK_SHORT, 0, LOOK_AHEAD], 0)
        taught = Rows(templates.vectors[takes], templates.shares[takes], agreement=None)
        vectors = self.vectors[paths % RING_FRAMES]
        contexts = self._contexts[moments % RING_FRAMES]
        scores = self.table.scores[ends % RING_FRAMES, takes]
        odds = network.rough_odds(scores) + network.verify(
            self.search.weights, taught, vectors, contexts, row_measures, measures
        )
        return LearnedMatches(takes, paths, scores, odds, moments, row_measures, measures)

    def _taps(self, values: Singles, dilation: int) -> list[Singles]:
        """Return a convolution's inputs as `network.encode` asks for them, and keep the latest for the next call."""
        history = np.concatenate([self._earlier[dilation], values])
        self._earlier[dilation] = history[len(values) :]
        return [history[: len(values)], history[dilation:-dilation], values]


def learned_matches_in(frames: Singles, search: TemplateIndex) -> Iterator[LearnedMatches]:
    """Yield the verified matches in a whole recording, a block at a time. After its last frame, the hand is gone."""
    matcher = LearnedMatcher(search)
    padded = blank_frames(len(frames) + LOOK_AHEAD, search.hands)
    padded[: len(frames), : frames.shape[1]] = frames[:, : search.hands]
    for first in range(0, len(padded), BLOCK):
        block = padded[first : first + BLOCK]
        matcher.extend(block)
        if matches := matcher.newest(len(block)):
            yield matches
