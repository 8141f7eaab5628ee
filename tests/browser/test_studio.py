import pytest
from playwright.sync_api import expect

from spotting.design import Design
from spotting.formats.archive import read_archive, write_archive
from tests.support.designs import DESIGN, EXPORT, NAMES, plain
from tests.support.harness import save_track
from tests.support.motion import GRAFFITI, HEART, RIGHT, ZIGZAG, Script, take, taught
from tests.support.user import draw, log, logged, press, serious_barriers

CORNER = "0,0 130,0! 130,100"


@pytest.fixture
def mine(server):
    vocabulary = taught({"right": RIGHT, "corner": CORNER, "heart": HEART}, takes=3)
    vocabulary.gestures["heart"]["2"] = take(CORNER, seed=9)
    server.http().post(f"{server.origin}/api/imports?name=mine", data=write_archive(Design.of(vocabulary)))
    return server


def tiles(page):
    return page.get_by_role("list", name="Gestures").get_by_role("button")


def said(page):
    return page.get_by_role("status", name="Last change")


def a_take(page, name):
    return page.get_by_role("listitem", name=f"Take {name}", exact=True)


def test_takes_and_gestures_are_managed_and_the_check_keeps_up(visit, mine, tmp_path):
    page = visit(mine, "/studio?vocabulary=mine")
    expect(page.get_by_text("Take 2 of “heart” looks more like “corner”")).to_be_visible()
    press(page, "Open heart")
    expect(page.get_by_label("Name of the gesture")).to_have_value("heart")
    a_take(page, "2").get_by_label("Another gesture").select_option("corner")
    press(a_take(page, "2"), "Move to")
    expect(page.get_by_text("looks more like")).to_be_hidden()
    expect(page.get_by_text("Leave-one-out accuracy: 100%")).to_be_visible()

    for act in [
        lambda: a_take(page, "0").get_by_label("Mirrored").check(),
        lambda: a_take(page, "0").get_by_label("End").fill("60"),
    ]:
        before = a_take(page, "0").locator(".whole").get_attribute("d")
        act()
        expect(a_take(page, "0").locator(".whole")).not_to_have_attribute("d", before)
    a_take(page, "0").get_by_label("On", exact=True).uncheck()
    expect(said(page)).to_have_text("Switched off take 0.")
    page.get_by_label("Add takes from files").set_input_files(
        save_track(tmp_path / "a.csv", Script().draw(HEART).track)
    )
    press(a_take(page, "2"), "Copy")
    press(a_take(page, "3"), "Delete")
    expect(a_take(page, "3")).to_be_hidden()

    press(page, "Copy gesture")
    expect(page.get_by_text("“heart” and “heart 2” are hard to tell apart")).to_be_visible()
    press(page, "Delete gesture")
    expect(tiles(page)).to_have_text(["right", "corner", "heart 2"])
    press(page, "Delete vocabulary")
    expect(page.get_by_text("is a starter")).to_be_visible()
    for expected in [
        ["right", "corner", "heart 2"],
        ["right", "corner", "heart", "heart 2"],
        ["right", "corner", "heart"],
    ]:
        press(page, "Undo")
        expect(tiles(page)).to_have_text(expected)


def test_what_is_deleted_can_be_restored_after_a_reload(visit, mine):
    page = visit(mine, "/studio?vocabulary=mine")
    press(a_take(page, "1"), "Delete")
    expect(a_take(page, "1")).to_be_hidden()
    press(page, "Delete vocabulary")
    expect(page.get_by_text("is a starter")).to_be_visible()
    page.reload()
    for name in ["vocabulary mine", "take 1"]:
        press(page.get_by_role("listitem", name=f"Deleted {name}"), "Restore")
    expect(page.get_by_text("Recently deleted")).to_be_hidden()
    page.get_by_role("combobox", name="Vocabulary").select_option("mine")
    expect(a_take(page, "1")).to_be_visible()


def test_pairs_are_shown_chosen_and_kept_and_a_cycle_is_named(visit, mine):
    page = visit(mine, "/studio?vocabulary=mine")
    pair = page.get_by_role("listitem", name="right inside corner")
    expect(pair).to_contain_text("learned")
    expect(pair.locator(".done")).to_be_attached()
    expect(page.get_by_role("group", name="Graph")).to_contain_text("corner")
    page.get_by_label("Inner gesture").select_option("corner")
    page.get_by_label("Outer gesture").select_option("right")
    press(page, "Add pair")
    expect(page.get_by_role("alert")).to_contain_text("That makes a cycle")
    press(pair, "Remove")
    expect(page.get_by_text("1 removed")).to_be_visible()
    press(page, "Add pair")
    expect(page.get_by_role("listitem", name="corner inside right")).to_contain_text("added by you")
    page.reload()
    expect(page.get_by_role("listitem", name="corner inside right")).to_contain_text("added by you")


