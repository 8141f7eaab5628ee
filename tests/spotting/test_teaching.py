"""What is taken after the countdown."""

from dataclasses import replace

import numpy as np
import pytest

from spotting import Sample, Track, Vocabulary, make_spotter, read_samples, spot
from spotting.advice.review import expected_of, review
from spotting.motion.hands import hand_frames
from spotting.motion.holds import holds, look, pose_distance
from spotting.motion.teaching import find_take
from spotting.synthetic.acting import Cue
from spotting.synthetic.hand import FIST, OPEN
from spotting.vocabulary.kinds import read_gesture
from spotting.vocabulary.starters.hands import POSES
from tests.support.hands import FLICK, amid_rests, performed, pose, still, wave
from tests.support.needs import recordings

PEACE, ROCK = POSES["peace"][0], POSES["rock"][0]
GO = 1.0
FORMED = [*pose(FIST, 1.5), Cue(0.4, PEACE), Cue(3, PEACE)]
LOWERING = Cue(0.4, PEACE, 0, 4)


def then_gone(track):
    return Track.of([*track, *(Sample(track.t[-1] + n / 30) for n in range(1, 45))])


def taught(track, earlier=(), chosen=None):
    """As a stream does, it looks several times a second."""
    expected = expected_of(dict(enumerate(earlier)), chosen)
    views = (find_take(track.between(0, now), GO, expected) for now in np.arange(GO, track.t[-1], 0.15))
    return next(filter(None, views), None)


def kind_of(found):
    return read_gesture({"": found.take}).kind


def test_a_pose_that_is_formed_after_go_and_held_is_a_pose_that_fires_when_it_is_held():
    found = taught(performed(FORMED))
    spotter = make_spotter(Vocabulary({"victory": {"1": found.take}}))
    assert [one.gesture for one in spot(spotter, performed(amid_rests(pose(PEACE)), seed=1))] == ["victory"]
    assert (kind_of(found), read_gesture({"": found.motion}).kind) == ("pose", "motion")


@pytest.mark.parametrize(
    "earlier", [[], [performed(pose(PEACE))], [performed(pose(ROCK))]], ids=["first", "same", "other"]
)
def test_a_pose_that_is_held_and_then_lowered_is_taken_without_the_lowering(earlier):
    found = taught(then_gone(performed([*pose(PEACE, 2.5), LOWERING])), earlier)
    assert (kind_of(found), found.take.t[-1] < 2.6) == ("pose", True)


@pytest.mark.parametrize("earlier", [[], [performed(FLICK)]], ids=["first", "after a motion"])
def test_lowering_the_hand_is_never_a_take(earlier):
    assert taught(then_gone(performed([*pose(PEACE, 1.6), LOWERING])), earlier) is None
    first, last = FLICK
    flicked = performed([first, still(first, 1.6), last, still(last, 1), LOWERING])
    assert kind_of(taught(then_gone(flicked), earlier)) == "motion"


def test_a_hand_that_comes_with_a_pose_shows_that_pose():
    raised = performed([Cue(0, PEACE, 0, 4), Cue(0.4, PEACE), Cue(3, PEACE)])
    late = Track.of([Sample(0), *replace(raised, t=raised.t + GO + 0.3)])
    assert kind_of(taught(late)) == "pose"


@pytest.mark.parametrize("cues", [FLICK, wave()], ids=["flick", "wave"])
def test_a_motion_stays_one_though_the_hand_is_then_held_still(cues):
    first, *rest = cues
    assert kind_of(taught(performed([first, still(first, 1.5), *rest, still(rest[-1], 3)]))) == "motion"


def test_closing_the_fingers_is_a_motion_if_the_hand_is_then_lowered_or_if_its_user_says_so():
    grab = [*pose(OPEN, 1.5), Cue(0.35, FIST)]
    lowered = taught(then_gone(performed([*grab, Cue(0.6, FIST), Cue(0.4, FIST, 0, 4)])))
    assert (kind_of(lowered), lowered.take.t[-1] < 2.4) == ("motion", True)
    assert kind_of(taught(performed([*grab, Cue(3, FIST)]), chosen="motion")) == "motion"


def test_a_take_is_questioned_only_if_it_disagrees_with_the_earlier_ones():
    earlier = {"1": performed(pose(PEACE))}
    doubts = [review(performed(cues, seed=1), earlier, None).doubt for cues in (pose(PEACE), pose(OPEN), FLICK)]
    assert doubts == [
        "",
        "This take is unlike the earlier ones.",
        "This take is a motion, and the earlier ones show a pose.",
    ]


def as_taught(clip, lengthened):
    """A real clip after a rest, with its hold made three seconds longer, and a rest after it."""
    samples, frames = list(track := Track.of(read_samples(clip)).seen()), hand_frames(track)
    samples += [samples[-1]] * 60
    if lengthened:
        hold = max(holds(frames), key=lambda hold: pose_distance(look(frames, hold), frames.values[0]))
        middle = int(np.searchsorted(track.t, frames.t[hold].mean()))
        samples[middle:middle] = [samples[middle + n % 3] for n in range(60)]
    return Track.of(sample._replace(t=n / 20) for n, sample in enumerate([samples[0]] * 28 + samples))


def kind_taught(folder):
    takes = []
    for clip in sorted(folder.glob("*.mp4")):
        found = taught(as_taught(clip, lengthened="fan" not in folder.name), takes)
        takes += [found.take] if found else []
    return read_gesture(dict(enumerate(takes))).kind


def test_real_signs_come_out_as_poses_and_pumped_ones_as_motions():
    sets = recordings("video/signs").glob
    poses = [kind_taught(folder) for folder in [*sets("*/count-[1-5]"), *sets("*/light-*")]]
    assert (len(poses), poses.count("pose") >= 24) == (26, True)
    assert {kind_taught(folder) for folder in sets("*/fan-*")} == {"motion"}
