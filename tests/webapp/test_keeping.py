"""Nothing that a user has saved is lost, and none of it goes to someone else."""

import io
import os
import sqlite3
import threading
import zipfile
from contextlib import closing, suppress

import psutil
import pytest
import requests
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.support.costly import long_takes
from tests.support.harness import PASSWORD, Server, add_users, handspot
from tests.support.kept import VERSIONS, restore
from tests.support.services import eventually
from tests.support.stock import SAMPLES, fill
from webapp.accounts.owner import PROOF_HEADER
from webapp.app import MAX_BYTES, create_app
from webapp.config import Config
from webapp.context import services
from webapp.storage import announcements
from webapp.storage.models import Base
from webapp.storage.rows import action_of
from webapp.storage.user_data import MAX_RECORDINGS, OWNER, UserData
from webapp.wire import MAX_RECORDING_SAMPLES

HOOK = {"kind": "webhook", "url": "http://127.0.0.1:9/api/webhook/unguessable", "password": "bearer"}
LAMP = {"kind": "mqtt", "username": "maker", "password": "sesame"}


@pytest.fixture
def database_url(either_database):
    return either_database


def owner_of(app):
    client = app.test_client()
    client.get("/", query_string={"token": services(app).owner.token})
    return client


@pytest.fixture
def bound(client):
    """With a vocabulary whose actions have secrets, and which is shown in Home Assistant."""
    client.post("/api/vocabularies", json={"name": "mine", "copy_of": "slides"})
    for action in (HOOK, LAMP):
        client.post("/api/vocabularies/1/actions", json={"gesture": "next", "action": action})
    client.post("/api/brokers", json={"host": "assistant.test", "username": "house", "password": "open"})
    client.put("/api/vocabularies/1/home-assistant", json={"broker": 2})
    return client


def actions(app, name="mine"):
    with UserData.reading(services(app).database, OWNER) as data:
        return [(binding.enabled, action_of(binding)) for binding in data.bindings(data.key_of(name))]


def downloaded(app, client):
    return client.post("/api/download", headers={PROOF_HEADER: services(app).owner.token}).data


def test_no_id_is_given_out_twice(app, client):
    def api(verb, path, **body):
        return client.open(f"/api{path}", method=verb, json=body).json

    first = fill(api)
    with UserData.writing(services(app).database, OWNER) as data:
        data.erase()
    assert [kind for kind, again in fill(api).items() if again == first[kind]] == []


def test_every_table_counts_its_ids_up(tmp_path):
    create_app(Config(tmp_path))
    with closing(sqlite3.connect(tmp_path / "handspot.sqlite")) as connection:
        made = dict(connection.execute("SELECT name, sql FROM sqlite_master"))
    assert [
        name for name, table in Base.metadata.tables.items() if "id" in table.c and "AUTOINCREMENT" not in made[name]
    ] == []


def test_two_pages_change_one_recordings_labels_without_undoing_each_other(client):
    a, b = ["a", 0, 0.3], ["b", 0.5, 0.9]
    client.post("/api/recordings", json={"name": "one", "samples": SAMPLES, "labels": [a, b]})
    client.patch("/api/recordings/1", json={"remove": [a], "add": [["c", 0, 0.3]]})
    assert client.patch("/api/recordings/1", json={"remove": [b]}).json["labels"] == [["c", 0, 0.3]]
    assert "changed elsewhere" in client.patch("/api/recordings/1", json={"remove": [a], "add": [b]}).json["error"]


def test_a_copy_of_a_gesture_keeps_its_actions_secrets(app, bound):
    bound.post("/api/vocabularies/1/gestures", json={"name": "copy", "copy_of": 1})
    hook, lamp, *copies = actions(app)
    assert copies == [(False, hook[1]), (False, lamp[1])]
    assert len(bound.get("/api/brokers").json) == 2


def test_a_download_comes_back_whole_and_an_export_has_no_secrets(app, bound, tmp_path):
    before, brokers = actions(app), bound.get("/api/brokers").json
    with UserData.reading(services(app).database, OWNER) as data:
        uid = data.saved("1").uid
    assert bound.post("/api/download").status_code == 403
    export, download = bound.get("/api/vocabularies/1/export").data, downloaded(app, bound)
    manifest = zipfile.ZipFile(io.BytesIO(export)).read("vocabulary.json").decode()
    assert [secret for secret in ["unguessable", "bearer", "maker", "sesame"] if secret in manifest] == []
    with UserData.writing(services(app).database, OWNER) as data:
        data.erase()

    assert "switched off" in bound.post("/api/restore", data=download).json["notes"][0]
    assert actions(app) == [(False, action) for _, action in before]
    assert [one["fields"] for one in bound.get("/api/brokers").json] == [one["fields"] for one in brokers]
    with UserData.reading(services(app).database, OWNER) as data:
        shown = announcements.find(data, data.key_of("mine"))
        assert (shown.uid, shown.broker.fields["password"]) == (uid, "open")

    stranger = owner_of(elsewhere := create_app(Config(tmp_path / "elsewhere")))
    assert "switch Home Assistant on again" in stranger.post("/api/imports?name=a", data=download).json["notes"][1]
    assert (actions(elsewhere), stranger.get("/api/vocabularies/1/home-assistant").json["broker"]) == (
        actions(app),
        None,
    )


def test_with_accounts_a_download_needs_the_password(tmp_path):
    add_users(tmp_path, "a")
    with Server(tmp_path, "--accounts") as server:
        http, address = server.sign_in("a"), f"{server.origin}/account/data.zip"
        answers = [http.get(address), http.post(address), http.post(f"{server.origin}/api/download")]
        answers.append(http.post(address, {"own_password": PASSWORD}))
    assert [answer.headers["Content-Type"] == "application/zip" for answer in answers] == [False, False, False, True]


