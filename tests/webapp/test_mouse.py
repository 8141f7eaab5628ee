"""Hands work the mouse of a real X server."""

import subprocess
import sys

import numpy as np
import pytest

from spotting import Sample, Track, Tracking
from spotting.motion.one_euro import OneEuroFilter
from spotting.motion.pinch import Pinch
from spotting.synthetic.acting import Cue
from spotting.synthetic.hand import FIST, OPEN, POINTING
from spotting.tracking.sources import Video
from spotting.vocabulary.starters.hands import OK, PEACE
from tests.support.hands import CLICK, as_hand, performed, pose, together
from tests.support.needs import recordings
from tests.support.services import eventually
from webapp.live.steering import PIXELS
from webapp.wire import rows_of

LEFT, RIGHT, WHEEL_UP, WHEEL_DOWN = 1, 3, 4, 5
MIDDLE = 640 + 400j
JOLT = 0.12  # palm lengths by which a hand dips as its fingers close


@pytest.fixture
def mouse(on_desktop):
    with on_desktop.mouse() as mouse:
        yield mouse


@pytest.fixture
def air_mouse(rig, mouse):
    rig = rig(ready_made="mouse")
    rig.api("PUT", "/mouse", on=True)
    assert rig.play(performed(pose(OPEN, 1.5))) == ["open_palm"]
    return rig


def pinch(seconds=0.15):
    return [Cue(0.15, OK, 0, JOLT), Cue(seconds, OK, 0, JOLT), Cue(0.15, OPEN)]


@pytest.mark.parametrize(
    ("action", "buttons"),
    [
        ({"kind": "click"}, [1, -1]),
        ({"kind": "click", "button": "double"}, [1, -1, 1, -1]),
        ({"kind": "click", "button": "right"}, [3, -3]),
        ({"kind": "scroll", "way": "up", "notches": 2}, [4, -4, 4, -4]),
        ({"kind": "scroll", "way": "right", "notches": 1}, [7, -7]),
    ],
)
def test_a_gesture_clicks_or_scrolls(rig, mouse, action, buttons):
    rig = rig("slides")
    rig.api("PUT", "/mouse", on=True)
    rig.bind("next", **action)
    rig.make("next")
    assert mouse.numbers() == buttons


def test_the_filter_smooths_a_still_point_and_keeps_up_with_a_quick_one():
    t = np.arange(90) / 30
    noise = np.random.default_rng(0).normal(0, 0.01, len(t))
    still, quick = (OneEuroFilter(0, 0j, 0.4, 1.5) for _ in range(2))
    assert np.std([still.update(*pair) for pair in zip(t, noise, strict=True)]) < 0.3 * noise.std()
    assert abs([quick.update(now, 3 * now) for now in t][-1] - 3 * t[-1]) < 3 * 0.03


@pytest.mark.parametrize("fps", [12, 30])
def test_the_pointer_goes_with_the_hand_and_stays_while_that_is_still_or_lifted(air_mouse, mouse, fps):
    places = []
    for hand in performed(pose(OPEN, 3), fps=fps):
        air_mouse.play(Track.of([hand]))
        places.append(mouse.place)
    assert max(abs(a - b) for a in places for b in places) < 3
    air_mouse.play(performed([Cue(0, OPEN), Cue(0.5, OPEN, 1, -0.5), Cue(0.7, OPEN, 1, -0.5)], fps=fps))
    assert abs(mouse.place - MIDDLE - PIXELS * (1 - 0.5j)) < 15
    lifted = [Cue(0, OPEN, 1, -0.5), Cue(0.2, FIST, 1, -0.5), Cue(0.5, FIST), Cue(0.2, OPEN), Cue(0.5, OPEN)]
    air_mouse.play(performed(lifted, fps=fps))
    assert (abs(mouse.place - MIDDLE - PIXELS * (1 - 0.5j)) < 30, mouse.numbers()) == (True, [])


def test_a_pinch_clicks_where_the_pointer_was_before_the_fingers_began_to_close(air_mouse, mouse):
    before = mouse.place
    air_mouse.play(performed([Cue(0, OPEN), *pinch(), Cue(0.05, OPEN), *pinch(), Cue(0.6, OPEN)]))
    assert mouse.numbers() == [LEFT, -LEFT] * 2
    assert all(abs(place - before) < 3 for _, place in mouse.buttons())


def test_a_pose_clicks_where_the_pointer_was_and_the_pointer_goes_on_afterwards(air_mouse, mouse):
    before = mouse.place
    air_mouse.play(performed([Cue(0, OPEN), Cue(0.3, PEACE, 0, JOLT), Cue(1, PEACE, 0, JOLT), Cue(0.3, OPEN)]))
    assert mouse.buttons() == [(RIGHT, pytest.approx(before, abs=3)), (-RIGHT, pytest.approx(before, abs=3))]
    air_mouse.play(performed([*pose(OPEN), Cue(0.5, OPEN, -1), Cue(0.5, OPEN, -1)]))
    assert mouse.place == pytest.approx(before - PIXELS, abs=30)


