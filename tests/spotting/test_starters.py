import pytest

from spotting.vocabulary.starters import STARTERS, starter
from tests.support.motion import Script, spotted

FORMS = [
    pytest.param(name, gesture, form, id=f"{name}-{gesture}-{n}")
    for name, (strokes, _, _) in STARTERS.items()
    for gesture, forms in strokes.items()
    for n, form in enumerate(forms, 1)
]


def test_the_names_are_the_documented_ones():
    assert list(starter("digits").gestures) == list("0123456789")
    assert list(starter("slides").gestures) == ["next", "previous", "first", "last", "quit"]
    assert " ".join(starter("swipes").gestures) == "swipe_left swipe_right swipe_up swipe_down circle_cw circle_ccw"


@pytest.mark.parametrize(("name", "gesture", "form"), FORMS)
def test_every_form_is_spotted_when_drawn_elsewhere_larger_and_faster(name, gesture, form):
    _, height, speed = STARTERS[name]
    script = Script(jitter=0.002).draw(form, height=1.25 * height, centre=(0.9, 0.5), speed=1.5 * speed)
    assert spotted(starter(name), script.track) == [gesture]
