import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from spotting.design import Design, Gesture, Take
from spotting.errors import InputError
from tests.motion import HEART, take
from tests.spotting.test_archive import DESIGN, plain
from webapp import editing
from webapp.database import Database
from webapp.library import OWNER, Library
from webapp.models import Base


@pytest.fixture
def database(tmp_path):
    database = Database(tmp_path)
    yield database
    database.engine.dispose()


def test_the_migrations_make_the_tables_that_the_models_describe(database):
    with database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []


def test_a_vocabulary_comes_back_as_it_was_saved(database):
    with database.writing() as session:
        key = Library(session, OWNER).create("mine", DESIGN)
    with database.reading() as session:
        assert plain(Library(session, OWNER).design(key)) == plain(DESIGN)


def test_writers_at_the_same_time_lose_nothing(database):
    track = take(HEART)
    with database.writing() as session:
        key = Library(session, OWNER).create("mine", Design([Gesture("heart", [])]))

    def add(_):
        with database.writing() as session:
            editing.add_take(Library(session, OWNER).saved(key).gestures[0], Take("", track))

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
