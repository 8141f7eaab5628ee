"""Several hands in one stream: in files, in every method, and before a camera."""

from dataclasses import replace

import numpy as np
import pytest

from spotting import InputError, Sample, Track, Tracking, make_spotter, spot
from spotting.advice.playback import still_fired_by
from spotting.design import Design, Take
from spotting.formats.track_csv import format_track, parse_track
from spotting.motion.people import People
from spotting.motion.teaching import Expected, find_take
from spotting.synthetic.acting import Cue, acted
from spotting.synthetic.hand import FIST, OPEN
from spotting.track import by_frame
from spotting.tracking.mounting import Mounting, Zone
from spotting.vocabulary.starters import starter
from spotting.vocabulary.starters.hands import PEACE
from tests.spotting.test_own_work import Eights
from tests.support.hands import (
    FILMED_FIST,
    GRAB,
    RELAXED,
    amid_rests,
    as_hand,
    filmed,
    performed,
    pose,
    taught_hands,
    together,
)
from tests.support.motion import GRAFFITI, Script
from tests.support.sprite import side_by_side

POSES = starter("poses").only(["fist", "open_palm"])


def showing(posture, **manner):
    return performed(amid_rests(pose(posture)), **manner)


def named(detections):
    return sorted((found.gesture, found.hand, found.side) for found in detections)


@pytest.mark.parametrize("method", ["shape", "cdp", "cdpps", "hmm", Eights])
def test_every_method_spots_each_hand_as_if_it_were_alone(method):
    one, other = (Script().draw(GRAFFITI[a]).away(1).draw(GRAFFITI[b]).track for a, b in ["28", "37"])
    hands = [Track.of(sample._replace(hand=n) for sample in track) for n, track in enumerate([one, other], 1)]
    end = min(hand.t[-1] for hand in hands)
    hands = [hand.between(0, end) for hand in hands]
    spotter = make_spotter(starter("digits"), method, {"every_s": 3} if method is Eights else {})
    alone = [(found.gesture, found.hand, found.start) for hand in hands for found in spot(spotter, iter(hand))]
    frames = sorted((sample for hand in hands for sample in hand), key=lambda sample: (sample.t, not sample.seen))
    both = [(found.gesture, found.hand, found.start) for found in spot(spotter, frames)]
    assert alone
    assert sorted(both) == sorted(alone)


def test_two_people_each_get_their_gesture_with_their_side():
    scene = together(as_hand(showing(FIST), 1, "left", -0.4), as_hand(showing(OPEN), 2, "right", 0.4))
    assert named(spot(make_spotter(POSES), scene)) == [("fist", 1, "left"), ("open_palm", 2, "right")]


@pytest.mark.parametrize(("sides", "events"), [(("left", "right"), 1), (("right", "right"), 2)])
def test_the_same_gesture_is_one_event_only_from_one_persons_two_hands(sides, events):
    scene = together(as_hand(showing(FIST), 1, sides[0], -0.3), as_hand(showing(FIST, seed=1), 2, sides[1], 0.3))
    assert [found.gesture for found in spot(make_spotter(POSES), scene)] == ["fist"] * events


def test_gestures_that_differ_only_in_their_side_each_go_to_their_hand():
    vocabulary = replace(
        taught_hands({"undo": pose(FIST), "redo": pose(FIST)}), sides={"undo": "left", "redo": "right"}
    )
    spotter = make_spotter(vocabulary)
    for side, gesture in [("left", "undo"), ("right", "redo")]:
        assert named(spot(spotter, as_hand(showing(FIST), 1, side))) == [(gesture, 1, side)]


def test_the_snapshot_is_of_the_busiest_hand_unless_another_is_pinned():
    busy = performed([Cue(0.4 * (n > 0), OPEN, (-1) ** n) for n in range(8)])
    scene = together(as_hand(performed(pose(RELAXED, 2.8)), 1, "left", -0.4), as_hand(busy, 2, "right", 0.3))
    spotter = make_spotter(POSES)
    for frame in by_frame(scene):
        spotter.update(frame)
    assert spotter.snapshot().hand == 2
    spotter.pin(1)
    assert spotter.snapshot().hand == 1


