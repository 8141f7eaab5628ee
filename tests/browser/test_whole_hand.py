import numpy as np
import pytest
from playwright.sync_api import expect

from spotting.synthetic.acting import Cue
from spotting.synthetic.hand import OPEN, POINTING
from spotting.vocabulary.starters.hands import OK
from tests.support.camera import BY_HAND, show
from tests.support.hands import DOUBLE_CLICK, FLICK, frames_of, pose
from tests.support.sprite import room
from tests.support.user import log, press, shows, teach

CORNERS = [(-1.2, -0.6), (1.2, -0.6), (-1.2, 1.2), (1.2, 1.2)]
ZED = [Cue(0.5 * (n > 0), POINTING, *corner) for n, corner in enumerate(CORNERS)]
ONE_HAND = {"ok": pose(OK, 1.3), "flick": FLICK, "zed": ZED}
PARTING = [Cue(0, OPEN, -0.6), Cue(0.5, OPEN, 0.6)]


def films_of_one_hand():
    return {name: frames_of(cues) for name, cues in ONE_HAND.items()}


def films_with_two_hands():
    """The picture is twice as wide, and its second half is empty or the mirror image of the first."""
    alone = {"ok": frames_of(pose(OK, 1.3)), "double_click": frames_of(DOUBLE_CLICK)}
    films = {name: [np.hstack([frame, room()[:, ::-1]]) for frame in frames] for name, frames in alone.items()}
    return films | {"spread": [np.hstack([frame, frame[:, ::-1]]) for frame in frames_of(PARTING)]}


@pytest.mark.parametrize("film", [films_of_one_hand, films_with_two_hands])
def test_gestures_of_every_kind_are_taught_by_camera_and_outlast_a_restart_and_an_export(visit, server, film):
    films = film()
    key = server.api()("POST", "/vocabularies", name="mine")["id"]
    page = visit(server, "/?vocabulary=mine", script=BY_HAND)
    press(page, "Start camera")
    show(films["ok"][-5:], page)
    for name, frames in films.items():
        teach(page, name)
        expect(page.get_by_text("Go, then hold still")).to_be_visible()
        show(frames, page)
        expect(page.get_by_text("take 2 of 3")).to_be_visible()
        press(page, "Done")

    def each_is_spotted_once(vocabulary):
        page.goto(f"{server.origin}/?vocabulary={vocabulary}")
        shows(page, "ok")
        show([frame for frames in films.values() for frame in frames], page)
        expect(log(page)).to_have_text(list(films))
        expect(log(page).and_(page.locator("[data-side=both]"))).to_have_count(int("spread" in films))

    server.stop()
    server.start()
    page.context.request.get(server.url)
    each_is_spotted_once("mine")
    http = server.http()
    export = http.get(f"{server.origin}/api/vocabularies/{key}/export").content
    http.post(f"{server.origin}/api/imports?name=copy", data=export).raise_for_status()
    each_is_spotted_once("copy")