def test_talk_shows_what_would_fire_and_offers_a_sensitivity(visit, mine):
    talk = Script().rest(1, (0.8, 0.3)).move((1.2, 0.31)).rest(1).away(30).track
    page = visit(mine, "/studio?vocabulary=mine", track=talk.between(0, 12))
    press(page, "Talk for a minute")
    expect(page.get_by_text("Talk as usual: 56")).to_be_visible()
    press(page, "Finish now")
    expect(page.get_by_text("right would have fired once")).to_be_visible()
    press(page, "Never fire on this")
    expect(page.get_by_text("Nothing would have fired")).to_be_visible()
    press(page, "Undo")
    page.get_by_role("button", name="Silence them").click()
    expect(page.get_by_text("Nothing would have fired")).to_be_visible()
    assert float(page.get_by_label("Sensitivity", exact=True).input_value()) < 0


def test_the_live_page_learns_from_use_and_follows_another_tab(visit, mine):
    page = visit(mine, "/?vocabulary=mine")
    slanted = "0,0 130,8"
    expect(page.get_by_role("img", name="How to make right")).to_be_visible()
    draw(page, slanted, speed=0.55)
    assert logged(page, 1) == ["right"]
    press(page, "That was wrong")
    expect(said(page)).to_contain_text("won't fire “right” again")
    draw(page, slanted, speed=0.55)
    draw(page, GRAFFITI["3"])
    page.get_by_label("The gesture I meant").select_option("heart")
    press(page, "I meant this one:")
    expect(said(page)).to_have_text("Added this as a take of “heart”.")
    draw(page, GRAFFITI["3"])
    expect(log(page)).to_have_text(["right", "heart"])

    studio = page.context.new_page()
    studio.goto(f"{mine.origin}/studio?vocabulary=mine")
    press(studio, "heart")
    expect(studio.get_by_label("Name of the gesture")).to_have_value("heart")
    studio.get_by_label("Name of the gesture").fill("half typed")
    press(page, "Undo")
    expect(a_take(studio, "3")).to_be_hidden()
    studio.get_by_label("Name of the gesture").press("Enter")
    expect(page.get_by_role("img", name="How to make half typed")).to_be_attached()
    draw(page, HEART)
    expect(log(page)).to_have_text(["right", "heart", "half typed"])


def test_awkward_names_survive_import_the_page_and_export(visit, server, tmp_path):
    page = visit(server, "/studio")
    page.get_by_label("Import").set_input_files({"name": "a.zip", "mimeType": "application/zip", "buffer": EXPORT[:99]})
    expect(page.get_by_role("alert")).to_contain_text("a.zip can't be used: not a zip file, or a damaged one")
    page.get_by_label("Import").set_input_files({"name": "<i>.zip", "mimeType": "application/zip", "buffer": EXPORT})
    expect(page.get_by_label("Name of the vocabulary")).to_have_value("<i>")
    expect(tiles(page)).to_contain_text([*NAMES, "edited", "empty"])
    expect(page.get_by_role("combobox", name="Method")).to_have_value("cdpps")
    with page.expect_download() as saved:
        press(page, "Export")
    assert plain(read_archive(saved.value.path())) == plain(DESIGN)


def tab_to(page, target):
    for _ in range(120):
        page.keyboard.press("Tab")
        if target.evaluate("element => element === document.activeElement"):
            return
    pytest.fail(f"Tab never reaches {target}")


def test_a_vocabulary_is_copied_taught_and_edited_by_keyboard_alone(visit, server):
    page = visit(server, "/studio?vocabulary=slides", track=Script().draw(ZIGZAG, before=1.2, after=1.2).away().track)
    for name in ["Copy vocabulary", "Start camera"]:
        tab_to(page, page.get_by_role("button", name=name))
        page.keyboard.press("Enter")
    expect(page.get_by_label("Name of the vocabulary")).to_have_value("my slides")
    tab_to(page, page.get_by_label("Gesture name"))
    page.keyboard.type("zigzag\n")
    expect(said(page)).to_have_text("Kept a take of “zigzag”.", timeout=40_000)
    tab_to(page, page.get_by_role("button", name="Done"))
    page.keyboard.press("Enter")
    tab_to(page, tiles(page).last)
    page.keyboard.press("Space")
    expect(page.get_by_label("Name of the gesture")).to_have_value("zigzag")
    tab_to(page, a_take(page, "1").get_by_label("Mirrored"))
    page.keyboard.press("Space")
    expect(said(page)).to_have_text("Mirrored take 1.")
    page.keyboard.press("Control+z")
    expect(a_take(page, "1").get_by_label("Mirrored")).not_to_be_checked()


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_axe_finds_nothing_serious_on_any_page(visit, mine, theme):
    page = visit(mine, color_scheme=theme)
    for path in [link.get_attribute("href") for link in page.locator("nav a").all()]:
        page.goto(f"{mine.origin}{path.split('?')[0]}?vocabulary=mine")
        expect(page.get_by_role("combobox", name="Vocabulary")).to_have_value("1")
        expect(page.locator("[aria-busy=true]")).to_have_count(0)
        page.wait_for_timeout(300)
        assert serious_barriers(page) == [], path
