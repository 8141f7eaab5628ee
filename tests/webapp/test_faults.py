"""Whatever happens to the server, a take that it has acknowledged survives."""

import itertools
import multiprocessing
import os
import random
import signal
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing, contextmanager

import pytest
from sqlalchemy import Engine, event

from spotting.errors import InputError
from tests.support.designs import plain
from tests.support.harness import Server, handspot
from tests.support.kept import VERSIONS, restore, stored_by
from tests.support.motion import HEART, take
from tests.support.needs import need
from webapp.app import create_app
from webapp.config import Config
from webapp.context import services
from webapp.storage.database import Database
from webapp.storage.user_data import OWNER, UserData
from webapp.wire import rows_of

TAKE = {"gesture": "heart", "samples": rows_of(take(HEART))}
KILLS = 120


def write_until_killed(folder, statements, delay, acknowledgements):
    """Dies a moment after so many SQL statements, which may be the migration's or a write's."""
    counter = itertools.count()

    @event.listens_for(Engine, "before_cursor_execute")
    def count(_connection, _cursor, statement, *_):
        if statement.lstrip().startswith(("ALTER", "CREATE")):
            (folder / "migration began").touch()
        if next(counter) == statements:
            threading.Timer(delay, os.kill, [os.getpid(), signal.SIGKILL]).start()

    app = create_app(Config(folder))
    client = app.test_client()
    client.get("/", query_string={"token": services(app).owner.token})
    while True:
        acknowledgements.send(client.post("/api/vocabularies/1/takes", json=TAKE).json["id"])


def version_in(folder):
    with closing(sqlite3.connect(folder / "handspot.sqlite")) as connection:
        return int(connection.execute("SELECT version_num FROM alembic_version").fetchone()[0])


def stored(folder):
    """The vocabulary without the hearts, and the hearts by id."""
    database = Database(folder)
    with database.reading() as session:
        assert session.connection().exec_driver_sql("PRAGMA integrity_check").scalar() == "ok"
        design = UserData(session, OWNER).design("1")
    database.engine.dispose()
    hearts = design.gestures.pop().takes if design.gestures[-1].name == "heart" else []
    assert all(rows_of(heart.track) == TAKE["samples"] for heart in hearts)
    return plain(design), {heart.id for heart in hearts}


def test_seeded_kills_during_writes_and_migrations_lose_nothing(tmp_path):
    need(os.name == "posix", "SIGKILL")
    rng, processes = random.Random(0), multiprocessing.get_context("forkserver")
    processes.set_forkserver_preload([__name__])
    migrating = writing = 0
    for kill in range(KILLS):
        restore(version := rng.choice(VERSIONS), folder := tmp_path / str(kill))
        receiver, sender = processes.Pipe(duplex=False)
        job = folder, rng.randrange(3, rng.choice([25, 250, 700])), rng.uniform(0, 0.004), sender
        (child := processes.Process(target=write_until_killed, args=job)).start()
        child.join()
        assert child.exitcode == -signal.SIGKILL
        acknowledged = set()
        while receiver.poll():
            acknowledged.add(receiver.recv())
        migrating += (folder / "migration began").exists() and version_in(folder) == version
        writing += bool(acknowledged)
        design, hearts = stored(folder)
        assert design == plain(stored_by(version))
        assert acknowledged <= hearts
    assert min(migrating, writing) > 10


@contextmanager
def small_disk(folder):
    """Yields a function that gives it room again."""
    folder.mkdir()
    if sys.platform != "linux" or subprocess.run(["mount", "-t", "tmpfs", "-o", "size=1m", "tmpfs", folder]).returncode:
        pytest.skip("needs the right to mount a tmpfs, which nothing can install")
    try:
        yield lambda: subprocess.run(["mount", "-o", "remount,size=9m", folder], check=True)
    finally:
        subprocess.run(["umount", "--lazy", folder], check=True)


def test_a_full_disk_refuses_clearly_and_loses_nothing(tmp_path):
    with small_disk(folder := tmp_path / "disk") as make_room:
        restore(VERSIONS[-1], folder)
        with Server(folder) as server:
            http, path, acknowledged = server.http(), f"{server.origin}/api/vocabularies/1", set()
            while (answer := http.post(f"{path}/takes", json=TAKE)).ok:
                acknowledged.add(answer.json()["id"])
            assert (answer.status_code, "disk may be full" in answer.text, len(acknowledged) > 5) == (503, True, True)
            server.process.kill()
            server.stop()
            server.start()
            assert http.get(f"{path}/export").ok
            make_room()
            acknowledged.add(http.post(f"{path}/takes", json=TAKE).json()["id"])
        assert stored(folder) == (plain(stored_by(VERSIONS[-1])), acknowledged)


def test_an_export_onto_a_full_disk_leaves_the_old_one(tmp_path):
    with small_disk(folder := tmp_path / "disk"):
        (folder / "mine.zip").write_bytes(b"the old export")
        disk = os.statvfs(folder)
        (folder / "filler").write_bytes(bytes(disk.f_bavail * disk.f_frsize))
        assert "No space left" in handspot("export", "digits", folder / "mine.zip", "--force").stderr
        assert (folder / "mine.zip").read_bytes() == b"the old export"
        assert sorted(file.name for file in folder.iterdir()) == ["filler", "mine.zip"]


def test_a_full_disk_leaves_an_old_database_as_it_was(tmp_path):
    with small_disk(folder := tmp_path / "disk") as make_room:
        restore(1, folder)
        for free in (0, 40_000, 120_000):
            (folder / "filler").write_bytes(b"")
            disk = os.statvfs(folder)
            (folder / "filler").write_bytes(bytes(disk.f_bavail * disk.f_frsize - free))
            with pytest.raises(InputError, match=r"disk|open"):
                Database(folder)
        make_room()
        assert stored(folder) == (plain(stored_by(1)), set())
