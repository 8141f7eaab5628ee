"""Picking one of the last motions on Live, and saying what it was."""

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.support.camera import BY_HAND, show
from tests.support.motion import GRAFFITI, HEART, ZIGZAG, Script
from tests.support.sprite import film
from tests.support.user import choose, draw, go, log, logged, press, said, shows

SLANTED = "0,0 130,8"


def motions(page):
    return page.get_by_role("list", name="Last motions").get_by_role("button")


def it_was(page, answer, motion):
    motion.click()
    press(page.get_by_role("group", name="What it was"), answer)


def correction(page):
    return page.get_by_role("status", name="Correction")


def test_it_learns_from_use_and_follows_another_tab(visit, mine):
    page = visit(mine, "/?vocabulary=mine")
    shows(page, "right")
    draw(page, SLANTED, speed=0.55)
    assert logged(page, 1) == ["right"]
    it_was(page, "Nothing", motions(page).filter(has_text="right"))
    expect(correction(page)).to_have_text("Played back, it now fires nothing.")
    draw(page, SLANTED, speed=0.55)
    draw(page, GRAFFITI["3"])
    expect(motions(page)).to_have_text(["not spotted"] * 2)
    it_was(page, "heart", motions(page).last)
    expect(said(page)).to_have_text("Added this as a take of “heart”.")
    draw(page, GRAFFITI["3"])
    expect(log(page)).to_have_text(["right", "heart"])
    findings = mine.api()("GET", "/vocabularies/1/check")["findings"]
    assert "poor tracking" not in [finding["kind"] for finding in findings]  # as a change of hand would be

    studio = page.context.new_page()
    studio.goto(f"{mine.origin}/studio?vocabulary=mine")
    heart = studio.get_by_role("listitem", name="heart", exact=True)
    press(heart, "Edit")
    expect(heart.get_by_role("button", name="Take 3")).to_be_visible()
    studio.get_by_label("Name of the gesture").fill("half typed")
    page.keyboard.press("Control+z")
    expect(heart.get_by_role("button", name="Take 3")).to_be_hidden()
    expect(correction(page)).to_be_empty()
    studio.get_by_label("Name of the gesture").press("Enter")
    shows(page, "half typed")
    draw(page, HEART)
    expect(log(page)).to_have_text(["right", "heart", "half typed"])


@pytest.mark.parametrize("pause", [0, 0.7])
def test_lowering_the_hand_to_the_mouse_is_not_saved(visit, mine, pause):
    script = Script().away(0.2).draw(ZIGZAG, centre=(0.8, 0.3), height=0.25, before=0.6, after=pause)
    page = visit(mine, "/?vocabulary=mine", script=BY_HAND)
    shows(page, "right")
    press(page, "Start camera")
    show(film(script.move((1, 1.05), speed=1.2).away(1).track), page)
    it_was(page, "heart", motions(page).last)
    expect(said(page)).to_have_text("Added this as a take of “heart”.")
    *_, take = mine.api()("GET", "/vocabularies/1/takes?gesture=heart")
    assert np.ptp(np.array(take["stroke"])[:, 1:], axis=0) == pytest.approx([0.3, 0.25], abs=0.05)


def test_a_hand_that_is_held_still_can_only_have_been_a_pose(visit, server):
    page = visit(server, script=BY_HAND)
    shows(page, "circle")
    press(page, "Start camera")
    show(film(Script().rest(1.6, (0.6, 0.3)).track), page)
    motions(page).filter(has_text="held still").click()
    answers = page.get_by_role("group", name="What it was").get_by_role("button")
    expect(answers).to_have_text(["Nothing", "thumbs_up", "peace"])


def test_a_motion_is_judged_only_in_the_vocabulary_that_saw_it(visit, mine):
    page = visit(mine, "/?vocabulary=mine")
    shows(page, "right")
    draw(page, SLANTED, speed=0.55)
    motions(page).filter(has_text="right").click()
    choose(page, "digits")
    expect(motions(page)).to_have_count(0)
    expect(page.get_by_role("button", name="Nothing")).to_be_hidden()


def test_a_deleted_negative_example_can_be_restored(visit, mine):
    page = visit(mine, "/?vocabulary=mine")
    shows(page, "right")
    draw(page, SLANTED, speed=0.55)
    it_was(page, "Nothing", motions(page))
    go(page, "Studio")
    examples = page.get_by_role("list", name="Negative examples").get_by_role("listitem")
    press(examples, "Delete")
    expect(examples).to_have_count(0)
    press(page.get_by_role("listitem", name="Deleted negative example"), "Restore")
    expect(examples).to_have_count(1)
