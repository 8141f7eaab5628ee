import numpy as np
import pytest
from hypothesis import given

from spotting.motion.cutting import trimmed
from spotting.motion.segments import Segmenter
from spotting.motion.teaching import Expected, find_take
from spotting.synthetic.acting import Cue
from spotting.synthetic.hand import FIST, OPEN
from tests.support.hands import performed, pose
from tests.support.motion import HEART, RIGHT, ZIGZAG, Script, seeds, take


def span(track):
    return track.t[0], track.t[-1]


def cut_take(track, go):
    found = find_take(track, go, Expected())
    return found and found.take


def labelled(script):
    return pytest.approx(script.labels[0][1:], abs=0.25)


def test_the_take_leaves_out_raising_the_hand_and_waiting():
    script = Script().away().rest(0.1, (0.2, 0.95)).draw(HEART, before=1, after=1)
    assert span(cut_take(script.track, go=0.2)) == labelled(script)


def test_there_is_no_take_until_the_hand_has_held_still():
    script = Script().draw(HEART, after=0.5)
    assert cut_take(script.track, go=0.2) is None
    assert span(cut_take(script.rest(0.5).track, go=0.2)) == labelled(script)


def test_a_pause_at_a_corner_does_not_end_the_take():
    script = Script().draw(RIGHT, after=0.45).move((0.87, 0.8)).rest(1)
    assert np.ptp(cut_take(script.track, go=0.2).xy, axis=0) == pytest.approx([0.42, 0.35], abs=0.03)


def test_lowering_the_hand_after_a_short_stop_is_left_out():
    script = Script().draw(HEART, after=0.4).move((0.5, 1.1)).away()
    assert span(cut_take(script.track, go=0.2)) == labelled(script)


def test_settling_and_motion_before_the_countdown_are_not_takes():
    script = Script().rest(1, (0.2, 0.2)).move((0.6, 0.6)).rest(2).move((0.65, 0.6)).rest(2)
    assert cut_take(script.track, go=3) is None
    assert span(cut_take(script.away().draw(HEART, before=1, after=1).track, go=3)) == labelled(script)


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


def segments(track):
    segmenter = Segmenter()
    return [segment for sample in track for segment in segmenter.update([sample])]


@pytest.mark.parametrize("pause", [0, 0.35, 1])
def test_a_streams_motions_are_told_once_each_without_raising_and_lowering(pause):
    script = Script().away().rest(0.05, (0.5, 1)).draw(RIGHT, before=0.6, after=1)
    script.away().draw(ZIGZAG, before=0.6, after=pause).move((0.9, 1.1)).away(1)
    spans = [segment[:2] for segment in segments(script.track)]
    assert spans == [pytest.approx(label[1:], abs=0.3) for label in script.labels]


def test_a_hold_is_told_once_for_each_shape():
    cues = [*pose(OPEN, 3), Cue(0.5, OPEN, 1.5), Cue(2, OPEN, 1.5), Cue(0.4, FIST, 1.5), Cue(2, FIST, 1.5)]
    assert [segment.held for segment in segments(performed(cues))] == [True, False, False, True]


@given(seeds)
def test_any_motion_gives_segments_that_are_in_order_and_within_it(rng):
    script = Script(fps=rng.choice([8, 30]), jitter=rng.choice([0.001, 0.01])).rest(0.2, (0.5, 0.5))
    for _ in range(8):
        place = rng.uniform(0, 1, 2)
        script.move(place, rng.uniform(0.3, 4)).rest(rng.exponential(0.3)).away(rng.choice([0, 0, 0.2, 0.6]))
        script.rest(0.13, place + rng.choice([0, 0.03, 0.6]))
    times = [t for segment in segments(script.away(1).track) for t in segment[:2]]
    assert [0, *times, script.now] == sorted([0, *times, script.now])
    *_, last = segments(script.draw(ZIGZAG, before=1, after=1).away(1).track)
    assert last.start < script.labels[0].end
    assert last.end > script.labels[0].start
