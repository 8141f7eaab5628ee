"""What a new user stumbles over, page by page."""

import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from spotting import Sample
from spotting.design import Design
from spotting.formats.archive import write_archive
from spotting.synthetic.hand import OPEN
from spotting.vocabulary import Vocabulary
from spotting.vocabulary.starters import starter
from spotting.vocabulary.starters.hands import POSES
from spotting.vocabulary.starters.strokes import SLIDES
from tests.browser.test_accounts import sign_in
from tests.browser.test_corrections import correction, it_was, motions
from tests.browser.test_evaluate import figure
from tests.browser.test_inspect import pixels
from tests.browser.test_present import pdf  # noqa: F401
from tests.support.camera import BY_HAND, show
from tests.support.glove import TRACKING, picture
from tests.support.hands import frames_of, pose
from tests.support.harness import PASSWORD, Server, add_users, handspot, save_track
from tests.support.motion import GRAFFITI, HEART, RIGHT, Script, alphabet, slide_gestures, take
from tests.support.services import eventually
from tests.support.sprite import room, save_video
from tests.support.user import (
    choose,
    chosen,
    click_twice,
    draw,
    press,
    serious_barriers,
    shows,
    teach,
)
from webapp.wire import rows_of

OVERFLOWING = "elements => elements.filter((one) => one.scrollWidth > one.clientWidth + 1).length"
# A list cuts off what doesn't fit, and doesn't scroll. So each is compared with a copy that may be as wide as it likes.
CLIPPED_LISTS = """lists => lists.filter((list) => {
  const copy = list.parentElement.appendChild(list.cloneNode(true));
  Object.assign(copy.style, { position: "fixed", width: "auto", maxWidth: "none" });
  const needed = copy.offsetWidth;
  copy.remove();
  return needed > list.offsetWidth + 1;
}).length"""


def imported(server, name, vocabulary):
    server.http().post(f"{server.origin}/api/imports?name={name}", data=write_archive(Design.of(vocabulary)))


def test_live_keeps_the_face_clear_skips_once_and_says_that_a_name_exists(visit, server):
    page = visit(server, "/", script=BY_HAND)
    press(page, "Start camera")
    show(frames_of(pose(OPEN))[:8], page)
    ghost, whole = (page.locator(name).bounding_box() for name in (".ghost", ".picture"))
    assert ghost["x"] + ghost["width"] < whole["x"] + 0.3 * whole["width"]
    assert ghost["y"] > whole["y"] + 0.6 * whole["height"]
    click_twice(page.get_by_role("button", name="Skip"))
    expect(page.get_by_role("region", name="First steps")).to_contain_text("● ○ ○")
    teach(page, "peace")
    expect(page.get_by_text("This gesture exists already, so this adds to its 3 takes.")).to_be_visible()


def test_beside_a_portrait_camera_the_last_motions_names_are_whole(visit, server):
    page = visit(server, "/", script=BY_HAND, viewport={"width": 1440, "height": 900})
    shows(page, "peace")
    press(page, "Start camera")
    show([frame[:, 170:470].copy() for frame in frames_of(pose(POSES["peace"][0]))], page)
    names = page.locator(".motions .thumbnail span")
    expect(names.first).to_have_text("peace")
    assert not names.evaluate_all("names => names.some((name) => name.scrollWidth > name.clientWidth)")


def test_a_corrections_answer_goes_with_the_next_motion(visit, mine):
    page = visit(mine, "/?vocabulary=mine")
    shows(page, "right")
    draw(page, GRAFFITI["3"])
    it_was(page, "Nothing", motions(page).last)
    expect(correction(page)).to_have_text("Played back, it now fires nothing.")
    draw(page, HEART)
    expect(correction(page)).to_be_empty()


