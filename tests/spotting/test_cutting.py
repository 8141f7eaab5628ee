import numpy as np
import pytest

from spotting.motion.cutting import cut_take, trimmed
from tests.support.motion import HEART, RIGHT, Script, take


def span(track):
    return track.t[0], track.t[-1]


def labelled(script):
    return pytest.approx(script.labels[0][1:], abs=0.25)


def test_the_take_leaves_out_raising_the_hand_and_waiting():
    script = Script().away().rest(0.1, (0.2, 0.95)).draw(HEART, before=1, after=1)
    assert span(cut_take(script.track, go=0.2)) == labelled(script)


def test_there_is_no_take_until_the_hand_has_held_still():
    assert cut_take(Script().draw(HEART, after=0.5).track, go=0.2) is None


def test_a_pause_at_a_corner_does_not_end_the_take():
    script = Script().draw(RIGHT, after=0.45).move((0.87, 0.8)).rest(1)
    assert np.ptp(cut_take(script.track, go=0.2).xy, axis=0) == pytest.approx([0.42, 0.35], abs=0.03)


def test_lowering_the_hand_after_a_short_stop_is_left_out():
    script = Script().draw(HEART, after=0.4).move((0.5, 1.1)).away()
    assert span(cut_take(script.track, go=0.2)) == labelled(script)


def test_settling_and_motion_before_the_countdown_are_not_takes():
    script = Script().rest(1, (0.2, 0.2)).move((0.6, 0.6)).rest(2).move((0.65, 0.6)).rest(2)
    assert cut_take(script.track, go=3) is None


def test_a_clip_loses_the_hand_coming_and_going():
    script = Script().away().rest(0.05, (0.2, 1)).draw(RIGHT, before=1, after=1).move((0.5, 1.1)).away()
    assert span(trimmed(script.track)) == pytest.approx(script.labels[0][1:], abs=0.35)


def test_a_bare_take_is_kept_whole_even_with_a_pause_in_it():
    for track in [
        take(HEART),
        take(HEART, before=0.5, after=0.5),
        Script().draw(RIGHT, before=0, after=1).move((0.8, 0.8)).track,
    ]:
        assert len(trimmed(track)) == len(track)
