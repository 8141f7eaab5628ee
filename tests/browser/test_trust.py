"""What the pages show is so, also with several tabs and users."""

import pytest
from playwright.sync_api import expect

from spotting.vocabulary.starters.hands import OK
from tests.browser.test_accounts import sign_in
from tests.spotting.test_video import EVEN, encode_pictures
from tests.support.camera import BY_HAND, show
from tests.support.glove import TRACKING, picture
from tests.support.hands import filmed, performed, pose
from tests.support.harness import Server, add_users
from tests.support.motion import slide_gestures
from tests.support.services import eventually
from tests.support.sprite import jpeg, save_video
from tests.support.stock import SAMPLES
from tests.support.user import answers_held, arming, choose, chosen, go, press, said, shows


def test_present_stays_disarmed_and_its_switch_arms_only_the_slides(visit, server):
    page = visit(server, "/present")
    expect(arming(page)).to_be_checked()
    arming(page).uncheck()
    page.reload()
    shows(page, "next")
    expect(page.get_by_role("status", name="Arming")).to_have_text("Gestures are disarmed")
    go(page, "Studio")
    for on in (True, False):
        arming(page).set_checked(on)
        eventually(lambda on=on: server.api()("GET", "/arming")["armed"] == on)
    go(page, "Present")
    expect(page.get_by_role("status", name="Arming")).to_have_text("Gestures are disarmed")
    arming(page).check()
    expect(page.get_by_text("Actions: slides only")).to_be_visible()
    assert not server.api()("GET", "/arming")["armed"]


def test_present_follows_its_starter_to_the_copy_and_a_wake_there_guards_the_slides(visit, timeless_server):
    page = visit(timeless_server, "/present?vocabulary=slides", script=BY_HAND)
    expect(chosen(page)).to_have_text("slides")
    go(page, "Studio")
    choose(page, "slides")
    press(page, "Manage")
    page.get_by_label("Sensitivity").last.fill("0.1")
    expect(chosen(page)).to_have_text("my slides")
    api = timeless_server.api()
    api("PATCH", "/vocabularies/1", tracking=TRACKING)
    api("PATCH", "/gestures/5", command="nothing")
    api("POST", "/vocabularies/1/actions", gesture="quit", action={"kind": "wake"})
    go(page, "Actions")
    expect(page.get_by_role("status", name="Firing")).to_contain_text("“quit” wakes the slides")
    go(page, "Present")
    expect(page.get_by_role("status", name="Arming")).to_have_text("Gestures wait for “quit”")
    press(page, "Start camera")
    show([picture(sample, 240) for sample in slide_gestures("quit")], page)
    expect(page.get_by_role("status", name="Last gesture")).to_contain_text("quit (wakes the other gestures)")
    choose(page, "slides")
    page.goto(f"{timeless_server.origin}/present")
    expect(chosen(page)).to_have_text("slides")


def test_actions_says_that_gestures_fire_though_one_binding_is_refused(visit, server):
    api = server.api()
    api.http.headers["X-Handspot-Token"] = server.token
    api("POST", "/vocabularies", name="mine", copy_of="slides")
    api("POST", "/vocabularies/1/actions", gesture="next", action={"kind": "osc"})
    api("POST", "/vocabularies/1/actions", gesture="last", action={"kind": "keys", "keys": "end"})
    api("PUT", "/arming", on=True)
    page = visit(server, "/actions?vocabulary=mine", script=BY_HAND)
    press(page, "Start camera")
    expect(page.get_by_role("status", name="Firing")).to_contain_text("fire now, but not every action of “last”")


def test_a_webhooks_token_can_be_removed(visit, mine):
    api = mine.api()
    action = {"kind": "webhook", "url": "http://127.0.0.1:9/", "password": "secret"}
    api("POST", "/vocabularies/1/actions", gesture="heart", action=action)
    page = visit(mine, "/actions?vocabulary=mine")
    press(page, "Edit")
    page.get_by_label("Remove it").check()
    press(page, "Save")
    eventually(lambda: not api("GET", "/vocabularies/1/actions")[0]["has_password"])


def test_a_revoked_token_is_not_shown_as_the_next_one(visit, server):
    page, api = visit(server, "/actions"), server.api()
    page.get_by_label("Name of the program").fill("first")
    press(page, "Make a token")
    expect(page.get_by_text("Copy what you need now")).to_be_visible()
    api("DELETE", "/tokens/1")
    api("POST", "/tokens", name="second")
    expect(page.get_by_role("listitem", name="second")).to_be_visible()
    expect(page.get_by_text("Copy what you need now")).to_have_count(0)


def test_labels_follow_another_tab_and_a_deleted_recording_leaves_both_pages(visit, server):
    api = server.api()
    api("POST", "/recordings", name="old", samples=SAMPLES, labels=[["1", 0, 0.3], ["2", 0.5, 0.9]])
    page = visit(server, "/inspect?recording=1")
    expect(page.get_by_role("combobox", name="Input").locator(":checked")).to_have_text("old")
    go(page, "Evaluate")
    other = page.context.new_page()
    other.goto(page.url)
    for tab in (page, other):
        press(tab, "Labels")
    press(other, "Next label")
    for tab, gesture in [(page, "7"), (other, "8")]:
        tab.get_by_role("combobox", name="Gesture").select_option(gesture)
    eventually(lambda: [label[0] for label in api("GET", "/recordings")[0]["labels"]] == ["7", "8"])
    press(page, "Next label")
    expect(page.get_by_role("combobox", name="Gesture")).to_have_value("8")

    api("DELETE", "/recordings/1")
    api("POST", "/recordings", name="new", samples=SAMPLES)
    expect(page.get_by_text("new", exact=False).first).to_be_visible()
    expect(page.get_by_role("region", name="Labels")).to_have_count(0)
    go(page, "Inspect")
    expect(page.get_by_role("combobox", name="Input").locator(":checked")).to_contain_text("Live")