def test_a_frame_needs_one_time_and_a_number_for_each_hand():
    for frame in [[Sample(0, 1, 1), Sample(0, 2, 1)], [Sample(0, 1, 1, hand=1), Sample(1, 2, 1, hand=2)], []]:
        with pytest.raises(InputError, match="one time, and each its own hand"):
            make_spotter(POSES).update(frame)


def test_several_hands_and_their_sides_come_back_from_a_file():
    scene = together(as_hand(showing(FIST), 1, "left", -0.4), as_hand(showing(OPEN), 2, "right", 0.4))
    back = parse_track(format_track(scene).replace("left", " Left").encode())
    assert [(sample.hand, sample.side) for sample in back] == [(sample.hand, sample.side) for sample in scene]
    np.testing.assert_allclose(back.landmarks, scene.landmarks, atol=1e-4)


def test_landmarks_of_several_hands_make_a_row_for_each_that_is_seen():
    points = np.random.default_rng(0).uniform(0.3, 0.6, (3, 2, 21, 3))
    points[1], points[2, 0] = np.nan, np.nan
    track = Track.from_landmarks(points, fps=10, sides=["left", "right"])
    assert [(s.t, s.seen, s.side) for s in track] == [
        (0, True, "left"),
        (0, True, "right"),
        (0.1, False, None),
        (0.2, True, "right"),
    ]


@pytest.mark.parametrize(
    "other", [pose(OPEN, 4), [Cue(0.3 * (n > 0), RELAXED, (-1) ** n) for n in range(14)]], ids=["idle", "restless"]
)
def test_teaching_takes_the_hand_that_does_something_after_the_countdown(other):
    acting = performed([*pose(OPEN, 1.5), GRAB[1]._replace(x=2), Cue(2, FIST, 2)])
    scene = together(as_hand(performed(other), 1, "left", -0.4), as_hand(acting, 2, "right", 0.2))
    assert set(find_take(scene, 1, Expected()).take.hand) == {2}


def test_people_keep_their_numbers_while_their_hands_come_and_go():
    def hand(t, number, x, side, size=0.1):
        return Sample(t, x, 0.5, size, number, side=side)

    people = People()
    people.update([hand(0, 1, 0.2, "left"), hand(0, 2, 0.5, "right"), hand(0, 3, 1.2, "right", 0.05)])
    people.update([hand(3, 4, 0.55, "right"), hand(3, 5, 1.2, "right", 0.05)])
    assert [people.person_of(number) for number in range(1, 6)] == [1, 1, 2, 1, 2]
    assert [people.is_far_behind(number, 3) for number in (4, 5)] == [False, True]


@pytest.fixture(scope="module")
def pair():
    """A fist and an open palm, each made by a still hand's fingers. As in a mirror, the fist is on the right."""
    films = [
        list(filmed(acted([*pose(first, 1), Cue(0.3, second), Cue(1.2, second)])))
        for first, second in [(PEACE, FILMED_FIST), (PEACE, OPEN)]
    ]
    return side_by_side([(frame, n / 30) for n, frame in enumerate(films[0])], [f[:, ::-1] for f in films[1]])


def tracked(clip, **mounting):
    tracker = Tracking().make(Mounting(**mounting))
    return Track.of(hand for frame, t in clip for hand in tracker.hands(frame, t))


def test_the_tracker_follows_two_hands_each_under_one_number(pair):
    track = tracked(pair)
    assert len(set(track.seen().hand)) == 2
    found = {found.gesture: found.side for found in spot(make_spotter(POSES), track)}
    assert found == {"fist": "right", "open_palm": "left"}


@pytest.mark.parametrize(("zone", "gesture"), [(Zone(left=0.5), "fist"), (Zone(right=0.5), "open_palm")])
def test_only_hands_in_the_zone_count(pair, zone, gesture):
    assert [found.gesture for found in spot(make_spotter(POSES), tracked(pair, zone=zone))] == [gesture]