def test_live_shows_all_of_many_gestures_finds_one_and_enlarges_it(visit, server):
    takes = list(alphabet(35).gestures.values()) + list(starter("fingers").gestures.values())
    imported(server, "many", Vocabulary({f"Sígn {n}": some for n, some in enumerate(takes)}))
    page = visit(server, "/?vocabulary=many", viewport={"width": 1440, "height": 900})
    tiles = page.get_by_role("list", name="Gestures").get_by_role("listitem")
    expect(tiles).to_have_count(39)
    expect(tiles.last).to_be_in_viewport()
    page.get_by_role("searchbox").fill("sign 37")
    expect(tiles).to_have_count(1)
    press(page, "Show Sígn 37 larger")
    assert page.get_by_role("img", name="How to make Sígn 37").bounding_box()["width"] > 220
    assert serious_barriers(page) == []


def test_the_studio_numbers_takes_pictures_the_deleted_keeps_the_focus_and_undoes_only_what_is_shown(visit, mine):
    page = visit(mine, "/studio?vocabulary=mine")
    heart = page.get_by_role("listitem", name="heart", exact=True)
    expect(heart.locator(".thumbnail")).to_have_text(["0", "1", "2"])
    heart.locator(".thumbnail").last.click()
    expect(page.get_by_label("Treat it as").locator(":checked")).to_have_text("what its takes look like: a stroke")
    page.get_by_role("button", name="Delete take").press("Enter")
    expect(page.get_by_role("img", name="The deleted take")).to_be_visible()
    expect(heart).to_be_focused()

    choose(page, "digits")
    page.keyboard.press("Control+z")
    expect(page.get_by_role("button", name="Undo")).to_be_hidden()
    choose(page, "mine")
    expect(heart.locator(".thumbnail")).to_have_count(2)
    page.keyboard.press("Control+z")
    expect(heart.locator(".thumbnail")).to_have_count(3)

    page.get_by_label("Name of the vocabulary").fill("")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_have_text("A name needs 1 to 60 characters.")


def test_talk_without_a_hand_says_so_and_offers_nothing_that_cannot_succeed(visit, server):
    page = visit(server, "/studio", script=BY_HAND)
    press(page, "Talk for a minute")
    show([room()] * 5, page)
    press(page, "Finish now")
    expect(page.get_by_role("alert")).to_contain_text("No hand was seen")
    expect(page.get_by_role("button", name="Try again")).to_have_count(0)


def test_present_clips_no_label_restarts_its_timer_for_a_new_pdf_and_fits_large_text(visit, server, pdf):  # noqa: F811
    page = visit(server, "/present")
    shows(page, "quit")
    commands = page.locator(".commands select")
    assert commands.evaluate_all(CLIPPED_LISTS) == 0
    commands.first.evaluate("list => { list.style.maxWidth = '20px' }")
    assert commands.evaluate_all(CLIPPED_LISTS) == 1
    with page.expect_popup() as opened:
        press(page, "Presenter's window")
    expect(opened.value.get_by_role("timer")).to_contain_text("0:0")
    page.evaluate("sessionStorage.began = Date.now() - 600_000")
    expect(opened.value.get_by_role("timer")).to_contain_text("10:0")
    page.get_by_label("Open a PDF").set_input_files(pdf)
    expect(opened.value.get_by_role("timer")).to_have_text(re.compile("^0:0"))
    for width in (1280, 390):
        page.set_viewport_size({"width": width, "height": 844})
        page.evaluate("document.documentElement.style.fontSize = '26px'")
        assert page.locator("header").evaluate_all(OVERFLOWING) == 0


def test_actions_links_to_the_manual_which_the_app_serves(visit, server):
    page = visit(server, "/actions")
    with page.expect_popup() as opened:
        page.get_by_role("link", name="the manual").click()
    manual = opened.value
    manual.get_by_role("link", name="rules for firing").click()
    expect(manual.get_by_role("heading", name="When things fire")).to_be_in_viewport()
    assert serious_barriers(manual) == []


