"""`tests/kept` has a database and an export as each format version's own code wrote them. Never change those."""

import sqlite3
from contextlib import closing

import pytest

from spotting import load
from spotting.formats.manifest import VERSION
from tests.support.designs import plain
from tests.support.harness import PASSWORD, add_users, handspot
from tests.support.kept import EXPORTED_BY, KEPT, VERSIONS, line, restore, stored_by
from webapp.accounts import people
from webapp.storage import announcements
from webapp.storage.database import Database
from webapp.storage.rows import action_of
from webapp.storage.user_data import OWNER, UserData


@pytest.mark.parametrize("version", VERSIONS)
def test_a_database_of_each_version_opens_whole(version, tmp_path):
    restore(version, tmp_path)
    with Database(tmp_path).reading() as session:
        data = UserData(session, OWNER)
        assert plain(data.design(data.key_of("kept ü"))) == plain(stored_by(version))
        recordings = [(r.name, r.labels, r.track.rows.tolist()) for r in data.recordings()]
        assert recordings == [("a recording", [["right", 0, 0.5]], line(1, 1).rows.tolist())] * (version >= 2)
        bindings = [(b.enabled, action_of(b).password) for b in data.bindings("1") if b.gesture.name == "right"]
        assert bindings == [(True, "sesame")] * (version >= 4)
        assert (data.user.allows("mouse"), data.user.allows("programs")) == (version >= 13, False)
        assert [camera.fields["password"] for camera in data.user.cameras] == ["sesame"] * (version >= 14)
        assert data.shared_keys() == ({"1"} if version >= 14 else set())
        assert (data.user.feed and data.user.feed.fields["port"]) == (9001 if version >= 13 else None)
        assert [broker.fields["password"] for broker in data.user.brokers] == ["sesame"] * (version >= 4)
        assert (announcements.find(data, "1") is not None) == (version >= 8)
        assert [token.name for token in data.user.tokens] == ["a program"] * (version >= 4)
        assert people.check_password(people.find(session, "teacher"), PASSWORD) == (version >= 5)
    assert (tmp_path / f"handspot-version-{version}.sqlite").exists() == (version < VERSIONS[-1])


@pytest.mark.parametrize("name", ["basics", "poses", "fingers", "two_hands"])
def test_a_vocabulary_with_the_name_of_a_newer_starter_is_renamed(name, tmp_path):
    restore(5, tmp_path)
    with closing(sqlite3.connect(tmp_path / "handspot.sqlite")) as connection, connection:
        connection.execute("UPDATE vocabularies SET name = ? WHERE name = 'kept ü'", [name])
    with Database(tmp_path).reading() as session:
        data = UserData(session, OWNER)
        assert plain(data.design(data.key_of(f"my {name}"))) == plain(stored_by(5))


def test_removing_a_user_removes_the_copy_from_before_the_upgrade(tmp_path):
    restore(1, tmp_path)
    add_users(tmp_path, "teacher")
    assert "kept ü".encode() in (tmp_path / "handspot-version-1.sqlite").read_bytes()
    assert handspot("user", "remove", "teacher", "--yes", "--data", tmp_path).returncode == 0
    assert not any("kept ü".encode() in file.read_bytes() for file in tmp_path.iterdir())


@pytest.mark.parametrize("version", range(1, VERSION + 1))
def test_an_export_of_each_version_opens_whole(version):
    assert plain(load(KEPT / f"export-{version}.zip")) == plain(stored_by(EXPORTED_BY[version]))
