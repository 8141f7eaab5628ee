"""A vocabulary that one user shares with everyone on a server."""

import pytest

from tests.support.harness import Server, add_users
from tests.support.stock import SAMPLES


@pytest.fixture
def users(tmp_path, either_database):
    add_users(tmp_path, "teacher", "student", url=either_database)
    with Server(tmp_path, "--accounts", *(["--database", either_database] if either_database else [])) as server:
        yield server, *(server.api(server.sign_in(name)) for name in ("teacher", "student"))


def test_others_use_and_copy_it_as_a_starter_follow_its_changes_and_see_no_binding(users):
    server, teacher, student = users

    def shared():
        return [
            (one["key"], one["name"]) for one in student("GET", "/vocabularies") if one["shared"] and one["starter"]
        ]

    teacher("POST", "/vocabularies", name="signs", copy_of="slides")
    teacher("POST", "/vocabularies/1/actions", gesture="next", action={"kind": "webhook", "url": "http://secret/"})
    teacher("PATCH", "/takes/1", enabled=False)
    assert (shared(), student.http.get(f"{server.origin}/api/vocabularies/shared-1").status_code) == ([], 404)
    teacher("PATCH", "/vocabularies/1", shared=True)
    assert shared() == [("shared-1", "signs (teacher)")]

    before = student("GET", "/vocabularies/shared-1")
    assert {gesture["id"] for gesture in before["gestures"]} == {None}
    assert before["gestures"][0]["takes"] == teacher("GET", "/vocabularies/1")["gestures"][0]["takes"] - 1
    for verb, path, body in [("PATCH", "", {"name": "a"}), ("POST", "/takes", {"gesture": "a", "samples": SAMPLES})]:
        for key, status in [("shared-1", 422), ("1", 404)]:
            assert (
                student.http.request(verb, f"{server.origin}/api/vocabularies/{key}{path}", json=body).status_code
                == status
            )
    copy = student("POST", "/vocabularies", name="mine", copy_of="shared-1")["id"]
    assert [student("GET", f"/vocabularies/{key}/actions") for key in ("shared-1", copy)] == [[], []]
    assert b"signs" not in server.download(student.http)

    revision = student("GET", "/vocabularies/shared-1")["revision"]
    teacher("PATCH", "/gestures/1", name="onward")
    after = student("GET", "/vocabularies/shared-1")
    assert (after["gestures"][0]["name"], after["revision"] > revision) == ("onward", True)
    teacher("PATCH", "/vocabularies/1", deleted=True)
    assert (shared(), len(student("GET", f"/vocabularies/{copy}")["gestures"])) == ([], 5)