def test_signing_in_keeps_the_name_works_from_a_second_tab_and_a_reset_lifts_the_wait(visit, tmp_path):
    add_users(tmp_path / "data", "student")
    with Server(tmp_path / "data", "--accounts") as server:
        page = visit(server, "/studio")
        other = page.context.new_page()
        other.goto(f"{server.origin}/actions")
        for _ in range(11):
            sign_in(page, "wrong")
            expect(page.get_by_label("Name")).to_have_value("student")
            expect(page.get_by_label("Password")).to_be_focused()
        expect(page.get_by_role("alert")).to_contain_text("Too many wrong passwords")
        assert handspot("user", "reset", "student", "--data", server.data, input=PASSWORD).returncode == 0
        for tab, title in [(page, "Studio"), (other, "Actions")]:
            sign_in(tab)
            expect(tab).to_have_title(f"{title} · handspot")


@pytest.fixture
def gloved(server):
    """Has a copy of `slides`, named so, for the red ball."""
    api = server.api()
    api("POST", "/vocabularies", name="gloved", copy_of="slides")
    api("PATCH", "/vocabularies/1", tracking=TRACKING)
    return server


def has_ink(canvas):
    return pixels(canvas)[..., 3].any()


def test_inspect_replays_a_video_that_has_ended_and_shows_nothing_old_under_new_settings(visit, gloved, tmp_path):
    video = save_video(tmp_path / "next.webm", [picture(sample, 240) for sample in slide_gestures("next")[:75]])
    page = visit(gloved, "/inspect?vocabulary=gloved")
    table = page.get_by_role("img", name="Table of next")
    press(page, "Settings")
    page.get_by_label("Play a video").set_input_files(video)
    expect(page.locator("#stage")).to_have_attribute("data-source", "file")
    expect(page.locator("#stage")).to_have_attribute("data-source", "")
    page.get_by_role("combobox", name="Method").select_option("hmm")
    page.get_by_label("Input").select_option("sample")
    expect(chosen(page)).to_have_text("digits")
    choose(page, "gloved")
    page.get_by_label("Input").select_option("")
    eventually(lambda: has_ink(table))

    page.route("**/api/replay", lambda route: route.abort())
    page.get_by_role("combobox", name="Method").select_option("cdpp")
    expect(page.get_by_role("alert")).to_be_visible()
    assert not has_ink(table)


def test_inspect_names_the_take_that_fired_and_the_failed_check_and_saves_its_key_in_colour(visit, server, tmp_path):
    forms = {"1": take(HEART), "2": take(RIGHT)}
    imported(server, "two", Vocabulary({"either": forms}))
    page = visit(server, "/inspect?vocabulary=two")
    candidates = page.get_by_role("list", name="Candidates")
    page.get_by_label("Open a file").set_input_files(
        save_track(tmp_path / "a.csv", Script().draw(RIGHT, after=1).track)
    )
    for method in ["hmm", "shape"]:
        page.get_by_role("combobox", name="Method").select_option(method)
        expect(candidates).to_contain_text("either reported, by take 2")
    press(candidates, "Show its table")
    expect(page.get_by_label("Take of either").locator(":checked")).to_have_text("take 2")
    expect(candidates).to_contain_text("either reported, by take 2")
    expect(candidates).to_have_css("overflow-y", "auto")

    with page.expect_download() as saved:
        press(page, "Save picture")
    lanes, key = (page.locator(name).bounding_box() for name in (".lanes", ".key .shades"))
    colour = Image.open(saved.value.path()).getpixel((key["x"] - lanes["x"] + 1, key["y"] - lanes["y"] + 4))
    assert colour[:3] == pytest.approx((0x0B, 0x7A, 0x75), abs=12)

    page.get_by_role("combobox", name="Method").select_option("hmm")
    slow = Script().draw(RIGHT, speed=0.15, after=1).track
    page.get_by_label("Open a file").set_input_files(save_track(tmp_path / "slow.csv", slow))
    expect(candidates).to_contain_text("(the check of")


