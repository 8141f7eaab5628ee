import pytest

from spotting.vocabulary.starters import starter
from spotting.vocabulary.starters.strokes import DIGITS, SLIDES, SWIPES
from tests.support.motion import Script, spotted

STROKES = {"digits": (DIGITS, 0.32, 0.42), "slides": (SLIDES, 0.32, 0.65), "swipes": (SWIPES, 0.45, 0.9)}
FORMS = [
    pytest.param(name, gesture, form, id=f"{name}-{gesture}-{n}")
    for name, (strokes, _, _) in STROKES.items()
    for gesture, forms in strokes.items()
    for n, form in enumerate(forms, 1)
]


def test_the_names_are_the_documented_ones():
    assert list(starter("digits").gestures) == list("0123456789")
    assert list(starter("slides").gestures) == ["next", "previous", "first", "last", "quit"]
    assert " ".join(starter("swipes").gestures) == "swipe_left swipe_right swipe_up swipe_down circle_cw circle_ccw"
    assert " ".join(starter("poses").gestures) == "thumbs_up thumbs_down fist open_palm point peace ok rock call"
    assert " ".join(starter("basics").gestures) == "thumbs_up peace wave swipe_left swipe_right circle"
    assert " ".join(starter("fingers").gestures) == "click double_click zoom_in zoom_out"
    assert " ".join(starter("two_hands").gestures) == "clap heart time_out spread squeeze"


@pytest.mark.parametrize(("name", "gesture", "form"), FORMS)
def test_every_form_is_spotted_when_drawn_elsewhere_larger_and_faster(name, gesture, form):
    _, height, speed = STROKES[name]
    script = Script(jitter=0.002).draw(form, height=1.25 * height, centre=(0.9, 0.5), speed=1.5 * speed)
    assert spotted(starter(name), script.track) == [gesture]
