import re

from playwright.sync_api import expect

from spotting.formats.archive import read_archive
from tests.support.designs import DESIGN, EXPORT, NAMES, plain
from tests.support.harness import save_track
from tests.support.motion import HEART, ZIGZAG, Script, take
from tests.support.user import choose, chosen, click_twice, draw, press, said, settled, tab_to, teach
from webapp.wire import rows_of

MINE = "/studio?vocabulary=mine"


def names(page):
    return page.locator(".gesture h2")


def card(page, name):
    return page.get_by_role("list", name="Gestures").get_by_role("listitem", name=name, exact=True)


def thumbnail(page, gesture, take):
    return card(page, gesture).get_by_role("button", name=f"Take {take}", exact=True)


def begin_with(*texts):
    return [re.compile(f"^{re.escape(text)} (pose|stroke|)$") for text in texts]


def test_takes_and_gestures_are_managed_and_the_check_keeps_up(visit, mine, tmp_path):
    page = visit(mine, MINE)
    expect(card(page, "heart")).to_contain_text("Take 2 of “heart” looks more like “corner”")
    thumbnail(page, "heart", 2).click()
    page.get_by_label("Another gesture").select_option("corner")
    press(page, "Move to")
    expect(page.get_by_text("100% do so when")).to_be_visible()
    expect(page.get_by_text("looks more like")).to_be_hidden()
    expect(card(page, "corner")).to_contain_text("Fires 4 of 4")

    thumbnail(page, "heart", 0).click()
    for act in [lambda: page.get_by_label("Mirrored", exact=True).check(), lambda: page.get_by_label("End").fill("60")]:
        before = thumbnail(page, "heart", 0).locator("canvas").evaluate("canvas => canvas.toDataURL()")
        act()
        page.wait_for_function(
            "before => document.querySelector('.open .takes canvas').toDataURL() !== before", arg=before
        )
    page.get_by_label("On", exact=True).uncheck()
    expect(said(page)).to_have_text("Switched off take 0.")
    file = save_track(tmp_path / "a.csv", Script().draw(HEART).track)
    page.get_by_label("Add takes from files").set_input_files(file)
    thumbnail(page, "heart", 2).click()
    press(page, "Copy take")
    thumbnail(page, "heart", 3).click()
    press(page, "Delete take")
    expect(thumbnail(page, "heart", 3)).to_be_hidden()

    press(page, "Copy gesture")
    expect(card(page, "heart 2")).to_contain_text("“heart” and “heart 2” are hard to tell apart")
    press(page, "Delete gesture")
    expect(names(page)).to_have_text(begin_with("right", "corner", "heart 2"))
    press(page, "Manage")
    press(page, "Delete vocabulary")
    expect(page.get_by_text("is a starter")).to_be_visible()
    for expected in [["heart 2"], ["heart", "heart 2"], ["heart"]]:
        page.get_by_role("button", name="Undo").press("Enter")
        settled(page.locator("#undo"))
        expect(names(page)).to_have_text(begin_with("right", "corner", *expected))


def test_what_is_deleted_can_be_restored_after_a_reload(visit, mine):
    page = visit(mine, MINE)
    thumbnail(page, "right", 1).click()
    press(page, "Delete take")
    expect(thumbnail(page, "right", 1)).to_be_hidden()
    press(page, "Manage")
    press(page, "Delete vocabulary")
    expect(page.get_by_text("is a starter")).to_be_visible()
    page.reload()
    for name in ["vocabulary mine", "take 1"]:
        page.get_by_role("listitem", name=f"Deleted {name}").get_by_role("button").press("Enter")
    expect(page.get_by_text("Recently deleted")).to_be_hidden()
    choose(page, "mine")
    expect(thumbnail(page, "right", 1)).to_be_visible()


def test_two_clicks_delete_one_thing(visit, mine):
    api = mine.api()
    for _ in range(2):
        api("POST", "/vocabularies/1/negatives", samples=rows_of(take(ZIGZAG)))
    page = visit(mine, MINE)
    settled(page)
    press(card(page, "corner"), "Edit")
    click_twice(page.get_by_role("button", name="Delete gesture"))
    expect(card(page, "corner")).to_be_hidden()
    settled(page)
    click_twice(page.get_by_role("list", name="Negative examples").get_by_role("button").first, 400)
    settled(page)
    assert [row["kind"] for row in api("GET", "/deleted")] == ["negative example", "gesture"]


def test_a_refused_name_and_an_outdated_verdict_leave_the_screen(visit, mine):
    page = visit(mine, MINE)
    press(card(page, "corner"), "Edit")
    for label, taken, own in [("gesture", "heart", "corner"), ("vocabulary", "digits", "mine")]:
        field = page.get_by_label(f"Name of the {label}")
        field.fill(taken)
        field.press("Enter")
        expect(page.locator(".row", has=field).locator("+ [role=alert]")).to_contain_text(f"already a {label}")
        expect(field).to_have_value(own)

    teach(page, "zigzag")
    draw(page, ZIGZAG)
    press(page, "Keep")
    press(page, "Done")
    expect(page.get_by_text("works now")).to_be_visible()
    thumbnail(page, "zigzag", 1).click()
    press(page, "Delete take")
    expect(page.get_by_role("status", name="Taught")).to_be_empty()


