"""Gestures run real programs."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from spotting.errors import InputError
from tests.support.harness import Server, add_users
from tests.support.rig import settle
from tests.support.services import eventually
from webapp import ORIGINAL_ENVIRONMENT
from webapp.accounts.owner import PROOF_HEADER
from webapp.actions import parse_action

GUARDED = {
    "programs": {"kind": "program", "arguments": ["true"]},
    "mouse": {"kind": "click"},
    "keys": {"kind": "key_dial"},
}
SLEEP_WITH_A_CHILD = """import os, pathlib, subprocess, sys, time; \
child = subprocess.Popen([sys.executable, '-c', 'import time; time.sleep(99)']); print('begun', flush=True); \
pathlib.Path(sys.argv[1]).write_text(f'{os.getpid()} {child.pid}'); time.sleep(99)"""


def python(script, *arguments):
    return [sys.executable, "-c", script, *map(str, arguments)]


def is_running(pid):
    return psutil.pid_exists(pid) and psutil.Process(pid).status() != psutil.STATUS_ZOMBIE


@pytest.fixture
def rig(rig):
    rig = rig("slides")
    rig.api("PUT", "/programs", on=True)
    return rig


def test_the_event_comes_in_the_environment_and_no_shell_reads_anything(rig, monkeypatch):
    name = "$(touch a); `b` {gesture}"
    monkeypatch.setitem(ORIGINAL_ENVIRONMENT, "HANDSPOT_CAMERA", "rtsp://admin:hunter2@shelf")
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "our own")
    script = "import json, os, sys; print(json.dumps([sys.argv[1:], "
    script += "{k: v for k, v in os.environ.items() if k.startswith('HANDSPOT_') or v == 'our own'}]))"
    rig.bind("next", "program", arguments=python(script, "$HOME; *", "{gesture}"))
    rig.api("PATCH", "/gestures/1", name=name)
    rig.reopen()
    rig.make(name)
    status, output = rig.bindings()[0]["report"].split("\n")
    arguments, environment = json.loads(output)
    assert (status, arguments) == ("Exit status 0.", ["$HOME; *", "{gesture}"])
    assert {key.removeprefix("HANDSPOT_").lower() for key in environment} == {
        *("gesture", "vocabulary", "score", "time", "hand", "side", "value", "x", "y", "camera_name")
    }
    assert (environment["HANDSPOT_GESTURE"], environment["HANDSPOT_VOCABULARY"]) == (name, "mine")


def test_a_failure_shows_its_status_and_only_the_end_of_its_output(rig):
    rig.bind("next", "program", arguments=python("import sys; print('x' * 10**7, flush=True); sys.exit('no lamp')"))
    rig.bind("quit", "program", arguments="no-such-program")
    rig.make("next", "quit")
    failed, missing = rig.bindings()
    assert failed["problem"] == "It failed."
    assert (failed["report"][:16], failed["report"][-9:], len(failed["report"]) < 1100) == (
        "Exit status 1.\nx",
        "x\nno lamp",
        True,
    )
    assert missing["problem"] == "no-such-program can't be run: No such file or directory."


def test_a_program_and_its_children_are_ended_at_the_time_limit_and_never_pile_up(rig, tmp_path):
    binding = rig.bind("next", "program", arguments=python(SLEEP_WITH_A_CHILD, tmp_path / "pids"), seconds=3)
    rig.make("next", settles=False)
    pids = eventually(lambda: (tmp_path / "pids").exists() and (tmp_path / "pids").read_text())
    assert "still running" in rig.api("POST", f"/actions/{binding}/try")["problem"]
    rig.make(*["next"] * 5, settles=False)
    settle(rig.services.dispatcher)
    assert ((tmp_path / "pids").read_text(), rig.bindings()[0]["report"]) == (pids, "It was ended after 3 s.\nbegun")
    eventually(lambda: not any(is_running(int(pid)) for pid in pids.split()))


def test_a_program_ends_with_handspot(server, tmp_path):
    api = server.api()
    api.http.headers[PROOF_HEADER] = server.token
    api("PUT", "/programs", on=True)
    api("POST", "/vocabularies", name="mine", copy_of="slides")
    action = {"kind": "program", "arguments": python(SLEEP_WITH_A_CHILD, tmp_path / "pids"), "seconds": 99}
    api("POST", "/vocabularies/1/actions", gesture="next", action=action)
    with ThreadPoolExecutor() as pool:
        pool.submit(api, "POST", "/actions/1/try")
        pids = eventually(lambda: (tmp_path / "pids").exists() and (tmp_path / "pids").read_text())
        server.process.terminate()
    eventually(lambda: not any(is_running(int(pid)) for pid in pids.split()))


@pytest.mark.parametrize(
    ("line", "command"),
    [
        ('notify-send  "Hello there" #1', ["notify-send", "Hello there", "#1"]),
        (r'"C:\Program Files\a.exe" C:\new', [r"C:\Program Files\a.exe", r"C:\new"]),
        ("""sh -c 'a | b' '' 'it'"'"'s'""", ["sh", "-c", "a | b", "", "it's"]),
    ],
)
def test_a_command_may_be_typed_as_a_line(line, command):
    assert parse_action({"kind": "program", "arguments": line}).arguments == command


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ("", "name a program"),
        ('a "b', "close every quote"),
        ("a | b", "no shell"),
        ("echo $HANDSPOT_GESTURE", "nothing fills in"),
        ("say {gesture}", "nothing fills in"),
        ("date >>log", "no shell"),
        (["a", "b\u202ec"], "invisible"),
        (["a"] * 101, "100 arguments"),
    ],
)
def test_a_command_that_would_mislead_is_refused(command, words):
    with pytest.raises(InputError, match=words):
        parse_action({"kind": "program", "arguments": command})


def test_each_permission_is_its_own_and_a_camera_without_the_proof_has_none(rig, on_desktop):
    for gesture, action in zip(["next", "previous"], GUARDED.values(), strict=False):
        rig.bind(gesture, **action)
    rig.trigger.permissions = frozenset()
    rig.make("next")
    assert rig.bindings()[0]["tried_at"] is None
    rig.trigger.permissions = frozenset(GUARDED)
    rig.make("next", "previous")
    assert [(one["report"], one["problem"][:17]) for one in rig.bindings()] == [
        ("Exit status 0.", ""),
        ("", "The mouse is off."),
    ]


@pytest.mark.parametrize("permission", GUARDED)
def test_the_cookie_alone_allows_binds_tries_and_switches_on_nothing_and_an_import_is_off(app, rig, permission):
    rig.bind("next", **GUARDED[permission])
    harmless = rig.bind("quit", "dial")
    stranger = app.test_client()
    stranger.get("/", query_string={"token": rig.services.owner.token})
    key = stranger.post("/api/imports?name=theirs", data=stranger.get("/api/vocabularies/1/export").data).json["id"]
    imported = stranger.get(f"/api/vocabularies/{key}/actions").json[0]
    assert (imported["enabled"], imported["action"]) == (False, rig.bindings()[0]["action"])
    answers = [
        stranger.put(f"/api/{permission}", json={"on": True}),
        stranger.post("/api/vocabularies/1/actions", json={"gesture": "next", "action": GUARDED[permission]}),
        stranger.post("/api/actions/1/try"),
        stranger.patch(f"/api/actions/{imported['id']}", json={"enabled": True}),
        stranger.patch(f"/api/actions/{imported['id']}", json={"action": {"within": 1}}),
    ]
    assert [answer.status_code for answer in answers] == [403] * 5
    assert stranger.patch(f"/api/actions/{harmless}", json={"action": GUARDED[permission]}).status_code in (403, 422)


def test_a_server_with_accounts_never_acts_on_its_own_machine(tmp_path):
    add_users(tmp_path, "student")
    with Server(tmp_path, "--accounts") as server:
        api = server.api(server.sign_in("student"))
        api("POST", "/vocabularies", name="mine", copy_of="slides")
        for permission, action in GUARDED.items():
            binding = api("POST", "/vocabularies/1/actions", gesture="next", action=action)["id"]
            assert "never" in api("POST", f"/actions/{binding}/try")["problem"]
            assert "never" in api.http.put(f"{server.origin}/api/{permission}", json={"on": True}).json()["error"]
