import re

from playwright.sync_api import expect

from spotting.vocabulary.starters.hands import POSES
from tests.support.camera import BY_HAND, show
from tests.support.hands import frames_of, pose
from tests.support.motion import slide_gestures
from tests.support.services import eventually, mosquitto, subscribed
from tests.support.sprite import film, save_webcam
from tests.support.tab import tab_with_camera
from tests.support.user import answers_held, arming, chosen, click_twice, logged, press, settled, tab_to, teach

SLIDES = "/actions?vocabulary=slides"
RIGHT_ARROW, PLAY = 0xFF53, 0x1008FF14  # X11's keysyms


def firing(page):
    return page.get_by_role("status", name="Firing")


def begin(page, gesture, kind, **fields):
    press(page, f"Add an action to {gesture}")
    page.get_by_label("Do this").select_option(kind)
    for label, value in fields.items():
        page.get_by_label(label, exact=True).fill(str(value))


def bind_osc(page, gesture, port):
    begin(page, gesture, "osc", Port=port)
    press(page, "Bind")
    return page.get_by_role("listitem", name=re.compile(f"^{gesture} sends OSC"))


def test_the_set_ups_lead_from_one_click_to_keys_that_arrive(visit, timeless_server, desktop):
    page = visit(timeless_server, f"/actions?token={timeless_server.token}", script=BY_HAND)
    expect(firing(page)).to_contain_text("No gesture has an action yet")
    with desktop.window_in_front() as pressed:
        click_twice(page.get_by_role("button", name="Slides in any program"))
        for step in ["Allow keys", "Turn the camera on", "Arm them"]:
            page.get_by_role("button", name=step).press("Enter")
            settled(page)
        expect(firing(page)).to_have_text("Gestures fire now. Start your slide show, and leave it in front.")
        show(film(slide_gestures("next")), page)
        eventually(pressed)

        page.get_by_role("button", name="Media remote").click()
        expect(firing(page)).to_have_text("Gestures fire now. Play something.")
        show(frames_of(pose(POSES["peace"][1], 0.1)), page)
        eventually(lambda: len(pressed()) > 1)
        assert [key for key, _ in pressed()] == [RIGHT_ARROW, PLAY]
    page.get_by_role("button", name="Slides in any program").click()
    expect(chosen(page)).to_have_text("Slides in any program")
    assert sum(entry["bound"] for entry in timeless_server.api()("GET", "/vocabularies")) == 2


def test_a_binding_fires_once_from_two_tabs_and_not_while_either_teaches(visit, timeless_server, osc):
    page = visit(timeless_server, SLIDES, script=BY_HAND)
    press(bind_osc(page, "quit", osc.port), "Try it")
    assert osc.until("quit") == [("/handspot", ["quit", 1.0])]
    expect(bind_osc(page, "next", osc.port)).to_be_visible()

    other = page.context.new_page()
    other.goto(f"{timeless_server.origin}/?vocabulary=my slides")
    arming(other).check()
    expect(arming(page)).to_be_checked()
    for tab in (page, other):
        press(tab, "Start camera")
    teach(other, "next")
    show(film(slide_gestures("next")), page)
    assert logged(page, 1) == ["next"]

    press(other, "Cancel")
    show(film(slide_gestures("next", "next", "quit")), page, other)
    assert logged(page, 4)[1:] == logged(other, 3) == ["next", "next", "quit"]
    assert [arguments[0] for _, arguments in osc.until("quit")] == ["next", "next", "quit"]


def test_two_clicks_make_one_binding_and_one_token(visit, server):
    page = visit(server, SLIDES)
    begin(page, "next", "wake")
    page.get_by_label("Name of the program").fill("lamp")
    for button, path in [("Bind", "/vocabularies/1/actions"), ("Make a token", "/tokens")]:
        with answers_held(page, path) as held:
            click_twice(page.get_by_role("button", name=button, exact=True), 700)
        settled(page)
        assert len(held) == len(server.api()("GET", path)) == 1


def test_the_second_of_two_clicks_works_no_switch_that_has_come_under_the_pointer(visit, server):
    page = visit(server, f"/actions?token={server.token}")
    feed = page.get_by_role("switch", name="Send every gesture by OSC")
    tile = page.get_by_role("button", name="Media remote")
    tile.evaluate(
        """(tile, label) => tile.addEventListener("click", ({ x, y }) => {
          Object.assign(label.style, { position: "fixed", zIndex: 9, left: `${x - 5}px`, top: `${y - 5}px` });
        })""",
        feed.locator("..").element_handle(),
    )
    tile.dblclick()
    expect(chosen(page)).to_have_text("Media remote")
    settled(page)
    assert not server.api()("GET", "/osc-feed")["on"]
    page.get_by_text("Send every gesture by OSC").click()
    expect(page.get_by_label("The feed's host")).to_be_visible()


def test_the_set_ups_stay_in_place_and_keep_the_focus_while_one_is_loaded(visit, server):
    page = visit(server, f"/actions?token={server.token}")
    page.route("**/api/vocabularies/1", lambda _: None)
    tile = page.get_by_role("button", name="Media remote")
    tile.press("Enter")
    expect(chosen(page)).to_have_text("Media remote")
    expect(tile).to_be_focused()


