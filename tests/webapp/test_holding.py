"""Poses that are held: repeats and dials, from a page's stream to their receivers."""

import time
from types import SimpleNamespace

import pytest

from spotting import make_spotter
from spotting.synthetic.acting import Cue
from spotting.synthetic.hand import FIST, Turn
from spotting.vocabulary.starters import starter
from spotting.vocabulary.starters.hands import POSES
from tests.support.hands import RELAXED, by_both, performed, pose
from tests.support.services import eventually
from webapp.actions.holds import Repeating, ValueDial
from webapp.live.trigger import Trigger
from webapp.live.wiring import Wiring
from webapp.storage.user_data import OWNER

UP, DOWN = POSES["thumbs_up"][0], POSES["thumbs_down"][0]
LETTING_GO = [Cue(0.3, RELAXED), Cue(1.5, RELAXED)]


class Firings(list):
    """In place of a dispatcher that is armed."""

    clock = time.monotonic

    def fire(self, firing):
        value = firing.knob and firing.knob.turn(firing.moved)
        if not firing.knob or value is not None:
            self.append(SimpleNamespace(gesture=firing.found.gesture, value=value, is_repeat=bool(firing.hold)))

    def is_woken(self, *_):
        return False

    wants_hands = is_woken

    def prepare(self, *_):
        pass

    tell = prepare


def wiring(holds):
    return Wiring("1", POSES, {(gesture,): some for gesture, some in holds.items()})


def play(trigger, cues, vocabulary="poses", **manner):
    spotter = make_spotter(starter(vocabulary))
    for sample in performed(cues, **manner):
        trigger.feed([sample], True, spotter.update(sample))


def fired(holds, cues, **manner):
    trigger = Trigger(firings := Firings(), OWNER)
    trigger.set_wiring(wiring(holds))
    play(trigger, cues, **manner)
    return firings


def fist(seconds, degrees=0, x=0, y=0):
    return Cue(seconds, FIST._replace(turn=Turn(degrees)), x, y)


@pytest.mark.parametrize("fps", [10, 30])
@pytest.mark.parametrize(("seconds", "count"), [(0.75, 1), (3.1, 8)])
def test_a_pose_repeats_for_as_long_as_it_is_held(seconds, count, fps):
    firings = fired({"thumbs_up": {Repeating(0.3)}}, [*pose(UP, seconds), *LETTING_GO], fps=fps)
    assert [firing.gesture for firing in firings] == ["thumbs_up"] * len(firings)
    assert len(firings) == pytest.approx(count, abs=count // 8)


def test_a_thumb_that_turns_down_no_longer_repeats_as_up():
    firings = fired({"thumbs_up": {Repeating(0.3)}}, [*pose(UP, 0.7), Cue(0.4, DOWN), Cue(3, DOWN)])
    assert [firing.gesture for firing in firings] == ["thumbs_up", "thumbs_down"]


@pytest.mark.parametrize("scale", [1, 0.4])
@pytest.mark.parametrize(
    ("dial", "move", "value"),
    [("turning", (36, 0, 0), 0.8), ("turning", (-80, 0, 0), 0), ("across", (0, -1, 0), 0.25), ("up", (0, 0, -3), 1)],
)
def test_a_dial_follows_the_hand_and_nothing_else_fires_meanwhile(dial, move, value, scale):
    first, *moves = fired(
        {"fist": {ValueDial(dial)}}, [fist(0), fist(1.5), fist(1, *move), fist(2, *move)], scale=scale
    )
    values = [firing.value for firing in moves]
    assert (first.value, values[-1]) == (None, pytest.approx(value, abs=0.04))
    assert values == sorted(values, reverse=value < 0.5)


def test_a_dial_goes_on_from_where_it_was_let_go():
    grab = [fist(0.5), fist(1.5), fist(0.7, x=0.6), fist(0.5, x=0.6), Cue(0.3, RELAXED, 0.6), Cue(2, RELAXED)]
    once, twice = (fired({"fist": {ValueDial("across")}}, [Cue(0, RELAXED), *grab * n])[-1].value - 0.5 for n in (1, 2))
    assert once > 0.1
    assert twice == pytest.approx(2 * once, abs=0.03)


def test_a_dials_values_reach_osc_and_the_event_stream_and_not_the_gestures_other_actions(rig, osc):
    rig = rig("poses")
    rig.bind("fist", "osc", port=osc.port, when="turning", arguments="level")
    rig.bind("fist", "osc", port=osc.port, arguments="once")
    hear = rig.listen()
    rig.play(performed([fist(0), fist(1.5), fist(1, 80), fist(1, 80)]))
    first, *levels = (arguments for _, arguments in osc.until(1.0))
    assert (first, {word for word, _ in levels}) == (["once"], {"level"})
    kinds, events = zip(*(hear() for _ in range(1 + len(levels))), strict=True)
    assert (kinds, events[-1]["value"]) == (("gesture", *["dial"] * len(levels)), 1)


def ok(seconds, x=0, y=0):
    return Cue(seconds, POSES["ok"][0], x, y)


@pytest.mark.parametrize(("palms", "value"), [(0.9, 0.8), (-0.45, 0.35)])
def test_the_distance_between_two_hands_is_a_dial(rig, osc, palms, value):
    rig = rig("poses")
    rig.bind("ok", "osc", port=osc.port, when="apart", arguments="{value}")
    rig.bind("peace", "osc", port=osc.port)
    rig.play(by_both([ok(0), ok(1.5), ok(1, x=palms), ok(1, x=palms), ok(1, x=palms, y=-1)], apart=0.5))
    rig.make(2, "peace")
    assert osc.until("peace")[-2][1] == [pytest.approx(value, abs=0.03)]


def test_a_dial_presses_a_pair_of_keys_and_has_no_ends(rig, on_desktop):
    rig = rig("poses")
    rig.api("PUT", "/keys", on=True)
    rig.bind("ok", "key_dial", when="across", more="b", less="a", presses=8)
    with on_desktop.window_in_front() as pressed:
        rig.play(performed([ok(0), ok(1.5), ok(1, x=3.2), ok(1, x=3.2), ok(1, x=1.8), ok(1, x=1.8)]))
        assert eventually(lambda: "".join(chr(key) for key, _ in pressed()) == "bbbbbbaa")
