import pytest

from spotting.design import Design
from spotting.errors import InputError
from spotting.evaluation.figures import Dataset, MethodChoice, evaluate, sweep
from spotting.evaluation.grades import Grades
from spotting.formats.labels import Label, Recording, check_labels, format_labels, parse_labels
from spotting.spotters.base import Detection
from tests.support.motion import HEART, ZIGZAG, Script, taught

MINUTE = Script().rest(60 + 1 / 30, (0.5, 0.5)).track


def test_the_figures_follow_each_papers_definitions():
    labels = [Label("a", 1, 3), Label("a", 5, 8), Label("b", 10, 12), Label("b", 15, 16), Label("ignore", 30, 60)]
    found = [("a", 1, 3.2), ("a", 5, 7), ("a", 10, 12), ("b", 20, 21), ("b", 40, 41)]
    grades = Grades()
    grades.add(Recording("r", MINUTE, labels), [Detection(*one, at=one[2] + 0.1, score=1) for one in found])
    figures = grades.figures()
    assert [figures[name] for name in ("correct", "substitutions", "deletions", "insertions")] == [2, 1, 1, 1]
    assert figures["reliability"] == 2 / (4 + 1)
    assert (figures["detection_rate"], figures["false_matches"]) == (1 / 4, 3)  # one ends a second early
    assert (figures["f1"], figures["false_per_min"], figures["delay_p50"]) == pytest.approx((0.5, 4, -0.3))
    assert [list(row.values()) for row in grades.by_gesture().values()] == [[2, 0, 0, 0, 2, 1], [2, 1, 1, 1, 0, 0]]
    assert set(grades.confusion()) == {("a", "a", 2), ("b", "a", 1), ("b", None, 1), (None, "b", 1)}


def test_nothing_is_counted_twice():
    labels = [Label("a", 1, 1.4), Label("a", 1.5, 1.9), Label("ignore", 30, 50), Label("ignore", 40, 60)]
    grades = Grades()
    grades.add(Recording("r", MINUTE, labels), [Detection("a", 1, 1.5, 1.6, 1), Detection("b", 19, 20, 20, 1)])
    figures = grades.figures()
    assert (figures["detection_rate"], figures["false_matches"], grades.minutes) == pytest.approx((0.5, 1, 0.5))


def test_a_method_is_run_in_the_stream_in_isolation_and_across_its_threshold():
    script = Script().draw(HEART, "heart").draw(ZIGZAG, "zigzag").draw(ZIGZAG, "heart")
    job = taught({"heart": HEART, "zigzag": ZIGZAG}), [Recording("r", script.track, script.labels)], "cdpp", {}
    figures = evaluate(*job)
    assert (figures["correct"], figures["substitutions"], figures["isolated"]) == (2, 1, 2 / 3)
    assert 0.5 < figures["pruned"] < 1
    script = Script().draw(HEART, "heart", centre=(0.71, 0.45))
    trial = Dataset(Design.of(job[0]), [Recording("r", script.track, script.labels)])
    deletions = sweep([trial], MethodChoice("cdp", {}))["errors"]["deletions"]
    assert (deletions[0], deletions[-2]) == (1, 0)


def test_a_label_that_the_vocabulary_lacks_is_named():
    with pytest.raises(InputError, match="r: the vocabulary has no gesture named 'Heart'"):
        evaluate(taught({"heart": HEART}), [Recording("r", MINUTE, [Label("Heart", 1, 2)])], "shape", {})


@pytest.mark.parametrize(
    "text",
    [
        "gesture,start,end\n=1+1,0.5,1.5\n左,2,3\n",
        '\ufeffMy labels\r\n\r\nEnd; Start; Gesture\r\n3;2;左\r\n;;\r\n1,5;0,5;"\'=1+1"\r\n',
    ],
)
def test_labels_as_people_save_them(text):
    assert parse_labels(text.encode()) == [("=1+1", 0.5, 1.5), ("左", 2, 3)]


@pytest.mark.parametrize("name", ["ü", "é", "→", "назад", "左", "zurück", "señal", "=1+1", "'a", "a,b"])
def test_a_labels_name_survives_every_encoding_that_can_hold_it(name):
    text = format_labels([Label(name, 0, 1)])
    for encoding in ["utf-8", "utf-8-sig", "utf-16", *["cp1252"] * (max(name) <= "ÿ")]:
        assert parse_labels(text.encode(encoding)) == [(name, 0, 1)]


def test_labels_in_milliseconds_are_refused():
    with pytest.raises(InputError, match="is it in seconds"):
        check_labels([Label("a", 1500, 2500)], MINUTE)