def test_pairs_are_shown_chosen_and_restored_and_a_cycle_is_named(visit, mine):
    page = visit(mine, MINE)
    learned, added = (page.get_by_role("listitem", name=n) for n in ["right inside corner", "corner inside right"])
    expect(learned).to_contain_text("right waits")
    page.get_by_text("the graph").click()
    expect(page.get_by_role("group", name="Graph")).to_contain_text("corner")
    page.get_by_text("Add a pair").click()
    page.get_by_label("Inner gesture").select_option("corner")
    page.get_by_label("Outer gesture").select_option("right")
    press(page, "Add pair")
    expect(page.get_by_role("alert")).to_contain_text("That makes a cycle")
    press(learned, "Remove")
    page.get_by_text("1 removed").click()
    press(page, "Add pair")
    press(added, "Remove")
    press(added, "Restore")
    expect(added).to_contain_text("added by you")
    page.reload()
    expect(added).to_contain_text("added by you")


def test_talk_is_kept_while_the_server_is_down_and_shows_what_would_fire(visit, mine):
    talk = Script().rest(1, (0.8, 0.3)).move((1.2, 0.31)).rest(1).away(30).track
    page = visit(mine, MINE, track=talk.between(0, 12))
    press(page, "Talk for a minute")
    expect(page.get_by_text("Talk as usual: 56")).to_be_visible()
    mine.stop()
    press(page, "Finish now")
    expect(page.get_by_role("alert")).to_contain_text("isn't saved yet. The server can't be reached")
    press(page, "Stop")
    assert page.evaluate("!dispatchEvent(new Event('beforeunload', { cancelable: true }))")
    mine.start()
    page.route("**/api/recordings", lambda route: route.fulfill(status=422, json={"error": "no room"}), times=1)
    press(page, "Try again")
    expect(page.get_by_role("alert")).to_contain_text("No room.")
    page.get_by_role("button", name="Try again").press("Enter")

    expect(page.get_by_text("right would have fired once")).to_be_visible()
    expect(card(page, "right")).to_contain_text("once in your talk")
    expect(card(page, "heart")).to_contain_text("never in your talk")
    press(page, "Never fire on this")
    expect(page.get_by_text("Nothing would have fired")).to_be_visible()
    page.keyboard.press("Control+z")
    page.get_by_role("button", name="Silence them").click()
    expect(page.get_by_text("Nothing would have fired")).to_be_visible()
    assert float(page.get_by_label("Sensitivity", exact=True).input_value()) < 0


def test_the_talk_report_heeds_a_starters_sensitivity(visit, server):
    sloppy = Script().draw("0,0 70,42 74,58 10,100", height=0.2, speed=0.9, after=1).track
    server.api()("POST", "/recordings", name="talk", samples=rows_of(sloppy), talk=True)
    page = visit(server, "/studio?vocabulary=slides")
    press(page, "Manage")
    for value, words in [("1", "next would have fired once"), ("-1", "Nothing would have fired")]:
        page.get_by_label("Sensitivity", exact=True).fill(value)
        expect(page.get_by_text(words)).to_be_visible()


def test_awkward_names_survive_import_the_page_and_export(visit, server, tmp_path):
    page = visit(server, "/studio?vocabulary=slides")
    press(page, "Manage")
    page.get_by_label("Import", exact=True).set_input_files(
        {"name": "a.zip", "mimeType": "application/zip", "buffer": EXPORT[:99]}
    )
    expect(page.get_by_role("alert")).to_contain_text("a.zip can't be used: not a zip file, or a damaged one")
    page.get_by_label("Import", exact=True).set_input_files(
        {"name": "<i>.zip", "mimeType": "application/zip", "buffer": EXPORT}
    )
    expect(page.get_by_label("Name of the vocabulary")).to_have_value("<i>")
    expect(names(page)).to_have_text(begin_with(*NAMES, "edited", "empty", "hand"))
    expect(page.get_by_label("Method")).to_have_value("cdpps")
    with page.expect_download() as saved:
        press(page, "Export")
    assert plain(read_archive(saved.value.path())) == plain(DESIGN)


def test_a_starter_is_edited_and_taught_by_keyboard_alone(visit, server):
    page = visit(server, "/studio?vocabulary=slides", track=Script().draw(ZIGZAG, before=1.2, after=1.2).away().track)
    expect(thumbnail(page, "last", 1)).to_be_visible()
    tab_to(thumbnail(page, "last", 1), "Enter")
    tab_to(page.get_by_label("Mirrored", exact=True), "Space")
    expect(chosen(page)).to_have_text("my slides")
    expect(said(page)).to_contain_text("Mirrored take 1.")
    page.keyboard.press("Control+z")
    expect(page.get_by_label("Mirrored", exact=True)).not_to_be_checked()
    tab_to(page.get_by_role("button", name="Start camera"), "Enter")
    tab_to(page.get_by_label("Gesture name"), *"zigzag", "Enter")
    expect(said(page)).to_have_text("Kept a take of “zigzag”.", timeout=40_000)
    expect(page.get_by_role("button", name="Done")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.get_by_label("Gesture name")).to_be_focused()
