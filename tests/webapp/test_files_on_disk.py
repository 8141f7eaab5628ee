"""The database's file holds all that was saved, nothing that was erased, and says so when it is damaged."""

import os
import shutil
import signal
import sqlite3
from contextlib import closing

import pytest

from tests.support.harness import PASSWORD, Server, add_users, handspot
from tests.support.needs import need
from tests.support.stock import SECRET, fill
from webapp.context import services
from webapp.storage import editing, user_data
from webapp.storage.database import Database


def column(file, query):
    with closing(sqlite3.connect(file)) as connection:
        return [value for (value,) in connection.execute(query)]


def on_disk(folder):
    return b"".join(file.read_bytes() for file in folder.iterdir())


@pytest.mark.parametrize("accounts", [False, True])
def test_after_ctrl_c_a_copy_of_the_file_alone_is_whole(tmp_path, accounts):
    need(os.name == "posix", "signals")
    add_users(data := tmp_path / "data", "a")
    heeds_ctrl_c = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with Server(data, *["--accounts"] * accounts, **heeds_ctrl_c) as server:
        server.api(server.sign_in("a") if accounts else None)("POST", "/vocabularies", name="latest")
        server.process.send_signal(signal.SIGINT)
        assert server.process.wait() == 0
    assert column(shutil.copy(data / "handspot.sqlite", tmp_path), "SELECT name FROM vocabularies") == ["latest"]


def test_erased_data_and_old_passwords_leave_the_disk_at_once(tmp_path):
    add_users(tmp_path, "a")
    with Server(tmp_path, "--accounts") as server:
        fill(server.api(http := server.sign_in("a")))
        [old_hash] = column(tmp_path / "handspot.sqlite", "SELECT password_hash FROM users")
        assert SECRET.encode() in on_disk(tmp_path)
        http.post(f"{server.origin}/account/erase", {"confirmation": "delete"}).raise_for_status()
        assert SECRET.encode() not in on_disk(tmp_path)
        http.post(f"{server.origin}/account/password", {"password": PASSWORD, "new": "battery staple"})
        assert old_hash.encode() not in on_disk(tmp_path)


def test_a_database_is_private_when_it_is_new_and_when_it_was_copied_back_in(tmp_path):
    need(os.name == "posix", "permissions")
    Database(tmp_path).close()
    assert (tmp_path / "handspot.sqlite").stat().st_mode & 0o077 == 0
    (tmp_path / "handspot.sqlite").chmod(0o644)
    Database(tmp_path).close()
    assert (tmp_path / "handspot.sqlite").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(("table", "path"), [("exemplars", "/api/vocabularies/1"), ("users", "/")])
def test_damage_is_named_with_the_file(app, client, tmp_path, table, path):
    client.post("/api/vocabularies", json={"name": "mine", "copy_of": "slides"})
    database = services(app).database
    [page] = column(database.file, f"SELECT rootpage FROM sqlite_master WHERE name = '{table}'")
    database.close()
    with database.file.open("r+b") as stream:
        stream.seek(4096 * (page - 1))
        stream.write(b"x" * 4096)
    answer, words = client.get(path), "handspot.sqlite: it is damaged (database disk image is malformed)"
    assert (answer.status_code, words in answer.text) == (503, True)
    if table == "exemplars":
        assert words in handspot("export", "mine", tmp_path / "a.zip", "--data", database.file.parent).stderr


def test_what_is_deleted_counts_towards_a_limit_until_the_bin_is_emptied(client, monkeypatch):
    monkeypatch.setattr(user_data, "MAX_VOCABULARIES", 2)
    monkeypatch.setattr(editing, "MAX_GESTURES", 2)

    def made_and_deleted(path):
        answer = client.post(path, json={"name": "a"}).json
        return answer.get("error") or client.patch(f"/api{answer['undo']['path']}", json={"deleted": True}).status_code

    client.post("/api/vocabularies", json={"name": "kept"})
    for path, room in [("/api/vocabularies", 3), ("/api/vocabularies/1/gestures", 4)]:
        *made, refusal = (made_and_deleted(path) for _ in range(room + 1))
        assert (made, "Recently deleted" in refusal) == ([200] * room, True)
        client.delete("/api/deleted")
        assert client.get("/api/deleted").json == []
        assert made_and_deleted(path) == 200
