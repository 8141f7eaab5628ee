import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from spotting.errors import InputError
from tests.motion import HEART, ZIGZAG, take, taught
from webapp.database import Database
from webapp.library import OWNER, Library, NotFoundError
from webapp.models import Base, User


@pytest.fixture
def database(tmp_path):
    database = Database(tmp_path)
    yield database
    database.engine.dispose()


def test_the_migrations_make_the_tables_that_the_models_describe(database):
    with database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []


def test_a_vocabulary_comes_back_as_it_was_saved(database):
    vocabulary = replace(taught({"a": HEART, "A": ZIGZAG}, takes=2), pairs={("a", "A"): True})
    vocabulary.gestures["a"]["0"].rows[:, 3:] = 0.12, 7
    with database.writing() as session:
        key = Library(session, OWNER).create("mine", vocabulary)
    with database.reading() as session:
        loaded = Library(session, OWNER).load(key)
    assert loaded.pairs == vocabulary.pairs
    for saved, original in zip(loaded.takes(), vocabulary.takes(), strict=True):
        assert saved[:2] == original[:2]
        np.testing.assert_array_equal(saved[2].rows, original[2].rows)


def test_another_user_sees_none_of_it(database):
    with database.writing() as session:
        key = Library(session, OWNER).create("mine", taught({"a": HEART}))
        session.add(other := User(name="other"))
        session.flush()
        with pytest.raises(NotFoundError):
            Library(session, other.id).load(key)


def test_writers_at_the_same_time_lose_nothing(database):
    track = take(HEART)
    with database.writing() as session:
        key = Library(session, OWNER).create("mine", taught({}))

    def add(_):
        with database.writing() as session:
            Library(session, OWNER).add_take(key, "heart", track)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(add, range(40)))
    with database.reading() as session:
        assert len(Library(session, OWNER).load(key).gestures["heart"]) == 40


def test_a_newer_database_is_refused(database, tmp_path):
    with closing(sqlite3.connect(database.file)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '999'")
    with pytest.raises(InputError, match="newer handspot"):
        Database(tmp_path)


def test_another_kind_of_file_is_refused_and_left_alone(tmp_path):
    (tmp_path / "handspot.sqlite").write_text("precious " * 100)
    with pytest.raises(InputError, match="not a database"):
        Database(tmp_path)
    assert (tmp_path / "handspot.sqlite").read_text() == "precious " * 100