def test_inspect_says_that_it_is_working_and_plays_nothing_until_it_has_the_tables(visit, server):
    page = visit(server, "/inspect")
    expect(page.get_by_role("img", name="Table of 8")).to_be_attached()
    page.clock.install()
    with answers_held(page, "/replay"):
        press(page, "Play the sample")
        expect(page.get_by_role("status", name="Tables")).to_have_text("Working out the tables…")
        page.clock.run_for(3000)
        expect(page.locator("#clock")).to_have_text("0.00 s")
    expect(page.get_by_role("status", name="Tables")).to_be_empty()
    expect(page.locator("#clock")).not_to_have_text("0.00 s")


def test_inspect_stops_asking_when_a_replay_is_refused(visit, server):
    page, asked = visit(server, "/inspect"), []
    page.route("**/api/replay", lambda route: asked.append(route.fulfill(status=422, json={"error": "too much"})))
    page.clock.install()
    press(page, "Play the sample")
    expect(page.get_by_role("alert")).to_have_text("Too much.")
    page.clock.run_for(3000)
    expect(page.get_by_role("button", name="Resume")).to_be_visible()
    assert len(asked) <= 2


def test_signing_out_blanks_the_presenters_window_and_tells_the_next_user_nothing(visit, tmp_path):
    add_users(tmp_path / "data", "student", "next")
    with Server(tmp_path / "data", "--accounts") as server:
        server.api(server.sign_in("student"))("POST", "/vocabularies", name="secret talk", copy_of="slides")
        page = visit(server, "/present?vocabulary=secret+talk")
        sign_in(page)
        for sign_out_from in (page, page.context.new_page()):
            with page.expect_popup() as opened:
                press(page, "Presenter's window")
            expect(opened.value.get_by_role("status", name="Arming")).to_be_visible()
            sign_out_from.goto(f"{server.origin}/account")
            press(sign_out_from, "Sign out")
            expect(opened.value.locator("video, canvas, .lesson, [role=status]")).to_have_count(0)
            opened.value.close()
            page.goto(f"{server.origin}/present?vocabulary=secret+talk")
            sign_in(page, name="student" if sign_out_from is page else "next")
        expect(chosen(page)).to_have_text("slides")
        assert "secret" not in page.content() + page.url


def test_the_owner_downloads_everything_and_is_told_what_a_restore_leaves_to_do(visit, mine):
    mine.api()("POST", "/vocabularies/1/actions", gesture="heart", action={"kind": "osc"})
    page = visit(mine, "/studio?vocabulary=mine")
    page.goto(mine.url.replace("/?", "/studio?vocabulary=mine&"))
    press(page, "Manage")
    with page.expect_download() as download:
        press(page, "Download everything")
    press(page, "Delete vocabulary")
    page.get_by_label("Restore a download").set_input_files(download.value.path())
    expect(page.get_by_role("status", name="Restored")).to_contain_text("mine. The bindings are switched off")


@pytest.mark.parametrize("suffix", [".mp4", ".webm"])
def test_a_video_that_is_cut_off_is_refused(visit, server, tmp_path, suffix):
    file, frames = tmp_path / f"cut{suffix}", [picture(sample) for sample in EVEN]
    whole = (
        encode_pictures(file, frames, index_first=True) if suffix == ".mp4" else save_video(file, frames)
    ).read_bytes()
    file.write_bytes(whole[: len(whole) * 3 // 4])
    page = visit(server, "/evaluate")
    page.get_by_label("Add from files").set_input_files(file)
    expect(page.get_by_role("alert")).to_contain_text("cut off or damaged at")
    assert server.api()("GET", "/recordings") == []


def test_a_video_whose_pixels_are_not_square_is_stretched(visit, server, tmp_path):
    api = server.api()
    api("POST", "/vocabularies", name="mine", copy_of="digits")
    api("PATCH", "/vocabularies/1", tracking=TRACKING)
    file = encode_pictures(tmp_path / "a.mp4", [picture(sample)[:, ::2].copy() for sample in EVEN[:20]], pixel_aspect=2)
    page = visit(server, "/evaluate?vocabulary=mine")
    expect(chosen(page)).to_have_text("mine")
    page.get_by_label("Add from files").set_input_files(file)
    eventually(lambda: api("GET", "/recordings"))
    assert api("GET", "/recordings/1")["samples"][-1][1] == pytest.approx(EVEN[19].x, abs=0.03)


def test_a_photograph_becomes_a_poses_take(visit, server, tmp_path):
    api = server.api()
    api("POST", "/vocabularies", name="mine")
    api("POST", "/vocabularies/1/gestures", name="fine")
    (tmp_path / "a.jpg").write_bytes(jpeg(next(filmed(performed(pose(OK))))))
    page = visit(server, "/studio?vocabulary=mine")
    press(page, "Edit")
    page.get_by_label("Add takes from files").set_input_files(tmp_path / "a.jpg")
    expect(said(page)).to_contain_text("Added a.jpg")
    assert api("GET", "/vocabularies/1")["gestures"][0]["kind"] == "pose"
