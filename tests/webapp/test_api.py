import pytest

from tests.motion import HEART, Script, take
from webapp.wire import rows_of

TAKE = {"gesture": "heart", "samples": rows_of(take(HEART))}


def test_a_copy_of_a_starter_takes_new_takes_and_the_starter_does_not(client):
    key = client.post("/api/vocabularies", json={"name": " mine ", "copy_of": "slides"}).json["key"]
    assert client.post(f"/api/vocabularies/{key}/takes", json=TAKE).status_code == 201
    names = [gesture["name"] for gesture in client.get(f"/api/vocabularies/{key}").json["gestures"]]
    assert names == ["next", "previous", "first", "last", "quit", "heart"]
    assert client.get("/api/vocabularies").json[-1] == {"key": key, "name": "mine", "starter": False}
    assert "make a copy" in client.post("/api/vocabularies/slides/takes", json=TAKE).json["error"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"gesture": " "}, "1 to 60 characters"),
        ({"gesture": "a\nb"}, "control characters"),
        ({"samples": []}, "no hand"),
        ({"samples": rows_of(Script().rest(1, (0.5, 0.5)).track)}, "hardly moves"),
        ({"samples": [[0, 0, 0, None, 0], [31, 1, 1, None, 0]]}, "at most 30 s"),
        ({"samples": "none"}, "samples: Input should be a valid"),
    ],
)
def test_a_bad_take_is_refused_and_leaves_nothing_behind(client, change, cause):
    key = client.post("/api/vocabularies", json={"name": "mine"}).json["key"]
    answer = client.post(f"/api/vocabularies/{key}/takes", json=TAKE | change)
    assert answer.status_code == 422
    assert cause in answer.json["error"]
    assert client.get(f"/api/vocabularies/{key}").json["gestures"] == []
