"""Keys and the mouse under Wayland."""

import re

import pytest

from tests.support.services import eventually
from tests.support.wayland import Gnome, StandIn, session_bus
from webapp.actions import desktop
from webapp.actions.desktop.portal import ASKING, ENDED, NO_PORTAL, REFUSED
from webapp.actions.errors import ActionError


@pytest.fixture
def session(monkeypatch):
    with session_bus() as variables:
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        yield variables
        desktop.current().disconnect()


@pytest.fixture
def rig(rig, session):
    rig = rig("slides")
    desktop.set_up(rig.services.config.data)
    return rig


def obstacle(rig):
    """Once the desktop has answered."""
    eventually(lambda: rig.api("GET", "/mouse")["obstacle"] != ASKING)
    return rig.api("GET", "/mouse")["obstacle"]


def last_step(told):
    places = [complex(float(x), float(y)) for x, y in re.findall(r"x, y: ([\d.]+), ([\d.]+)", "".join(told))]
    return places[-1] - places[-2] if len(places) > 1 else None


def test_gnome_asks_for_consent_and_then_a_window_gets_keys_moves_clicks_and_the_wheel(rig, session):
    with Gnome(session) as gnome:
        gnome.start()
        told = gnome.window()

        def focus():
            return re.findall(r"wl_keyboard\] (enter|leave)", "".join(told))

        eventually(focus)
        assert [rig.api("PUT", path, on=True)["obstacle"] for path in ("/keys", "/mouse")] == [ASKING] * 2
        early = rig.bind("first", "keys", keys="a")
        assert rig.api("POST", f"/actions/{early}/try")["problem"] == ASKING
        eventually(lambda: focus() == ["enter", "leave"], 90)
        gnome.consent(lambda: focus()[-1] == "enter")
        assert obstacle(rig) == ""
        for step in [(-3000, -3000), (640, 400)]:
            desktop.current().move(*step)
        eventually(lambda: re.search(r"wl_pointer\] enter", "".join(told)))
        eventually(lambda: desktop.current().move(1, 2) or last_step(told) == 1 + 2j)  # once it has finished opening
        rig.bind("next", "click", button="right")
        rig.bind("next", "scroll", way="up", notches=1)
        rig.bind("next", "keys", keys="ctrl+page_down")
        rig.make("next")
        said = eventually(lambda: "Next" in (text := "".join(told)) and text)
    assert re.search(r"\(right\), state: 1.*\(right\), state: 0.*\(vertical\), value: -.*Control_L.*Next", said, re.S)


def test_consent_is_remembered_through_restarts(rig, session):
    portal = StandIn(session)
    rig.api("PUT", "/mouse", on=True)
    rig.bind("next", "click")
    for _ in range(3):
        assert obstacle(rig) == ""
        rig.make("next")
        desktop.current().disconnect()
        desktop.current.cache_clear()
    assert (portal.questions, portal.notified) == (1, [("PointerButton", 0x110, 1), ("PointerButton", 0x110, 0)] * 3)
    assert (rig.services.config.data / desktop.CONSENT_FILE).stat().st_mode & 0o077 == 0


def test_whoever_refuses_or_ends_the_session_is_asked_again_only_when_they_want(rig, session):
    portal = StandIn(session)
    portal.consents = False
    rig.bind("next", "click")
    rig.make("next")
    assert portal.questions == 0
    rig.api("PUT", "/mouse", on=True)
    assert obstacle(rig) == REFUSED
    rig.reopen()
    rig.make("next")
    assert (portal.questions, rig.bindings()[0]["problem"]) == (1, REFUSED)
    portal.consents = True
    for on in (False, True):
        rig.api("PUT", "/mouse", on=on)
    assert obstacle(rig) == ""
    portal.end_session()
    assert (eventually(lambda: obstacle(rig)), portal.notified) == (ENDED, [])


def test_a_desktop_without_the_portal_is_named_with_what_to_do(rig):
    rig.api("PUT", "/mouse", on=True)
    assert obstacle(rig) == NO_PORTAL


def test_forbidding_the_mouse_in_a_drag_opens_no_other_session(rig, session):
    StandIn(session)
    rig.api("PUT", "/mouse", on=True)
    assert obstacle(rig) == ""
    desktop.current().drag_button.set("pressed")
    rig.api("PUT", "/mouse", on=False)
    with pytest.raises(ActionError, match="has ended"):
        desktop.current().set_button("left", False)
    assert desktop.current()._session is None