def test_a_motion_clicks_where_it_began_though_the_hand_has_moved_on(rig, mouse):
    rig = rig("fingers")
    rig.api("POST", "/vocabularies/1/takes", gesture="point", samples=rows_of(performed(pose(POINTING))))
    rig.api("PUT", "/mouse", on=True)
    rig.bind("point", "pointer")
    rig.bind("click", "click")
    rig.play(performed([*pose(POINTING, 3), Cue(0.5, POINTING, 0.5), Cue(0.8, POINTING, 0.5)]))
    before = mouse.place
    click = [
        CLICK[0]._replace(x=0.5),
        *(cue._replace(x=0.5, y=JOLT) for cue in CLICK[1:]),
        Cue(1.5, POINTING, 0.5, JOLT),
    ]
    assert rig.play(performed(click)) == ["click"]
    assert (abs(before - MIDDLE) > 150, mouse.buttons()[0]) == (True, (LEFT, pytest.approx(before, abs=8)))


DRAGGING = [Cue(0, OPEN), Cue(0.15, OK), Cue(0.6, OK, 1), Cue(0.6, OK, 1)]


def test_a_pinch_drags(air_mouse, mouse):
    air_mouse.play(performed([*DRAGGING, Cue(0.2, OPEN, 1), Cue(0.2, OPEN, 1)]))
    (down, start), (up, end) = mouse.buttons()
    assert (down, up, end - start) == (LEFT, -LEFT, pytest.approx(0.8 * PIXELS, abs=20))


@pytest.mark.parametrize("why", ["lost", "disarmed", "forbidden", "stopped", "stalled", "unbound"])
def test_a_button_that_is_held_is_let_go(air_mouse, mouse, why):
    air_mouse.play(performed(DRAGGING))
    assert mouse.numbers() == [LEFT]
    ends = {
        "lost": lambda: air_mouse.play(Track.of(Sample(n / 30) for n in range(20))),
        "disarmed": lambda: air_mouse.api("PUT", "/arming", on=False),
        "forbidden": lambda: air_mouse.api("PUT", "/mouse", on=False),
        "stopped": air_mouse.trigger.stop,
        "stalled": lambda: None,
        "unbound": lambda: air_mouse.api("PATCH", "/actions/1", enabled=False),
    }
    ends[why]()

    def is_up():
        if why != "stalled":
            air_mouse.play(performed([Cue(0, OK, 1), Cue(0.1, OK, 1)]))
        return mouse.numbers() == [LEFT, -LEFT]

    eventually(is_up)


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_button_that_is_held_is_let_go_when_handspot_ends(mouse, on_desktop, name):
    script = f"""import signal; from webapp.actions import desktop; from webapp.signals import on_stop
signal.signal(signal.SIGHUP, signal.SIG_DFL); on_stop(lambda *_: exit())
desktop.current().drag_button.set("pressed"); signal.raise_signal(signal.{name})"""
    subprocess.run([sys.executable, "-c", script], env=on_desktop.environment, check=True)
    assert mouse.numbers() == [LEFT, -LEFT]


@pytest.mark.parametrize(("does", "buttons"), [("drag", [LEFT, -LEFT]), ("scroll", [WHEEL_DOWN, -WHEEL_DOWN] * 5)])
def test_a_pose_drags_or_pulls_the_page(rig, mouse, does, buttons):
    rig = rig("poses")
    rig.api("PUT", "/mouse", on=True)
    rig.bind("ok", "pointer", does=does)
    rig.play(performed([*pose(OK), Cue(0.6, OK, 0.3, -1.1), Cue(0.6, OK, 0.3, -1.1), *pose(FIST)]))
    assert mouse.numbers() == buttons


@pytest.mark.parametrize("person", "abcd")
def test_real_fists_are_no_pinches(person):
    tracker = Tracking().make()
    pinch = Pinch()
    closed = []
    for frame, t in Video(recordings(f"video/signs/{person}/count-5/1.mp4")):
        if (hand := tracker.update(frame, t)).seen:
            pinch.follow(t, hand.landmarks)
            closed.append(pinch.is_closed)
    assert len(closed) > 20
    assert not any(closed)
    for hand in performed(DRAGGING):
        pinch.follow(t + hand.t, hand.landmarks)
    assert pinch.is_closed


def test_a_fist_ends_a_pinch(air_mouse, mouse):
    air_mouse.play(performed([*DRAGGING, Cue(0.3, FIST, 1), Cue(0.2, FIST, 1)]))
    dropped = mouse.place
    air_mouse.play(performed([Cue(0, FIST, 1), Cue(0.5, FIST)]))
    assert (mouse.numbers(), mouse.place) == ([LEFT, -LEFT], dropped)


def test_only_the_first_of_two_open_hands_moves_the_pointer(rig, mouse):
    rig = rig(ready_made="mouse")
    rig.api("PUT", "/mouse", on=True)
    moving = [Cue(1.5, OPEN), Cue(0.5, OPEN, 0, 0.5), Cue(0.7, OPEN, 0, 0.5)]
    first, second = (performed([*pose(before), Cue(0.3, OPEN), *moving]) for before in (OPEN, FIST))
    assert rig.play(together(as_hand(first, 1, across=0.3), as_hand(second, 2, "left", -0.3))) == ["open_palm"] * 2
    assert mouse.place == pytest.approx(MIDDLE + 0.5j * PIXELS, abs=15)


def test_each_time_that_a_pointers_pose_is_spotted_it_is_let_go_once(rig, mouse):
    rig = rig(ready_made="mouse")
    hear = rig.listen("&releases=1")
    fist = [Cue(0.2, FIST), Cue(0.6, FIST)]
    assert rig.play(performed([*pose(OPEN), *fist, Cue(0.2, OPEN), Cue(1.5, OPEN), *fist])) == ["open_palm"] * 2
    assert [hear()[0] for _ in range(4)] == ["gesture", "release"] * 2