places = st.floats(-10, 10)
rows = st.tuples(
    st.sampled_from([0, 0.03, 2, 1e6]), places, places, st.none() | st.floats(0.001, 10), st.integers(0, 3)
)


@settings(max_examples=20, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(rows, min_size=1, max_size=6), st.sampled_from(["a", "Total", "=1", "nan", "a;b"]))
def test_any_recording_that_was_accepted_comes_back(app, client, steps, gesture):
    samples = [[sum(step[0] for step in steps[: n + 1]), *row[1:]] for n, row in enumerate(steps)]
    labels = [[name, samples[0][0], samples[-1][0] + 1] for name in ("first", gesture)]
    old = client.post("/api/recordings", json={"name": "a", "samples": samples, "labels": labels}).json["id"]
    download = downloaded(app, client)
    client.delete(f"/api/recordings/{old}")
    assert client.post("/api/restore", data=download).json["recordings"] == ["a"]
    back = client.get(f"/api/recordings/{old + 1}").json
    assert (back["samples"], back["labels"]) == (samples, labels)
    client.delete(f"/api/recordings/{old + 1}")


def test_the_limit_on_a_restore_is_above_what_an_account_can_hold():
    packed_row = 68 * 3  # bytes: a number with four decimals takes under three in a zip
    assert MAX_BYTES["/api/restore"] > 2 * MAX_RECORDINGS * MAX_RECORDING_SAMPLES * packed_row


def test_deleting_for_good_takes_only_what_was_deleted_from_the_backup(tmp_path):
    restore(VERSIONS[-2], tmp_path)
    backup = tmp_path / f"handspot-version-{VERSIONS[-2]}.sqlite"

    def gestures():
        with closing(sqlite3.connect(f"file:{backup}?mode=ro", uri=True)) as connection:
            return [name for (name,) in connection.execute("SELECT name FROM gestures")]

    add_users(tmp_path, "student")
    whole = gestures()
    with Server(tmp_path, "--accounts") as server:
        student, teacher = server.sign_in("student"), server.api(server.sign_in("teacher"))
        teacher("PATCH", "/gestures/2", deleted=True)
        server.api(student)("DELETE", "/deleted")
        student.post(f"{server.origin}/account/erase", {"confirmation": "delete"}).raise_for_status()
        assert handspot("user", "remove", "student", "--yes", "--data", tmp_path).returncode == 0
        assert gestures() == whole
        teacher("DELETE", "/tokens/1")
        assert b"a program" not in backup.read_bytes()
        teacher("DELETE", "/deleted")
        assert (gestures(), whole[1].encode() in backup.read_bytes()) == ([whole[0], *whole[2:]], False)


@pytest.mark.parametrize(
    ("change", "password"),
    [
        ({"url": "http://127.0.0.1:9/another/path"}, "bearer"),
        ({"url": "http://elsewhere.test:9/api/webhook/unguessable"}, ""),
        ({"url": "http://127.0.0.1:10/"}, ""),
        ({"url": "http://elsewhere.test/", "password": "new"}, "new"),
        ({"password": ""}, ""),
    ],
)
def test_a_webhooks_token_goes_only_where_it_was_given_for(app, bound, change, password):
    bound.patch("/api/actions/1", json={"action": change})
    assert actions(app)[0][1].password == password
    assert bound.get("/api/vocabularies/1/actions").json[0]["has_password"] == bool(password)


@pytest.mark.parametrize(("path", "part"), [("/api/brokers/1", "fields"), ("/api/actions/2", "action")])
def test_so_does_a_brokers_password(app, bound, path, part):
    bound.patch(path, json={part: {"tls": True}})
    assert actions(app)[1][1].password == "sesame"
    bound.patch(path, json={part: {"host": "elsewhere.test"}})
    assert actions(app)[1][1].password == ""


def test_a_server_that_is_killed_during_a_heavy_request_leaves_no_file_and_no_helper(tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    with Server(tmp_path / "data", env=os.environ | {"TMPDIR": str(scratch)}) as server:
        http, process = server.http(), psutil.Process(server.process.pid)

        def ask():
            with suppress(requests.ConnectionError):
                http.post(f"{server.origin}/api/imports?name=long", long_takes())

        threading.Thread(target=ask, daemon=True).start()
        helpers = eventually(process.children)
        server.process.kill()
        eventually(lambda: all(not one.is_running() or one.status() == psutil.STATUS_ZOMBIE for one in helpers), 60)
    assert [file for file in scratch.rglob("*") if file.is_file()] == []


def test_restoring_a_pair_whose_reverse_has_been_added_is_refused(client):
    client.post("/api/vocabularies", json={"name": "mine", "copy_of": "digits"})

    def choose(inner, outer, listed):
        pairs = [{"inner": inner, "outer": outer, "listed": listed}]
        return client.patch("/api/vocabularies/1/supergestures", json={"pairs": pairs})

    assert [choose("1", "4", False).status_code, choose("4", "1", True).status_code] == [200, 200]
    assert "cycle" in choose("1", "4", None).json["error"]
    assert [choose("4", "1", None).status_code, choose("1", "4", None).status_code] == [200, 200]


def test_undoing_a_new_gestures_only_take_removes_the_gesture_unless_it_has_gained_another(client):
    client.post("/api/vocabularies", json={"name": "mine"})
    added = [client.post("/api/vocabularies/1/takes", json={"gesture": name, "samples": SAMPLES}) for name in "abb"]
    for undo in (answer.json["undo"] for answer in added[:2]):
        client.patch(f"/api{undo['path']}", json=undo["body"])
    assert [(one["name"], one["takes"]) for one in client.get("/api/vocabularies/1").json["gestures"]] == [("b", 1)]
