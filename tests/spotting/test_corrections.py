"""After “I meant this one” or “That was wrong”, the same motion gives the corrected answer."""

from dataclasses import replace

import numpy as np
from hypothesis import assume, given, settings
from hypothesis.strategies import booleans, integers, sampled_from

from spotting import spot
from spotting.motion.cutting import MARGIN_S
from spotting.motion.segments import ended_motions
from spotting.spotters.registry import make_spotter
from spotting.vocabulary.starters.hands import PEACE
from tests.support.hands import FLICK, GRAB, amid_rests, performed, pose, taught_hands
from tests.support.motion import GRAFFITI, HEART, LEFT, RIGHT, ZIGZAG, Script, seeds, spotted, taught

STROKES = {"right": RIGHT, "left": LEFT, "heart": HEART, "zigzag": ZIGZAG, "two": GRAFFITI["2"]}
VOCABULARY = taught(STROKES, takes=2)
GESTURES = {"peace": pose(PEACE), "grab": GRAB, "flick": FLICK}
HANDS = taught_hands(GESTURES)


def askew(stroke, rng, amount):
    """The stroke, slanted and stretched."""
    slant = np.eye(2) + rng.choice([-1, 1], (2, 2)) * rng.uniform(amount / 2, amount, (2, 2))
    points = [(np.array(point.rstrip("!").split(","), float) @ slant, "!" * ("!" in point)) for point in stroke.split()]
    return " ".join(f"{x:.0f},{y:.0f}{corner}" for (x, y), corner in points)


def made(stroke, rng, height=0.32, speed=0.55):
    """No two times are quite alike."""
    height, speed = (height, speed) * rng.uniform(0.95, 1.05, 2)
    script = Script(seed=rng.integers(2**31), jitter=0.002)
    return script.draw(askew(stroke, rng, 0.015), height=height, speed=speed, before=0.6, after=1.5).track


def manner(rng):
    return {"height": 0.32 * rng.uniform(0.6, 1.5), "speed": 0.55 * rng.uniform(0.6, 1.8)}


def marked_wrong(vocabulary, track):
    found = list(spot(make_spotter(vocabulary), track))
    negatives = [track.between(one.start - MARGIN_S, one.end + MARGIN_S) for one in found[-1:]]
    return replace(vocabulary, negatives=negatives)


def takes_still_fire(vocabulary):
    takes = [(gesture, take) for gesture, _, take in VOCABULARY.takes()]
    return [spotted(vocabulary, take) for _, take in takes] == [[gesture] for gesture, _ in takes]


@settings(max_examples=40)
@given(seeds, sampled_from(list(STROKES)), sampled_from([*STROKES.values(), *"345689"]), booleans())
def test_a_motion_that_was_meant_fires(rng, meant, form, first_marked_wrong):
    stroke, how = askew(GRAFFITI.get(form, STROKES[meant]), rng, 0.45), manner(rng)
    track = made(stroke, rng, **how)
    vocabulary = marked_wrong(VOCABULARY, track) if first_marked_wrong else VOCABULARY
    *_, (start, end) = ended_motions(track)
    takes = {**vocabulary.gestures[meant], "meant": track.between(start - MARGIN_S, end + MARGIN_S)}
    vocabulary = replace(vocabulary, gestures={**vocabulary.gestures, meant: takes})
    assert spotted(vocabulary, made(stroke, rng, **how)) == [meant]
    assert takes_still_fire(vocabulary)


@settings(max_examples=40)
@given(seeds, sampled_from(list(STROKES)))
def test_a_motion_that_was_wrong_is_silent(rng, gesture):
    stroke, how = askew(STROKES[gesture], rng, 0.2), manner(rng)
    vocabulary = marked_wrong(VOCABULARY, made(stroke, rng, **how))
    assume(vocabulary.negatives)
    assert spotted(vocabulary, made(stroke, rng, **how)) == []
    assert takes_still_fire(vocabulary)


def tilted(cues, degrees):
    return [cue._replace(posture=cue.posture + np.array([(0, 0, 0)] * 5 + [(degrees, 0, 0)])) for cue in cues]


@settings(max_examples=15)
@given(integers(0, 10**6), sampled_from(list(GESTURES)), sampled_from([-22, 22]))
def test_a_pose_or_motion_that_was_wrong_is_silent(seed, gesture, degrees):
    cues = tilted(amid_rests(GESTURES[gesture]), degrees)
    vocabulary = marked_wrong(HANDS, performed(cues, seed))
    assume(vocabulary.negatives)
    assert spotted(vocabulary, performed(cues, seed + 1)) == []
    assert spotted(vocabulary, performed(amid_rests(*GESTURES.values()), seed)) == list(GESTURES)


@settings(max_examples=15)
@given(integers(0, 10**6), sampled_from(list(GESTURES)), sampled_from([-60, 60]))
def test_a_pose_or_motion_that_was_meant_fires(seed, gesture, degrees):
    takes = {**HANDS.gestures[gesture], "meant": performed(tilted(GESTURES[gesture], degrees), seed)}
    vocabulary = replace(HANDS, gestures={**HANDS.gestures, gesture: takes})
    assert spotted(vocabulary, performed(tilted(amid_rests(GESTURES[gesture]), degrees), seed + 1)) == [gesture]
    assert spotted(vocabulary, performed(amid_rests(*GESTURES.values()), seed)) == list(GESTURES)
