"""Each method on real recordings of every third person. A floor lies about 0.02 below what the method gives."""

from dataclasses import replace

import pytest

from benchmarks import corpus
from benchmarks.judging import judged, untaught
from spotting import Track, load, read_samples, spot
from spotting.evaluation.grades import grade
from spotting.motion.cutting import MARGIN_S
from spotting.spotters.registry import METHODS, make_spotter
from tests.support.needs import recordings

FLOORS = {
    "shape": {"digits": 0.97, "shapes": 0.93, "slides": 0.90},
    "cdp": {"in-place": 0.83},
    "cdpp": {"in-place": 0.95},
    "cdpps": {"in-place": 0.96},
    "hmm": {"digits": 0.91, "slides": 0.80},
}
HAND_FLOORS = {"desk": 0.93, "mixed": 0.88, "poses": 0.93}


@pytest.mark.parametrize(("method", "task"), [(method, task) for method in METHODS for task in FLOORS[method]])
def test_f1_stays_above_its_floor(method, task):
    people = corpus.load(recordings("bench"), [task], every=3)
    grades = corpus.total([grade(make_spotter(person.vocabulary, method), person.streams) for person in people])
    assert grades.figures()["f1"] >= FLOORS[method][task]


@pytest.mark.parametrize("preset", [None, "paper"])
def test_pruning_helps_and_subgesture_reasoning_helps_again(preset):
    people = corpus.load(recordings("bench"), ["in-place-2"])
    cdp, cdpp, cdpps = (
        corpus.total([grade(make_spotter(p.vocabulary, method, preset=preset), p.streams) for p in people]).figures()
        for method in ["cdp", "cdpp", "cdpps"]
    )
    assert cdp["f1"] + 0.02 < cdpp["f1"] < cdpps["f1"] - 0.02


def test_silencing_what_fired_in_talk_spares_the_real_swipes():
    person = max(corpus.load(recordings("bench"), ["slides"]), key=lambda one: sum(len(s.labels) for s in one.streams))
    talks = [stream.track for stream in corpus.load(recordings("bench"), ["talk"])[0].streams]
    before = make_spotter(person.vocabulary)
    marked = [t.between(f.start - MARGIN_S, f.end + MARGIN_S) for t in talks for f in spot(before, t[: len(t) // 2])]
    after = make_spotter(replace(person.vocabulary, negatives=marked))
    assert marked
    assert len(grade(after, person.streams).correct) > 0.96 * len(grade(before, person.streams).correct)


@pytest.mark.parametrize(("task", "floor"), HAND_FLOORS.items())
def test_f1_with_landmarks_stays_above_its_floor(task, floor):
    """These people are in the fit, so this shows a collapse, and not what others get."""
    person = corpus.load(recordings("bench"), [task], every=3)[0]
    grades = judged(person if person.takes else untaught(person))
    assert grades.figures()["f1"] >= floor


@pytest.mark.parametrize("way", ["left", "right"])
def test_the_starter_swipes_take_real_flicks_from_video(way):
    clips = sorted(recordings(f"video/flicks/swipe_{way}").glob("*.mp4"))
    found = [[one.gesture for one in spot(load("swipes").spotter(), read_samples(clip))] for clip in clips]
    assert found == [[f"swipe_{way}"]] * 3


def test_marking_a_real_pinch_as_nothing_spares_the_real_swipes():
    pinches = [Track.of(read_samples(clip)) for clip in sorted(recordings("video/flicks/pinch").glob("*.mp4"))]
    spotter = make_spotter(replace(load("swipes").vocabulary(), negatives=pinches))
    clips = sorted(recordings("video/flicks/swipe_right").glob("*.mp4"))
    assert [list(spot(spotter, pinch)) for pinch in pinches] == [[]] * 3
    assert [[one.gesture for one in spot(spotter, read_samples(clip))] for clip in clips] == [["swipe_right"]] * 3
