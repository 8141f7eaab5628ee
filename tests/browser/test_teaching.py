"""Teaching before the camera."""

import numpy as np
import pytest
from playwright.sync_api import expect

from spotting.synthetic.acting import Cue, acted
from spotting.synthetic.hand import FIST
from spotting.tracking.sources import Video
from spotting.vocabulary.starters.hands import OK
from tests.support.camera import BY_HAND, show
from tests.support.hands import FLICK, filmed, frames_of, pose
from tests.support.motion import HEART
from tests.support.needs import recordings
from tests.support.sprite import room
from tests.support.user import draw, log, press, said, shows, teach


def model_hand():
    """The hand at rest; forming the pose; holding it; being lowered; and the room without it."""
    ways = [pose(FIST, 1), [Cue(0, FIST), Cue(0.4, OK)], pose(OK, 1), [Cue(0, OK), Cue(0.4, OK, 0, 4)]]
    return *(list(filmed(acted(cues))) for cues in ways), [room()] * 24


def real_hand():
    """Likewise. The clip has 20 frames a second, and its hand is lowered by moving the picture."""
    clip = [frame for frame, _ in Video(recordings("video/signs/c/count-3/2.mp4"))]
    held, height = clip[16:26] + clip[26:16:-1], len(clip[0])
    wall = np.broadcast_to(clip[0][:1], clip[0].shape)
    lowered = [np.vstack([wall[:drop], held[0][: height - drop]]) for drop in range(0, height, height // 14)]
    return clip[:1] * 30, clip[:16], held + held[:10], lowered, [np.ascontiguousarray(wall)] * 24


@pytest.fixture
def page(visit, server):
    server.api()("POST", "/vocabularies", name="mine")
    page = visit(server, "/?vocabulary=mine", script=BY_HAND)
    press(page, "Start camera")
    return page


def go(page, words="Go, then hold still"):
    expect(page.get_by_text(words, exact=True)).to_be_visible()


def kind(page):
    return page.get_by_role("status", name="The take's kind")


@pytest.mark.parametrize("hand", [model_hand, real_hand])
def test_a_pose_is_taught_by_forming_it_and_by_holding_it_and_fires_when_it_is_held_up_alone(page, server, hand):
    resting, forming, holding, lowering, nobody = hand()
    show(resting, page)
    teach(page, "three")
    go(page)
    show(resting[:15] + forming + holding * 2, page)
    expect(kind(page)).to_contain_text("Taken as a pose")
    press(page, "Keep")
    for take in (2, 3):
        expect(page.get_by_text(f"take {take} of 3")).to_be_visible()
        show(lowering[::-1] + holding, page)
        go(page, "Hold it")
        show(holding * 2 + lowering + nobody, page)
        expect(kind(page)).to_contain_text("Taken as a pose")
        press(page, "Keep")
    expect(page.get_by_text("“three” works now")).to_be_visible()
    [gesture] = server.api()("GET", "/vocabularies/1")["gestures"]
    assert (gesture["kind"], gesture["takes"]) == ("pose", 3)
    for count in (1, 2):
        show(lowering[::-1] + holding, page)
        expect(log(page)).to_have_text(["three"] * count)
        show(lowering + nobody, page)
    show(resting + nobody, page)
    expect(log(page)).to_have_text(["three"] * 2)


def test_one_click_changes_the_kind_and_a_take_that_disagrees_is_not_kept_by_itself(page, server):
    resting, forming, holding, _, nobody = model_hand()
    page.clock.install()
    show(resting, page)
    teach(page, "opening")
    go(page)
    show(resting[:15] + forming + holding * 2, page)
    press(page, "No, it's a motion")
    expect(kind(page)).to_contain_text("Taken as a motion")
    press(page, "Keep")
    go(page)
    show(nobody + frames_of(FLICK), page)
    expect(page.get_by_role("alert")).to_contain_text("unlike the earlier ones")
    page.clock.run_for(20_000)
    expect(page.get_by_role("button", name="Keep it anyway")).to_be_visible()
    [gesture] = server.api()("GET", "/vocabularies/1")["gestures"]
    assert (gesture["kind"], gesture["takes"]) == ("motion", 1)

    press(page, "Redo")
    go(page)
    page.clock.run_for(46_000)
    expect(page.get_by_role("alert")).to_contain_text("No take of opening was seen in 45 seconds")
    press(page, "Try again")
    go(page)


@pytest.mark.parametrize(("vocabulary", "gesture"), [("mine", "heart"), ("slides", "quit")])
def test_a_take_goes_to_a_gesture_that_was_renamed_without_enter(visit, mine, vocabulary, gesture):
    page = visit(mine, f"/studio?vocabulary={vocabulary}")
    card = page.get_by_role("listitem", name=gesture, exact=True)
    press(card, "Edit")
    page.get_by_label("Name of the gesture").fill("love")
    press(card, "Add a take")
    shows(page, "love")
    draw(page, HEART)
    page.get_by_role("button", name="Keep").click()
    expect(said(page)).to_contain_text("Kept a take of “love”")
    expect(card).to_have_count(0)


def test_undoing_a_new_gestures_only_take_leaves_no_card(visit, mine):
    page = visit(mine, "/studio?vocabulary=mine")
    shows(page, "heart")
    teach(page, "new")
    draw(page, HEART)
    press(page, "Keep")
    shows(page, "new")
    press(page, "Done")
    press(page, "Undo")
    expect(page.get_by_role("listitem", name="new", exact=True)).to_have_count(0)


def test_a_hand_that_does_not_move_is_not_kept_as_a_motion(page):
    holding = model_hand()[2]
    show(holding, page)
    teach(page, "still")
    go(page)
    show(holding * 3, page)
    press(page, "Redo it as a motion")
    go(page)
    show(holding * 6, page)
    expect(page.get_by_role("alert")).to_contain_text("Your hand didn't move")
    expect(kind(page)).to_contain_text("Taken as a pose")
