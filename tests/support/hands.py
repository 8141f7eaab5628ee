"""Made-up gestures of the whole hand. Each is a list of cues, of which the first is where it starts."""

import functools

import cv2
import numpy as np

from spotting.motion.partner import merge_hands
from spotting.synthetic.acting import Cue, acted, with_hands
from spotting.synthetic.hand import FIST, OPEN, POINTING, Finger, Posture, Turn
from spotting.track import USUAL_PALM, Track
from spotting.vocabulary import Vocabulary
from spotting.vocabulary.starters.hands import POSES
from tests.support.render import render
from tests.support.sprite import room

RELAXED = Posture(Finger(20, 15, -15), *[Finger(35, 40)] * 4, Turn(20, 70))
GRAB = [Cue(0, OPEN), Cue(0.35, FIST)]
FLICK = [Cue(0, OPEN._replace(turn=Turn(20, 10))), Cue(0.3, OPEN._replace(turn=Turn(-50, 10)), -0.5)]
CLICK = [Cue(0, POINTING), Cue(0.2, POINTING._replace(first=Finger(60, 45))), Cue(0.2, POINTING)]
DOUBLE_CLICK = [*CLICK, *CLICK[1:]]
SPREAD = [Cue(0, OPEN), Cue(0.5, OPEN, 1.4)]


def pose(posture, seconds=1.2):
    return [Cue(0, posture), Cue(seconds, posture)]


def wave(legs=5, side=1):
    sides = [Cue(0.25, OPEN._replace(turn=Turn(25 * way, 8)), 0.3 * way) for way in (side, -side)]
    return [sides[0]._replace(seconds=0), *(sides[leg % 2] for leg in range(1, legs + 1))]


def still(cue, seconds):
    return cue._replace(seconds=seconds)


def performed(cues, seed=0, scale=1.0, **manner):
    """With a tracker's jitter, and angles that are never quite the same."""
    rng = np.random.default_rng(seed)
    style = rng.normal(0, 2, (6, 3))
    track = acted([cue._replace(posture=cue.posture + style) for cue in cues], **manner)
    return with_hands(track.t, scale * (track.landmarks + rng.normal(0, 0.01 * USUAL_PALM, track.landmarks.shape)))


def amid_rests(*gestures):
    """The hand gets ready for each, makes it, stays for a moment, and relaxes."""
    cues = pose(RELAXED, 0.5)
    for first, *rest in gestures:
        ready = [still(first, 0.6)] if rest[0].posture == first.posture else [still(first, 1), still(first, 0.3)]
        cues += [*ready, *rest, still(rest[-1], 0.3), Cue(1, RELAXED), Cue(1.5, RELAXED)]
    return cues


def taught_hands(gestures, takes=3):
    return Vocabulary(
        {
            name: {str(n): performed(cues, seed=100 + 10 * g + n) for n in range(takes)}
            for g, (name, cues) in enumerate(gestures.items())
        }
    )


def as_hand(track, number, side="right", across=0.0):
    """The model hand is a right one. A left one is its mirror image; and either may be `across` from its place."""
    landmarks = track.landmarks.copy()
    if side == "left":
        landmarks[..., 0] = 2 * landmarks[0, 0, 0] - landmarks[..., 0]
    landmarks[..., 0] += across
    return Track.of(sample._replace(hand=number, side=side) for sample in with_hands(track.t, landmarks))


def together(*hands):
    return merge_hands(*hands)


def by_both(cues, seed=0, apart=0.36):
    """A right hand and its mirror image, each with a jitter of its own."""
    right, left = (performed(cues, seed + n) for n in (0, 1000))
    return together(as_hand(right, 1, across=apart / 2), as_hand(left, 2, "left", across=-apart / 2))


@functools.lru_cache(200)
def _rendered(hand, palm_px):
    return render(np.array(hand), palm_px)


def filmed(track, palm_px=90):
    """Frames of the track's own landmarks. A camera doesn't mirror, so x is flipped."""
    background = room()
    height, width = background.shape[:2]
    for landmarks in track.landmarks:
        hand = ((landmarks - landmarks[0]) / USUAL_PALM * [-1, 1, 1]).round(3) + 0.0
        picture, points = _rendered(tuple(map(tuple, hand.tolist())), palm_px)
        left, top = np.array([width - landmarks[0, 0] * height, landmarks[0, 1] * height]) - points[0]
        layer = cv2.warpAffine(picture, np.array([[1, 0, left], [0, 1, top]]), (width, height))
        alpha = layer[..., 3].astype(np.float32) / 255
        yield cv2.blendLinear(np.ascontiguousarray(layer[..., :3]), background, alpha, 1 - alpha)


def frames_of(cues):
    """A gesture between two rests, after which the hand is gone."""
    first, *rest = cues
    return [*filmed(acted([first, still(first, 0.8), *rest, still(rest[-1], 1.2)])), *[room()] * 18]


# The tracker misreads the rendered hand's fist and thumb when they face it squarely, and reads these turned ones.
FILMED_FIST = POSES["fist"][1]
FILMED_THUMBS_UP = POSES["thumbs_up"][1]
