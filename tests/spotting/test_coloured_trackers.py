import cv2
import numpy as np
import pytest

from spotting.tracking import Tracking
from tests.support.motion import GRAFFITI, Script
from tests.support.sprite import film, follow

TRUTH = Script(jitter=0).draw(GRAFFITI["2"], centre=(0.9, 0.4), before=0, after=0, ease=0, speed=0.9).track
SKIN, RED, WALL = (120, 150, 215), (40, 30, 200), (150, 140, 130)


def scene(colour, others=()):
    """A disc on a plain wall, in changing light, beside some that stay where they are."""
    rng = np.random.default_rng(0)
    for sample in TRUTH:
        frame = np.full((240, 320, 3), WALL, np.uint8)
        for place, radius, paint in [*others, ((round(320 - sample.x * 240), round(sample.y * 240)), 18, colour)]:
            cv2.circle(frame, place, radius, paint, cv2.FILLED)
        yield (frame * (0.9 - 0.02 * sample.t) + rng.normal(0, 2, frame.shape)).astype(np.uint8)


FACE = [((250, 110), 45, SKIN)]


@pytest.mark.parametrize(
    ("tracking", "colour", "others"),
    [
        ({"tracker": "glove", "colours": ["#c81e28"]}, RED, FACE),
        ({"tracker": "skin-yiq"}, SKIN, [((250, 110), 6, SKIN)]),
        ({"tracker": "skin-motion", "colours": ["#d79678"]}, SKIN, FACE),
    ],
    ids=["glove", "skin-yiq", "skin-motion"],
)
def test_the_centroid_follows_the_hand(tracking, colour, others):
    found = follow(scene(colour, others), TRUTH, **tracking)
    np.testing.assert_allclose(found.xy[1:-1], TRUTH.xy[1:-1], atol=0.03)


@pytest.mark.parametrize("tracker", ["glove", "skin-yiq", "skin-motion"])
def test_an_empty_scene_gives_no_hand(tracker):
    assert len(follow(scene(WALL), TRUTH, tracker=tracker, colours=["#d79678"]).seen()) == 0
    assert len(follow(scene(SKIN), TRUTH, tracker=tracker, colours=["#d79678"]).seen()) > 0.9 * len(TRUTH)


def test_the_glove_tracker_asks_for_a_click_and_then_shows_a_mirrored_mask():
    blind, told = (Tracking(tracker="glove", colours=colours).make() for colours in ([], ["#c81e28"]))
    for tracker in (blind, told):
        tracker.update(next(scene(RED)), 0)
    assert "Click" in blind.status().advice
    assert np.argwhere(told.status().mask).mean(axis=0)[::-1] / 120 == pytest.approx(TRUTH.xy[0], abs=0.01)


def test_skin_motion_takes_its_colour_from_the_palm():
    found = follow(film(TRUTH, background=np.full((480, 640, 3), WALL, np.uint8)), TRUTH, tracker="skin-motion")
    offsets = (found.xy - TRUTH.xy)[3:-1]
    assert np.abs(offsets - np.median(offsets, axis=0)).max() < 0.08
