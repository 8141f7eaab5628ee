"""What the matcher derives from the takes: of each, ROWS frames as the encoder sees them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from spotting.arrays import Bools, Floats, Ints, Records, Singles
from spotting.spotters.shape.learned.features import FEATURES, SEEN, STEP, TRAIL, describe
from spotting.spotters.shape.learned.frames import TIPS, blank_frames, is_seen, size_of
from spotting.spotters.shape.learned.network import Weights, encode_strip, weigh_rows
from spotting.spotters.shape.learned.table import ROWS

POSE_FRAMES = 10  # the frames of a hold, which are all that a pose is known by
BY_TRAVEL = 0.6  # the share of a take's rows that is spread by its motion, and not by time
JITTER = 0.03  # palm lengths a frame, which don't count as motion
SIBLINGS = 2  # how many of its gesture's other takes a take is compared with
SIDEWAYS = 0.8  # palm lengths that the fingertips must go across, for a take to go sideways
SIDEWAYS_SHARE = 0.7  # the share of their way up and down that they must also go across
NEGATIVE = -1  # stands for a negative example, in place of a gesture's number


class Example(NamedTuple):
    """The frames that one template is made from."""

    gesture: int
    frames: Singles
    is_pose: bool = False
    variant: str = ""  # how it was made from its take. Those of one gesture and variant are siblings.

    @property
    def hands(self) -> int:
        """Return how many hands its frames have: 1 or 2."""
        return int(self.frames.shape[1])


class Strip(NamedTuple):
    """Examples end to end, as the encoder takes them."""

    features: Singles  # (frames, hands, FEATURES)
    ages: Ints  # (frames,): each frame's number within its own example
    rows: Ints  # (examples, ROWS): the frame of each row
    seen: Bools  # (examples, ROWS, hands)
    siblings: Ints  # (examples, SIBLINGS); an example that has none is its own


class LearnedTemplates(NamedTuple):
    """The encoded examples. Each counts as a take here, and has a row in every array."""

    gesture: Ints  # (takes,): the number of its gesture, or NEGATIVE
    is_pose: Bools
    is_paired: Bools  # whether it has two hands
    siblings: Ints  # (takes, SIBLINGS), counted from the take itself
    gaps: Ints  # (takes, ROWS − 1): the frames from each row to the next
    # These begin with the axes of takes, rows and hands. `network.Rows` describes the first three.
    vectors: Singles
    shares: Singles
    agreement: Singles
    looks: Singles  # the features that don't depend on the frame before
    trail: Records


def held(frames: Singles) -> Singles:
    """Return the middle POSE_FRAMES of a pose's hold. A shorter one, such as a photograph, is padded with its ends."""
    middle = np.arange(POSE_FRAMES) + (len(frames) - POSE_FRAMES) // 2
    return frames.take(middle, axis=0, mode="clip")


def mirrored(frames: Singles) -> Singles:
    """Return the frames flipped from left to right, as the other hand would make them."""
    return frames * np.array([-1, 1, 1], np.float32)


def goes_sideways(takes: Sequence[Singles], least: float = SIDEWAYS) -> bool:
    """Return whether most of a gesture's takes go sideways, by more than `least` palm lengths.

    Its mirror image is then another gesture, and not the other hand's.
    """
    count = 0
    for frames in takes:
        hand = frames[is_seen(frames[:, 0]), 0]
        tips = hand[:, TIPS[1:3], :2].mean(axis=1)  # midway between the index and the middle fingertip
        across, down = np.ptp(tips, axis=0) / size_of(hand)
        if across > max(least, SIDEWAYS_SHARE * down):
            count += 1
    return 2 * count > len(takes)


