"""`tests/kept` has a database and an export as each format version's own code wrote them. Never change those."""

import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from spotting import Track, load
from spotting.design import Design, Gesture, Setup, Take
from spotting.manifest import VERSION
from tests.harness import PASSWORD, add_users, handspot
from tests.needs import ROOT
from tests.spotting.test_archive import plain
from webapp.accounts import people
from webapp.actions import parse_action, shareable
from webapp.database import Database
from webapp.library import OWNER, Library

KEPT = ROOT / "tests/kept"
VERSIONS = range(1, 1 + len(list((ROOT / "migrations/versions").glob("*.py"))))


def restore(version, folder):
    folder.mkdir(exist_ok=True)
    with closing(sqlite3.connect(folder / "handspot.sqlite")) as connection:
        connection.executescript((KEPT / f"database-{version}.sql").read_text(encoding="utf-8"))


def line(dx, dy):
    rows = [
        [n / 8, 0.25 + dx * min(n, 4) / 16, 0.25 + dy * max(n - 4, 0) / 16, 0.125, 1] for n in range(9 if dy else 5)
    ]
    return Track.of(rows)


def stored_by(version):
    right, corner = Gesture("right", [Take("1", line(1, 0))]), [Take("1", line(1, 1)), Take("2", line(2, 1))]
    if version < 3:
        return Design([right, Gesture("左 corner", corner)])
    corner[1] = replace(corner[1], enabled=False, mirrored=True, trim=(0, 0.75))
    actions = [shareable(parse_action({"kind": "mqtt", "topic": "lamp"}).model_dump())] * (version >= 4)
    return Design(
        [replace(right, sensitivity=-0.25, actions=actions), Gesture("左 corner", corner)],
        {("right", "左 corner"): True},
        [Take("1", line(-1, 1))],
        Setup(method="cdpps", sensitivity=0.5),
    )


@pytest.mark.parametrize("version", VERSIONS)
def test_a_database_of_each_version_opens_whole(version, tmp_path):
    restore(version, tmp_path)
    with Database(tmp_path).reading() as session:
        library = Library(session, OWNER)
        assert plain(library.design(library.key_of("kept ü"))) == plain(stored_by(version))
        recordings = [(r.name, r.labels, r.track.rows.tolist()) for r in library.recordings()]
        assert recordings == [("a recording", [["right", 0, 0.5]], line(1, 1).rows.tolist())] * (version >= 2)
        assert [(b.enabled, b.action["password"]) for b in library.bindings("1")] == [(True, "sesame")] * (version >= 4)
        assert [token.name for token in library.user.tokens] == ["a program"] * (version >= 4)
        assert people.knows_password(people.find(session, "teacher"), PASSWORD) == (version >= 5)
    assert (tmp_path / f"handspot-version-{version}.sqlite").exists() == (version < VERSIONS[-1])


def test_removing_a_user_removes_the_copy_from_before_the_upgrade(tmp_path):
    restore(1, tmp_path)
    add_users(tmp_path, "teacher")
    assert handspot("user", "remove", "teacher", "--yes", "--data", tmp_path).returncode == 0
    assert not any("kept ü".encode() in file.read_bytes() for file in tmp_path.iterdir())


@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_an_export_of_each_version_opens_whole(version):
    assert plain(load(KEPT / f"export-{version}.zip")) == plain(stored_by(5))
