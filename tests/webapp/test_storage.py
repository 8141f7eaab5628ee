from concurrent.futures import ThreadPoolExecutor

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from spotting.design import Design, Gesture, Take
from spotting.errors import InputError
from tests.support.designs import DESIGN, plain
from tests.support.harness import add_users, handspot
from tests.support.motion import HEART, take
from tests.support.services import free_port
from webapp.storage import editing
from webapp.storage.database import Database
from webapp.storage.models import Base
from webapp.storage.user_data import OWNER, UserData


@pytest.fixture
def database(tmp_path, either_database):
    database = Database(tmp_path, either_database)
    yield database
    database.engine.dispose()


def test_the_migrations_make_the_tables_that_the_models_describe(database):
    with database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), Base.metadata) == []


def test_a_vocabulary_comes_back_as_it_was_saved(database):
    with UserData.writing(database, OWNER) as data:
        data.create("mine", DESIGN)
    with database.reading() as session:
        assert plain(UserData(session, OWNER).design("1")) == plain(DESIGN)


def test_writers_at_the_same_time_lose_nothing(database):
    track = take(HEART)
    with UserData.writing(database, OWNER) as data:
        data.create("mine", Design([Gesture("heart", [])]))

    def add(_):
        with UserData.writing(database, OWNER) as data:
            editing.add_take(data.saved("1").gestures[0], Take("", track))

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(add, range(40)))
    with database.reading() as session:
        assert len(UserData(session, OWNER).vocabulary("1").gestures["heart"]) == 40


def test_a_newer_database_is_refused(database, tmp_path, either_database):
    with database.engine.begin() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '999'")
    with pytest.raises(InputError, match="newer handspot"):
        Database(tmp_path, either_database)


def test_servers_that_start_together_migrate_once(tmp_path, either_database):
    command = ["user", "list", "--data", tmp_path, "--database", either_database or ""]
    with ThreadPoolExecutor(3) as pool:
        assert [run.stderr for run in pool.map(lambda _: handspot(*command), range(3))] == [""] * 3
    add_users(tmp_path, "student", url=either_database)
    assert handspot(*command).stdout == "student\n"


def test_an_unreachable_database_is_named_without_its_password(tmp_path):
    with pytest.raises(InputError, match="refused") as refusal:
        Database(tmp_path, f"postgresql://user:sesame@127.0.0.1:{free_port()}/handspot")
    assert "sesame" not in str(refusal.value)


def test_another_kind_of_file_is_refused_and_left_alone(tmp_path):
    (tmp_path / "handspot.sqlite").write_text("precious " * 100)
    with pytest.raises(InputError, match="not a database"):
        Database(tmp_path)
    assert (tmp_path / "handspot.sqlite").read_text() == "precious " * 100