@pytest.mark.parametrize("rotate", [90, 180, 270])
def test_a_turned_camera_gives_the_track_of_an_upright_one(pair, rotate):
    turned = [(np.rot90(frame, rotate // 90), t) for frame, t in pair[:8]]
    np.testing.assert_array_equal(tracked(turned, rotate=rotate).rows, tracked(pair[:8]).rows)


@pytest.mark.parametrize("mounting", [{"rotate": 45}, {"zone": Zone(0.6, 0, 0.4, 1)}, {"zone": Zone(0, 0, 50, 100)}])
def test_a_wrong_mounting_is_refused(mounting):
    with pytest.raises(InputError):
        Mounting(**mounting)


def test_a_pose_that_is_expected_is_taken_though_a_neighbour_moves():
    moving = performed([*pose(OPEN, 1.2), Cue(0.4, OPEN, 2.5), Cue(2.4, OPEN, 2.5)])
    scene = together(as_hand(performed(pose(FIST, 4)), 1, "left", -0.4), as_hand(moving, 2, "right", 0.2))
    assert set(find_take(scene, 1, Expected(is_pose=True)).take.hand) == {1}
    assert set(find_take(scene, 1, Expected(side="left")).take.hand) == {1}


def test_trimming_a_take_keeps_its_hand():
    early = performed([Cue(0, OPEN), Cue(1, OPEN, 4), Cue(1, OPEN, 4)])
    late = performed([*pose(OPEN, 1.2), Cue(0.8, OPEN, 1)])
    take = Take("", together(as_hand(early, 1, "left", -0.4), as_hand(late, 2, "right", 0.2)), trim=(1.1, 2))
    assert set(take.edited().seen().hand) == {1}


def test_ones_own_other_hand_at_the_laptop_is_nobody_nearer():
    people = People()
    people.update([Sample(0, 0.8, 0.5, 0.11, 1, side="right"), Sample(0, 0.4, 0.7, 0.2, 2, side="left")])
    assert not people.is_far_behind(1, 0)
    people.update([Sample(0.1, 0.8, 0.5, 0.11, 1, side="right"), Sample(0.1, 0.4, 0.7, 0.2, 2, side="right")])
    assert people.is_far_behind(1, 0.1)  # a second right hand is someone else's


def test_a_hand_whose_side_is_corrected_joins_its_person():
    people = People()
    for t, side in enumerate(["right", "left"]):
        people.update([Sample(t / 30, 0.8, 0.5, 0.1, 1, side="right"), Sample(t / 30, 0.4, 0.5, 0.1, 2, side=side)])
    assert people.person_of(1) == people.person_of(2)


@pytest.mark.parametrize("corrected_at", [0.3, 1, 2])
@pytest.mark.parametrize("limited", ["fist", "open_palm"])
def test_a_held_pose_fires_once_though_its_side_is_corrected(corrected_at, limited):
    held = [s._replace(side="left" if s.t < corrected_at else "right") for s in performed(pose(FIST, 4))]
    spotter = make_spotter(replace(POSES, sides={limited: "right"}))
    assert [found.gesture for found in spot(spotter, held)] == ["fist"] * (limited != "fist" or corrected_at < 2)


def test_no_method_is_made_for_a_side_without_gestures():
    class Strict(Eights):
        def __init__(self, vocabulary):
            super().__init__(vocabulary, every_s=1, name=min(vocabulary.gestures))

    spotter = make_spotter(replace(POSES, sides=dict.fromkeys(POSES.gestures, "right")), Strict)
    assert not list(spot(spotter, as_hand(showing(FIST), 1, "left")))
    assert {found.gesture for found in spot(spotter, as_hand(showing(FIST), 1, "right"))} == {"fist"}


def test_a_negative_example_is_tried_as_the_side_that_it_was():
    design = Design([replace(gesture, side="left") for gesture in Design.of(POSES).gestures])
    fired = [still_fired_by(design, as_hand(performed(pose(FIST)), 1, side)) for side in ("left", "right")]
    assert fired == [["fist"], []]


def test_a_pose_that_closes_into_another_fires_once_and_then_the_other_does():
    frames = filmed(acted([*pose(PEACE, 0.5), Cue(0.3, FILMED_FIST), Cue(1, FILMED_FIST)]))
    track = tracked([(frame, n / 30) for n, frame in enumerate(frames)])
    assert [found.gesture for found in spot(make_spotter(starter("poses")), track)] == ["peace", "fist"]
