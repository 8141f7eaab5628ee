from playwright.sync_api import expect

from spotting.synthetic.acting import Cue
from spotting.synthetic.hand import OPEN
from spotting.vocabulary.starters.hands import POSES
from spotting.vocabulary.starters.strokes import SWIPES
from tests.support.camera import BY_HAND, show
from tests.support.hands import frames_of, pose
from tests.support.motion import HEART, LEFT, RIGHT, Script
from tests.support.sprite import film
from tests.support.user import chosen, draw, log, press, shows, teach

CIRCLE = SWIPES["circle_cw"][0]
HEAR = """window.notes = [];
window.OscillatorNode = class extends OscillatorNode {
  start(at) { notes.push(this.frequency.value); super.start(at) }
}"""


def step(page):
    return page.get_by_role("region", name="First steps")


def stroke(points, **manner):
    return film(Script().draw(points, centre=(0.8, 0.35), before=0.8, after=1.1, **manner).away(0.6).track)


def test_the_steps_lead_a_hand_to_a_gesture_of_its_own(visit, server):
    page = visit(server, script=BY_HAND + HEAR)
    expect(step(page)).to_contain_text("Show your hand")
    page.locator(".picture").get_by_role("button", name="Start camera").click()
    thumb = frames_of(pose(POSES["thumbs_up"][1], 0.1))
    show(thumb[:5], page)
    for name, frames in [
        ("thumbs_up", thumb[5:]),
        ("swipe_left", frames_of([Cue(0, OPEN, 1.3, 0), Cue(0.45, OPEN, -1.3, 0)])),
        ("circle", stroke(CIRCLE, height=0.4, speed=0.9)),
    ]:
        expect(page.get_by_role("img", name=f"The ghost of {name}")).to_be_visible()
        show(frames, page)
    expect(log(page)).to_have_text(["thumbs_up", "swipe_left", "circle"])

    teach(step(page), "heart")
    expect(page.get_by_text("Go, then hold still")).to_be_visible()
    assert page.evaluate("notes") == [880, 1320] * 3 + [520] * 3 + [1040]
    page.get_by_role("switch", name="Sounds").uncheck()
    show(stroke(HEART), page)
    expect(page.get_by_text("take 2 of 3")).to_be_visible()
    press(page, "Done")
    expect(step(page)).to_contain_text("Now make “heart”")
    assert page.evaluate("notes.length") == 10
    step(page).get_by_role("link", name="Turn your slides").click()
    expect(page.get_by_role("img", name="The gesture heart")).to_be_visible()
    expect(chosen(page)).to_have_text("my basics")
    show(stroke(HEART), page)
    expect(page.get_by_role("status", name="Slide")).to_have_text("2 / 6")


def test_the_steps_work_with_the_mouse_can_be_skipped_and_come_only_once(visit, server):
    page = visit(server)
    shows(page, "circle")
    draw(page, LEFT, height=0.4, speed=1)
    expect(step(page)).to_contain_text("Copy this: circle")
    press(step(page), "Skip")
    expect(step(page)).to_contain_text("Copy this: swipe_right")
    draw(page, RIGHT, height=0.4, speed=1)
    expect(step(page)).to_contain_text("Teach one of your own")
    expect(log(page)).to_have_text(["swipe_left", "swipe_right"])
    press(page, "Close the steps")
    page.reload()
    shows(page, "circle")
    expect(step(page)).to_be_hidden()
