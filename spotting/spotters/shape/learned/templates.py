"""What the matcher derives from the takes: of each, ROWS frames as the encoder sees them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from spotting.arrays import Bools, Floats, Ints, Records, Singles
from spotting.spotters.shape.learned.features import FEATURES, SEEN, STEP, TRAIL, describe
from spotting.spotters.shape.learned.frames import TIPS, blank_frames, is_seen, size_of
from spotting.spotters.shape.learned.network import Weights, encode_strip, weigh_rows
from spotting.spotters.shape.learned.table import ROWS

POSE_FRAMES = 10  # of a hold, which are all that a pose is known by
BY_TRAVEL = 0.6  # the share of a take's rows that is spread by its motion, and not by time
JITTER = 0.03  # palm lengths a frame
SIBLINGS = 2  # with which a take is compared
# palm lengths that the fingertips go across, and that share of their way up and down
SIDEWAYS = 0.8
FLATTER = 0.7
NEGATIVE = -1  # in place of a gesture's number


class Example(NamedTuple):
    """The frames that one template is made from."""

    gesture: int
    frames: Singles
    is_pose: bool = False
    variant: str = ""  # how it was made from its take. Those of one gesture and variant are siblings.


class Strip(NamedTuple):
    """Examples end to end, as the encoder takes them."""

    features: Singles  # (frames, hands, FEATURES)
    ages: Ints  # (frames,), within each example
    rows: Ints  # (examples, ROWS): the frame of each
    seen: Bools  # (examples, ROWS, hands)
    siblings: Ints  # (examples, SIBLINGS); an example stands in for those that it lacks


class Templates(NamedTuple):
    gesture: Ints  # (takes,)
    is_pose: Bools
    is_paired: Bools
    siblings: Ints  # (takes, SIBLINGS), counted from the take itself
    gaps: Ints  # (takes, ROWS − 1): frames
    # These begin with the axes of takes, rows and hands.
    vectors: Singles
    shares: Singles
    agreement: Singles
    looks: Singles  # the features that don't depend on the frame before
    trail: Records


def held(frames: Singles) -> Singles:
    """The middle of a pose's hold. A photograph is held for as long."""
    middle = np.arange(POSE_FRAMES) + (len(frames) - POSE_FRAMES) // 2
    return frames.take(middle, axis=0, mode="clip")


def mirrored(frames: Singles) -> Singles:
    return frames * np.array([-1, 1, 1], np.float32)


def goes_sideways(takes: Sequence[Singles], least: float = SIDEWAYS) -> bool:
    """Whether most of a gesture's takes do. Its mirror image is then another gesture, and not the other hand's."""
    count = 0
    for frames in takes:
        hand = frames[is_seen(frames[:, 0]), 0]
        across, down = np.ptp(hand[:, TIPS[1:3], :2].mean(axis=1), axis=0) / size_of(hand)
        count += across > max(least, FLATTER * down)
    return 2 * count > len(takes)


def strip_of(examples: Sequence[Example], hands: int) -> tuple[Strip, Records]:
    """And the trail of each row. The first hand must be seen in some frame of each example."""
    parts = []
    rows = []
    ages: list[int] = []
    for example in examples:
        seen = np.flatnonzero(is_seen(example.frames[:, 0]))
        part = blank_frames(seen[-1] - seen[0] + 2, hands)  # the blank frame at its end parts it from the next
        part[:-1, : example.frames.shape[1]] = example.frames[seen[0] : seen[-1] + 1]
        rows.append(len(ages) + _rows_of(part[:-1]))
        ages += range(len(part))
        parts.append(part)
    features = np.zeros((len(ages), hands, FEATURES), np.float32)
    trail = np.zeros((len(ages), hands), TRAIL)
    describe(np.concatenate(parts), 0, features, trail)
    strip = Strip(features, np.array(ages), np.array(rows), features[rows, :, SEEN] > 0, _siblings(examples))
    return strip, trail[rows]


def templates_of(weights: Weights, examples: Sequence[Example], strip: Strip, trail: Records) -> Templates:
    rows = weigh_rows(weights, encode_strip(weights, strip.features, strip.ages), *strip[2:])
    return Templates(
        np.array([example.gesture for example in examples], np.int64),
        np.array([example.is_pose for example in examples]),
        strip.seen[..., 1:].any(axis=(1, 2)),
        strip.siblings - np.arange(len(examples))[:, None],
        np.diff(strip.rows),
        vectors=rows.vectors,
        shares=np.ascontiguousarray(rows.shares, np.float32),
        agreement=np.ascontiguousarray(rows.agreement, np.float32),
        looks=np.ascontiguousarray(strip.features[strip.rows, :, :STEP]),
        trail=trail,
    )


def joined(parts: Sequence[Templates]) -> Templates:
    return Templates._make(map(np.concatenate, zip(*parts, strict=True)))


def _rows_of(frames: Singles) -> Ints:
    """More lie where the hands move more, and none where the first isn't seen."""
    seen = np.flatnonzero(is_seen(frames[:, 0]))
    travel = _travel_of(frames[seen])
    progress = (1 - BY_TRAVEL) * np.linspace(0, 1, len(seen)) + BY_TRAVEL * travel / (travel[-1] + 0.5)
    places = np.interp(np.linspace(0, progress[-1], ROWS), progress, np.arange(len(seen)))
    return np.asarray(seen[places.round().astype(int)])


def _travel_of(frames: Singles) -> Floats:
    """How far the briskest fingertip or wrist has gone by each frame, in palm lengths."""
    points = frames[:, :, [0, *TIPS], :2] / size_of(frames[:, 0])
    before = points[(np.arange(len(points)) - 2).clip(0)]
    steps = np.nan_to_num(np.linalg.norm(points - before, axis=-1)).max(axis=(1, 2)) / 2
    return np.asarray(np.maximum(steps - JITTER, 0).cumsum())


def _siblings(examples: Sequence[Example]) -> Ints:
    """For each, the next of its group, round and round."""
    groups: dict[object, list[int]] = {}
    for n, example in enumerate(examples):
        groups.setdefault((example.gesture, example.variant, example.frames.shape[1]), []).append(n)
    siblings = np.empty((len(examples), SIBLINGS), np.int64)
    for group in groups.values():
        for place, n in enumerate(group):
            others = group[place + 1 : place + 1 + SIBLINGS] + group[: min(place, SIBLINGS)]
            siblings[n] = ((others or [n]) * SIBLINGS)[:SIBLINGS]
    return siblings
