"""One user's work has bounds, and stops when nobody waits for it."""

import os
import signal
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
import requests

from spotting.errors import InputError
from tests.support.costly import long_replay, long_takes
from tests.support.harness import Server, add_users
from tests.support.services import eventually
from tests.support.stock import SAMPLES
from webapp.api import advice
from webapp.background import request_queues
from webapp.live.connections import Connection, Connections


def helpers_of(process):
    return [child for child in process.children(recursive=True) if "spawn_main" in str(child.cmdline())]


def test_heavy_requests_are_bounded_give_way_and_end_with_their_page(server):
    http, process = server.http(), psutil.Process(server.process.pid)
    key = str(requests.post(f"{server.origin}/api/imports?name=long&token={server.token}", long_takes()).json()["id"])
    assert "show fewer" in http.post(f"{server.origin}/api/replay", json=long_replay(key)).json()["error"]
    [helper] = helpers_of(process)
    assert helper.nice() > process.nice() or process.nice() == 19

    swelling = '{"name": "a", "samples": [' + "[]," * 16_000_000 + "[]]}"
    answer = http.post(f"{server.origin}/api/recordings", swelling, headers={"Content-Type": "application/json"})
    assert "MB of memory" in answer.json()["error"]

    samples = [[n / 30, *SAMPLES[n % len(SAMPLES)][1:]] for n in range(70_000)]
    recording = server.api(http)("POST", "/recordings", name="long", samples=samples)["id"]
    [helper], job = helpers_of(process), {"vocabulary": key, "recordings": [recording], "method": "cdp"}
    with pytest.raises(requests.Timeout):
        http.post(f"{server.origin}/api/evaluation/plot", json=job, timeout=2)
    eventually(lambda: not helper.is_running(), seconds=10)  # the job takes minutes


def test_further_tabs_get_the_same_advice_without_further_work_until_something_changes(client, monkeypatch):
    checked, check = [], advice.check
    monkeypatch.setattr(advice, "check", lambda design: checked.append(1) or check(design))
    client.post("/api/vocabularies", json={"name": "mine"})
    assert [client.get("/api/vocabularies/1/check").json["fire"] for _ in range(3)] == [None] * 3
    client.post("/api/vocabularies/1/takes", json={"gesture": "heart", "samples": SAMPLES})
    assert (client.get("/api/vocabularies/1/check").json["fire"], len(checked)) == (1, 2)


def test_a_users_line_is_bounded_and_holds_up_nobody_else(monkeypatch):
    monkeypatch.setattr(request_queues, "MAX_WAITING", 1)
    lines, served = request_queues.RequestQueues(), threading.Event()

    def ask(user):
        with lines.turn(user):
            served.set()

    with ThreadPoolExecutor() as pool:
        with lines.turn("a"):
            asked = [pool.submit(ask, "a") for _ in range(2)]
            [refused] = eventually(lambda: [one for one in asked if one.done()])
            assert (type(refused.exception()), served.is_set()) == (request_queues.BusyError, False)
            ask("b")
        assert sum(one.exception() is None for one in asked) == 1


def test_a_users_pages_hold_only_so_many_large_vocabularies():
    connections, pages = Connections(1), [Connection(user, "/", "", 0) for user in (1, 1, 2)]
    for number, page in enumerate(pages):
        connections.join(str(number), page)
    for page in (pages[0], pages[0], pages[2]):
        connections.make_room(page, 2)
    with pytest.raises(InputError, match="close one"):
        connections.make_room(pages[1], 0.5)


@pytest.mark.parametrize("accounts", [False, True])
@pytest.mark.parametrize("moment", ["starting", "idle"])
def test_ctrl_c_ends_the_helpers_without_a_word(tmp_path, accounts, moment):
    add_users(tmp_path, "a")
    own_terminal = {"start_new_session": True, "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with Server(tmp_path, *["--accounts"] * accounts, stderr=subprocess.PIPE, **own_terminal) as server:
        http, process = server.sign_in("a") if accounts else server.http(), psutil.Process(server.process.pid)
        with ThreadPoolExecutor() as pool:
            asked = pool.submit(http.get, f"{server.origin}/api/vocabularies/slides/export")
            eventually(lambda: helpers_of(process) if moment == "starting" else asked.done())
            os.killpg(server.process.pid, signal.SIGINT)
        said = [line for line in server.process.stderr if not line.startswith("Compiling")]  # as any first start says
        assert (said, server.process.wait()) == ([], 0)