def strip_of(examples: Sequence[Example], hands: int) -> tuple[Strip, Records]:
    """Lay the examples end to end, and return that strip and the trail at each row.

    The first hand must be seen in some frame of each example.
    """
    parts = []
    rows = []
    ages: list[int] = []
    for example in examples:
        seen = np.flatnonzero(is_seen(example.frames[:, 0]))
        trimmed = example.frames[seen[0] : seen[-1] + 1]
        part = blank_frames(len(trimmed) + 1, hands)  # the blank frame at its end parts it from the next
        part[:-1, : example.hands] = trimmed
        rows.append(len(ages) + _rows_of(part[:-1]))
        ages += range(len(part))
        parts.append(part)
    features = np.zeros((len(ages), hands, FEATURES), np.float32)
    trail = np.zeros((len(ages), hands), TRAIL)
    describe(np.concatenate(parts), 0, features, trail)
    strip = Strip(
        features, np.array(ages), np.array(rows), seen=features[rows, :, SEEN] > 0, siblings=_siblings(examples)
    )
    return strip, trail[rows]


def templates_of(weights: Weights, examples: Sequence[Example], strip: Strip, trail: Records) -> LearnedTemplates:
    """Encode the examples into templates. `strip` and `trail` are what `strip_of` gives for them."""
    encoded = encode_strip(weights, strip.features, strip.ages)
    rows = weigh_rows(weights, encoded, strip.rows, strip.seen, strip.siblings)
    return LearnedTemplates(
        gesture=np.array([example.gesture for example in examples], np.int64),
        is_pose=np.array([example.is_pose for example in examples]),
        is_paired=strip.seen[..., 1:].any(axis=(1, 2)),
        siblings=strip.siblings - np.arange(len(examples))[:, None],
        gaps=np.diff(strip.rows),
        vectors=rows.vectors,
        shares=np.ascontiguousarray(rows.shares, np.float32),
        agreement=np.ascontiguousarray(rows.agreement, np.float32),
        looks=np.ascontiguousarray(strip.features[strip.rows, :, :STEP]),
        trail=trail,
    )


def concatenate_templates(parts: Sequence[LearnedTemplates]) -> LearnedTemplates:
    return LearnedTemplates._make(map(np.concatenate, zip(*parts, strict=True)))


def _rows_of(frames: Singles) -> Ints:
    """Choose the frames of a take's ROWS. More lie where the hands move more, and none where the first isn't seen."""
    seen = np.flatnonzero(is_seen(frames[:, 0]))
    travel = _travel_of(frames[seen])
    by_time = (1 - BY_TRAVEL) * np.linspace(0, 1, len(seen))
    by_travel = BY_TRAVEL * travel / (travel[-1] + 0.5)
    progress = by_time + by_travel
    places = np.interp(np.linspace(0, progress[-1], ROWS), progress, np.arange(len(seen)))
    return np.asarray(seen[places.round().astype(int)])


def _travel_of(frames: Singles) -> Floats:
    """Return how far the briskest fingertip or wrist has gone by each frame, in palm lengths."""
    points = frames[:, :, [0, *TIPS], :2] / size_of(frames[:, 0])
    two_frames_before = points[(np.arange(len(points)) - 2).clip(min=0)]
    moves = np.nan_to_num(np.linalg.norm(points - two_frames_before, axis=-1))
    steps = moves.max(axis=(1, 2)) / 2
    return np.asarray(np.maximum(steps - JITTER, 0).cumsum())


def _siblings(examples: Sequence[Example]) -> Ints:
    """Return each example's siblings: the next ones of its gesture, variant and number of hands, wrapping round."""
    groups: dict[object, list[int]] = {}
    for n, example in enumerate(examples):
        groups.setdefault((example.gesture, example.variant, example.hands), []).append(n)
    siblings = np.empty((len(examples), SIBLINGS), np.int64)
    for group in groups.values():
        for place, n in enumerate(group):
            following = group[place + 1 : place + 1 + SIBLINGS]
            from_start = group[: min(place, SIBLINGS)]
            others = following + from_start
            if not others:
                others = [n]
            siblings[n] = (others * SIBLINGS)[:SIBLINGS]  # repeated, if there are too few
    return siblings
