"""Chooses the frames that templates are made from: the takes, and their variants for the other hand or side."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from spotting.arrays import Bools
from spotting.motion.hands import FRAME_S
from spotting.motion.waves import LEGS
from spotting.spotters.shape.learned.frames import is_seen, landmark_frames
from spotting.spotters.shape.learned.network import Weights
from spotting.spotters.shape.learned.templates import (
    SIDEWAYS,
    Example,
    LearnedTemplates,
    concatenate_templates,
    goes_sideways,
    held,
    mirrored,
    strip_of,
    templates_of,
)
from spotting.vocabulary.kinds import SMALLEST_WAVE, GestureReading, TakeReading

LONGEST_STROKE_S = 7.0  # a stroke with more seconds of motion is left to the stroke finder alone
OTHER_HAND = ", with the other hand"
LIKE_RIVAL = 0.85  # the cosine from which a mirror image is another gesture's take
BATCH_FRAMES = 4000  # about so many frames are encoded together


class LabelledExample(NamedTuple):
    label: str  # what its model is called in the legend
    example: Example


def examples_of(readings: Mapping[str, GestureReading]) -> list[LabelledExample]:
    """Return the examples of all takes. A gesture's lie together, with its mirror images last."""
    found = []
    for gesture, reading in enumerate(readings.values()):
        own = [
            LabelledExample(name + example.variant, example)
            for name, take in reading.takes.items()
            for example in _examples_of_take(gesture, take, reading)
        ]
        found += own
        takes = [example.frames for _, example in own]
        least_sideways = SMALLEST_WAVE if reading.waves else SIDEWAYS
        if reading.kind != "stroke" and not goes_sideways(takes, least_sideways):
            found += [LabelledExample(label + OTHER_HAND, _mirror_image(example)) for label, example in own]
    return found


def encoded(weights: Weights, examples: Sequence[Example], hands: int) -> LearnedTemplates:
    """Return the examples' templates. They are encoded in batches of whole gestures, which bounds the memory."""
    batches: list[list[Example]] = []
    batch: list[Example] = []
    batch_frames = 0
    for example in examples:
        if batch_frames > BATCH_FRAMES and example.gesture != batch[-1].gesture:
            batches.append(batch)
            batch = []
            batch_frames = 0
        batch.append(example)
        batch_frames += len(example.frames)
    batches.append(batch)
    return concatenate_templates([templates_of(weights, batch, *strip_of(batch, hands)) for batch in batches])


def unambiguous(examples: Sequence[Example], templates: LearnedTemplates) -> Bools:
    """Return which examples to keep.

    A gesture loses its mirror images if they look like another gesture's takes, more than its own takes do.
    """
    is_image = np.array([example.variant.endswith(OTHER_HAND) for example in examples])
    # Every third row, weighted by its share, makes one unit vector that stands for the template.
    weighted = templates.vectors * np.sqrt(templates.shares)[..., None]
    summaries = weighted[:, 1::3].reshape(len(examples), -1)
    summaries /= np.linalg.norm(summaries, axis=1, keepdims=True)
    cosines = summaries @ summaries[~is_image].T
    is_rival = templates.gesture[:, None] != templates.gesture[~is_image]
    to_nearest_rival = np.where(is_rival, cosines, 0).max(axis=1)
    kept = np.ones(len(examples), bool)
    for gesture in np.unique(templates.gesture[is_image]):
        is_own = templates.gesture == gesture
        images_likeness = to_nearest_rival[is_own & is_image].mean()
        takes_likeness = to_nearest_rival[is_own & ~is_image].mean()
        kept[is_own & is_image] = images_likeness < max(LIKE_RIVAL, takes_likeness + 0.02)
    return kept


def _examples_of_take(gesture: int, take: TakeReading, reading: GestureReading) -> Iterator[Example]:
    """Yield a take's examples, without their mirror images.

    A long wave gives one from either side. A take of two hands gives one with each hand first, since each hand has
    a spotter of its own.
    """
    is_pose = reading.kind == "pose"
    if not take.frames or (is_pose and not take.hold):
        return
    if reading.kind == "stroke":
        moving_s = FRAME_S * np.count_nonzero(np.diff(take.frames.travel))
        if moving_s > LONGEST_STROKE_S:
            return
    is_long_wave = len(take.turns) > LEGS + 2
    spans = take.match_spans() if is_long_wave else [(-np.inf, np.inf)]
    for n, (start, end) in enumerate(spans):
        hand = take.shown().between(start - FRAME_S, end + FRAME_S)
        if not hand.has_landmarks.any():
            continue
        frames = landmark_frames([hand, take.partner] if take.partner else [hand])
        if is_pose:
            frames = held(frames)
        variant = ", from the other side" if n else ""
        if is_seen(frames[:, 1:]).any():
            yield Example(gesture, frames, is_pose, variant)
            yield Example(gesture, frames[:, ::-1], is_pose, variant + ", as its second hand")
        elif is_seen(frames[:, 0]).any():
            yield Example(gesture, frames[:, :1], is_pose, variant)


def _mirror_image(example: Example) -> Example:
    return example._replace(frames=mirrored(example.frames), variant=example.variant + OTHER_HAND)
