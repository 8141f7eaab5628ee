"""Chooses the frames that templates are made from: the takes, what carries them over, and the negative examples."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from spotting.arrays import Bools
from spotting.motion.hands import FRAME_S
from spotting.motion.waves import LEGS
from spotting.spotters.shape.learned.frames import frames_of, is_seen
from spotting.spotters.shape.learned.network import Weights
from spotting.spotters.shape.learned.templates import (
    SIDEWAYS,
    Example,
    Templates,
    goes_sideways,
    held,
    joined,
    mirrored,
    strip_of,
    templates_of,
)
from spotting.vocabulary.kinds import SMALLEST_WAVE, Reading, ReadTake

LONGEST_STROKE_S = 7.0  # of motion, for a stroke to be looked for here too
OTHER_HAND = ", with the other hand"
LIKE_RIVAL = 0.85  # the cosine from which a mirror image is another gesture's take
AT_ONCE = 4000  # frames that are encoded together


def examples_of(readings: Mapping[str, Reading]) -> list[tuple[str, Example]]:
    """Each with its label. A gesture's lie together, and its mirror images last."""
    found = []
    for gesture, reading in enumerate(readings.values()):
        own = [
            (name + example.variant, example._replace(gesture=gesture))
            for name, take in reading.takes.items()
            for example in _examples_of_take(take, reading)
        ]
        found += own
        takes = [example.frames for _, example in own]
        least = SMALLEST_WAVE if reading.waves else SIDEWAYS
        if reading.kind != "stroke" and not goes_sideways(takes, least):
            found += [(label + OTHER_HAND, _mirror_image(example)) for label, example in own]
    return found


def encoded(weights: Weights, examples: Sequence[Example], hands: int) -> Templates:
    """A batch of whole gestures at a time, which bounds the memory."""
    batches: list[list[Example]] = [[]]
    frames = 0
    for example in examples:
        if frames > AT_ONCE and example.gesture != batches[-1][-1].gesture:
            batches.append([])
            frames = 0
        batches[-1].append(example)
        frames += len(example.frames)
    return joined([templates_of(weights, batch, *strip_of(batch, hands)) for batch in batches])


def unambiguous(examples: Sequence[Example], templates: Templates) -> Bools:
    """False for the mirror images of a gesture if they look like another's takes, more than its own takes do."""
    is_image = np.array([example.variant.endswith(OTHER_HAND) for example in examples])
    outlines = (templates.vectors * np.sqrt(templates.shares)[..., None])[:, 1::3].reshape(len(examples), -1)
    outlines /= np.linalg.norm(outlines, axis=1, keepdims=True)
    cosines = outlines @ outlines[~is_image].T
    to_rivals = np.where(templates.gesture[:, None] != templates.gesture[~is_image], cosines, 0).max(axis=1)
    kept = np.ones(len(examples), bool)
    for gesture in np.unique(templates.gesture[is_image]):
        own = templates.gesture == gesture
        kept[own & is_image] = to_rivals[own & is_image].mean() < max(
            LIKE_RIVAL, to_rivals[own & ~is_image].mean() + 0.02
        )
    return kept


def _examples_of_take(take: ReadTake, reading: Reading) -> Iterator[Example]:
    """Each hand of two gets one, since each has a spotter of its own."""
    if not take.frames or (reading.kind == "pose" and not take.hold):
        return
    if reading.kind == "stroke" and FRAME_S * np.count_nonzero(np.diff(take.frames.travel)) > LONGEST_STROKE_S:
        return
    is_long_wave = len(take.turns) > LEGS + 2
    for n, span in enumerate(take.bouts() if is_long_wave else [(-np.inf, np.inf)]):
        hand = take.shown().between(span[0] - FRAME_S, span[1] + FRAME_S)
        if not hand.has_landmarks.any():
            continue
        frames = frames_of([hand, take.partner] if take.partner else [hand])
        variant = ", from the other side" * n
        frames = held(frames) if reading.kind == "pose" else frames
        if is_seen(frames[:, 1:]).any():
            yield Example(0, frames, reading.kind == "pose", variant)
            yield Example(0, frames[:, ::-1], reading.kind == "pose", variant + ", as its second hand")
        elif is_seen(frames[:, 0]).any():
            yield Example(0, frames[:, :1], reading.kind == "pose", variant)


def _mirror_image(example: Example) -> Example:
    return example._replace(frames=mirrored(example.frames), variant=example.variant + OTHER_HAND)
