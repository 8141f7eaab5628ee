"""What every spotter promises."""

import itertools
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis.strategies import integers

from spotting import spot
from spotting.errors import InputError
from spotting.spotters.registry import METHODS, make_spotter
from spotting.spotters.snapshot import SAME_COLUMN
from spotting.track import Sample, Track
from spotting.vocabulary import Vocabulary
from tests.support.motion import GRAFFITI, HEART, ZIGZAG, Script, spotted, taught

pytestmark = pytest.mark.parametrize("method", METHODS)

STROKES = {"heart": HEART, "zigzag": ZIGZAG, "3": GRAFFITI["3"]}
VOCABULARY = taught(STROKES, takes=3)
ORDER = ["zigzag", "heart", "3", "heart"]


@pytest.fixture(scope="module")
def script():
    script = Script(seed=9)
    for name in ORDER:
        script.draw(STROKES[name], name, after=1.2)
    return script


@pytest.fixture(scope="module")
def track(script):
    return script.track


def test_it_reports_each_gesture_once_with_its_span(method, script, track):
    found = list(spot(make_spotter(VOCABULARY, method), track))
    assert [detection.gesture for detection in found] == ORDER
    for detection, label in zip(found, script.labels, strict=True):
        assert (detection.start, detection.end) == pytest.approx((label.start, label.end), abs=0.5)
        assert detection.start < detection.end <= detection.at < label.end + 1.2
        assert 0 <= detection.score <= 1


def test_a_detection_is_dated_by_the_sample_that_decided_it(method, track):
    spotter = make_spotter(VOCABULARY, method)
    dates = [(found.at, sample.t) for sample in track for found in spotter.update(sample)]
    assert len(dates) == len(ORDER)
    assert all(at == t for at, t in dates)


def test_flushing_reports_what_is_pending_and_starts_afresh(method, script, track):
    spotter = make_spotter(VOCABULARY, method)
    cut_short = track.between(0, script.labels[0].end)
    first = list(spot(spotter, cut_short))
    assert [found.gesture for found in first] == ORDER[:1]
    assert spotter.flush() == []
    assert list(spot(spotter, cut_short)) == first


def test_looking_changes_nothing_and_shows_consistent_tables(method, track):
    spotter, found, columns, progress = make_spotter(VOCABULARY, method), [], [], set()
    for sample in track:
        found += spotter.update(sample)
        snapshot = spotter.snapshot()
        columns += snapshot.columns
        assert type(snapshot.leader) in (int, type(None))  # NumPy's numbers are no JSON
        progress |= {gesture for gesture, share in snapshot.progress.items() if 0.3 < share <= 1}
    assert found + spotter.flush() == list(spot(make_spotter(VOCABULARY, method), track))
    assert progress == set(STROKES)
    for model in spotter.legend.models:
        assert any(np.isfinite(column.cost[model.rows][-1]) for column in columns)
        for before, column in itertools.pairwise(columns):
            cost = column.cost[model.rows]
            assert len(cost) == len(model.points)
            if column.back is None:  # a dense table, whose paths come as matches
                assert np.isfinite(cost).all()
                continue
            back = column.back[model.rows].astype(int)
            for row in np.flatnonzero(np.isfinite(cost) & (np.arange(len(cost)) >= np.abs(back))):
                source = column if back[row] == SAME_COLUMN else before
                assert np.isfinite(source.cost[model.rows][row - abs(back[row])])


@pytest.mark.parametrize("jitter", [0, 0.002, 0.008])
def test_a_resting_hand_fires_nothing(method, jitter):
    script = Script(jitter=jitter).rest(30, (0.66, 0.45)).away(2)
    assert spotted(VOCABULARY, script.track, method) == []
    assert spotted(VOCABULARY, script.draw(HEART).track, method) == ["heart"]


def test_the_halves_of_a_gesture_by_two_hands_are_not_a_gesture(method):
    track = Script().draw(ZIGZAG, after=1.2).track
    assert spotted(VOCABULARY, track, method) == ["zigzag"]
    track.hand[track.t > 1.6] = 1
    assert spotted(VOCABULARY, track, method) == []


def test_an_empty_vocabulary_finds_nothing(method, track):
    spotter = make_spotter(Vocabulary({}), method)
    assert list(spot(spotter, track)) == []
    assert spotter.snapshot().progress == {}
    assert spotted(VOCABULARY, track, method) == ORDER


@settings(max_examples=15)
@given(seed=integers(0, 2**32))
def test_wild_input_gives_well_formed_detections(method, seed):
    rng = np.random.default_rng(seed)
    t = rng.choice([0, 1e-6, 0.03, 0.03, 0.03, 1], 300).cumsum()
    xy = rng.normal(0, rng.choice([0.01, 0.1]), (300, 2)).cumsum(axis=0)
    xy[rng.random(300) < 0.1] = np.nan
    spotter = make_spotter(VOCABULARY, method, {"sensitivity": 1})
    for sample in Track.through(t, xy):
        assert all(found.start <= found.end <= found.at for found in spotter.update(sample))
        assert not np.isnan(list(spotter.snapshot().traces.values())).any()
    assert all(found.at == t[-1] for found in spotter.flush())
    assert [found.gesture for found in spot(spotter, Script().draw(HEART).track)] == ["heart"]


def test_the_least_take_makes_a_spotter(method, track):
    tiny = Track.of([Sample(0, 0.1, 0.1), Sample(0.01, 0.1, 0.131)])
    assert spotted(Vocabulary({**VOCABULARY.gestures, "dot": {"1": tiny}}), track, method).count("heart") == 2


def test_bad_settings_are_named(method):
    with pytest.raises(InputError, match="sensitivity"):
        make_spotter(VOCABULARY, method, {"sensitivity": 2})


def test_it_needs_neither_the_web_app_nor_opencv(method):
    code = f"""
import sys
from spotting import make_spotter
from spotting.vocabulary.starters import starter
make_spotter(starter("slides"), {method!r})
print(sorted({{"cv2", "flask", "sqlalchemy", "webapp"}} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