def test_inspect_keeps_its_tables_in_place_while_they_are_worked_out_and_saves_them_when_they_have_come(visit, server):
    page = visit(server, "/inspect?vocabulary=digits&recording=sample")
    table = page.get_by_role("img", name="Table of 0")
    status = page.get_by_role("status", name="Tables")
    eventually(lambda: has_ink(table))
    expect(status).to_be_empty()
    lanes = page.locator(".lanes").bounding_box()

    page.route("**/api/replay", lambda route: None)  # it is held back
    page.get_by_role("checkbox", name="9", exact=True).uncheck()
    expect(status).to_have_text("Working out the tables…")
    assert page.locator(".lanes").bounding_box()["y"] == lanes["y"]
    with page.expect_download() as saved:
        press(page, "Save picture")
        page.unroute("**/api/replay")
    box = table.bounding_box()
    left, top = box["x"] - lanes["x"], box["y"] - lanes["y"]
    saved_table = Image.open(saved.value.path()).crop((left, top, left + box["width"], top + box["height"]))
    assert len(saved_table.getcolors(10**6)) > 10


def test_prompting_asks_for_each_kind_in_its_own_way_with_redo_and_skip_and_outlasts_a_restart(visit, gloved):
    page = visit(gloved, "/evaluate?vocabulary=poses")
    press(page, "Prompt me")
    expect(page.locator(".teaching")).to_contain_text(re.compile(r"Hold \w+ until the next"))
    expect(page.get_by_text("Fill the box")).to_be_hidden()
    press(page, "Finish")

    page = visit(gloved, "/evaluate?vocabulary=gloved", script=BY_HAND)
    press(page, "Start camera")
    page.get_by_label("Times to make each gesture").fill("1")
    press(page, "Prompt me")
    press(page, "Skip")
    expect(page.locator(".prompt")).to_contain_text("Draw")
    show([picture(Sample(0), 240)], page)
    gloved.stop()
    gloved.start()
    expect(page.locator(".prompt")).to_contain_text("Get ready")
    expect(page.locator(".prompt")).to_contain_text("Draw")
    wanted = page.locator("#wanted").text_content()
    from_a_still_hand = Script().draw(SLIDES[wanted][0], before=1, after=1.2).track
    show([picture(sample, 240) for sample in from_a_still_hand], page)
    expect(page.get_by_text("3 to go")).to_be_visible()
    press(page, "Redo")
    expect(page.locator(".teaching")).to_contain_text(f"Draw {wanted} and hold still. 4 to go")


def test_evaluate_renames_keeps_labels_within_and_shows_every_method_and_the_sensitivity(visit, server, tmp_path):
    api = server.api()
    api("POST", "/vocabularies", name="mine", copy_of="slides")
    api("PATCH", "/vocabularies/1", sensitivity=0.3)
    api("POST", "/recordings", name="first", samples=rows_of(slide_gestures("next")), labels=[["next", 0.5, 2]])
    page = visit(server, "/evaluate?vocabulary=mine", viewport={"width": 1440, "height": 900})
    portrait = [frame[:, 140:500].copy() for frame in frames_of(pose(OPEN))[:9]]
    page.get_by_label("Add from files").set_input_files(save_video(tmp_path / "upright.webm", portrait))
    expect(page.get_by_text("0 labels")).to_be_visible()
    box = page.locator(".picture").bounding_box()
    assert box["width"] / box["height"] == pytest.approx(4 / 3, abs=0.01)

    page.once("dialog", lambda dialog: dialog.accept("at my desk"))
    page.get_by_role("button", name="Rename").first.click()
    page.get_by_role("listitem").filter(has_text="at my desk").get_by_role("button", name="Labels").click()
    page.get_by_label("End", exact=True).fill("999")
    page.keyboard.press("Tab")
    expect(page.get_by_role("alert")).to_contain_text("must lie within the recording")

    page.route("**/api/evaluation/plot", lambda route: route.abort())
    page.get_by_label("also as in the papers").check()
    press(page, "Evaluate")
    expect(figure(page, "sensitivity")).to_have_text(["0.3, as saved"] * 9, timeout=60_000)
    assert page.locator("#results .scrolls").evaluate_all(OVERFLOWING) == 0
    expect(page.get_by_role("group", name="Confusions of shape").get_by_role("columnheader").first).to_have_text(
        "nothing"
    )