def test_a_starters_bindings_are_there_after_a_restart_and_in_another_browser(visit, server, osc):
    page = visit(server, SLIDES)
    binding = bind_osc(page, "next", osc.port)
    press(binding, "Try it")
    expect(binding).to_contain_text("Sent.")
    press(binding, "Edit")
    page.get_by_label("Address").fill("/hand/{gesture}")
    press(page, "Save")
    expect(binding).to_contain_text("/hand/")
    expect(binding).not_to_contain_text("Sent.")
    press(binding, "Try it")
    assert [osc.until("next")[0][0] for _ in range(2)] == ["/handspot", "/hand/next"]

    page.goto(server.url.replace("/?", "/actions?"))
    server.stop()
    server.start()
    page.get_by_label("Let gestures press keys").check()  # the proof has outlasted the restart
    eventually(lambda: server.api()("GET", "/keys")["on"])
    page.goto(f"{server.origin}/actions")
    stranger = visit(server, "/actions")
    for one in (page, stranger):
        expect(one.get_by_role("listitem", name="next sends OSC")).to_be_visible()
    stranger.get_by_label("Let gestures press keys").uncheck()
    settled(stranger)
    stranger.get_by_label("Let gestures press keys").click()
    expect(stranger.get_by_role("alert")).to_contain_text("open the whole address")
    expect(stranger.get_by_label("Let gestures press keys")).not_to_be_checked()


def test_a_refusal_stands_beside_its_field_and_what_was_typed_stays(visit, server):
    page = visit(server, SLIDES)
    page.on("dialog", lambda dialog: dialog.accept())
    for kind, label, typed, words in [("osc", "Address", "lamp", "/lights/on"), ("mqtt", "Topic", "a/#", "home/lamp")]:
        begin(page, "next", kind, **{label: typed})
        press(page, "Bind")
        field = page.get_by_label(label, exact=True)
        expect(page.locator(".field", has=field).get_by_role("alert")).to_contain_text(f"such as {words}")
        expect(field).to_have_value(typed)


def test_a_key_is_chosen_or_pressed_by_keyboard_alone(visit, server):
    page = visit(server, f"{SLIDES}&token={server.token}")
    tab_to(page.get_by_role("button", name="Add an action to next"), "Enter")
    tab_to(page.get_by_label("Choose a key"), "ArrowDown")
    tab_to(page.get_by_role("button", name="Bind"), "Enter")
    expect(page.get_by_role("listitem", name="next presses Right arrow")).to_be_visible()
    tab_to(page.get_by_role("button", name="Add an action to last"), "Enter")
    tab_to(page.get_by_role("button", name="Or press it"), "Enter", "Control+Shift+PageDown")
    tab_to(page.get_by_role("button", name="Bind"), "Enter")
    expect(page.get_by_role("listitem", name="last presses ctrl+shift+page_down")).to_be_visible()


LOGGED = "[...document.querySelectorAll('[data-gesture]')].map((entry) => entry.dataset.gesture)"
WATCH_WAKE_LOCKS = """
const request = navigator.wakeLock.request.bind(navigator.wakeLock);
navigator.wakeLock.request = (kind) => request(window.wakeLock = kind)
"""


def test_spotting_goes_on_in_a_hidden_tab(server, tmp_path):
    webcam = save_webcam(tmp_path / "webcam.mjpeg", film(slide_gestures("next", "previous")))
    with tab_with_camera(f"{server.url}&vocabulary=slides", webcam, tmp_path, WATCH_WAKE_LOCKS) as tab:
        assert eventually(lambda: tab.run("window.wakeLock")) == "screen"
        tab.hide()
        before = tab.run(f"{LOGGED}.length")
        eventually(lambda: tab.run(f"{LOGGED}.length") >= before + 3, 60)
        assert set(tab.run(LOGGED)[before:]) == {"next", "previous"}
        assert tab.run("document.hidden")


def test_a_broker_is_typed_once_for_home_assistant_and_for_a_dial(visit, server, tmp_path):
    with mosquitto(tmp_path, "maker", "sesame") as broker, subscribed(broker) as heard:
        page = visit(server, "/actions?vocabulary=poses")
        page.get_by_role("switch", name="Home Assistant").click()
        for label, value in {"Port": str(broker.port), "User name": "maker", "Password": "sesame"}.items():
            page.get_by_label(label).fill(value)
        press(page, "Save broker")
        expect(page.get_by_role("status", name="Home Assistant")).to_contain_text("The broker has it")

        begin(page, "fist", "mqtt", Topic="lamp", Payload="{value}")
        expect(page.get_by_label("Password")).to_have_count(0)
        page.get_by_label("Send it").select_option("turning")
        press(page, "Bind")
        press(page.get_by_role("listitem", name="fist publishes"), "Try it")
        eventually(lambda: ("lamp", "0.5") in heard)
        page.get_by_role("switch", name="Home Assistant").uncheck()
        config = next(message for message in heard if message[0].endswith("/config"))
        eventually(lambda: dict(heard)[config[0]] == "")
        page.get_by_role("switch", name="Home Assistant").click()
        press(page, f"Use maker@127.0.0.1:{broker.port}")
        eventually(lambda: config in dict(heard).items())
