import io
from concurrent.futures import ThreadPoolExecutor

import pytest

from spotting.formats.archive import read_archive
from spotting.vocabulary.starters import STARTERS
from tests.support.designs import DESIGN, EXPORT, plain
from tests.support.motion import HEART, RIGHT, ZIGZAG, Script, take
from webapp.context import services
from webapp.storage import bin
from webapp.wire import rows_of

TAKE = {"gesture": "heart", "samples": rows_of(take(HEART))}


def exported(client, key=1):
    return plain(read_archive(io.BytesIO(client.get(f"/api/vocabularies/{key}/export").data)))


@pytest.fixture
def database_url(either_database):
    return either_database


@pytest.fixture
def imported(client):
    assert client.post("/api/imports?name=mine", data=EXPORT).status_code == 201
    return client


def test_a_copy_of_a_starter_takes_new_takes_and_the_starter_does_not(client):
    key = client.post("/api/vocabularies", json={"name": " mine ", "copy_of": "slides"}).json["id"]
    assert client.post(f"/api/vocabularies/{key}/takes", json=TAKE).status_code == 201
    names = [gesture["name"] for gesture in client.get(f"/api/vocabularies/{key}").json["gestures"]]
    assert names == ["next", "previous", "first", "last", "quit", "heart"]
    assert client.get("/api/vocabularies").json[-1] == {
        "key": str(key),
        "name": "mine",
        "starter": False,
        "bound": False,
        "shared": False,
    }
    assert "make a copy" in client.post("/api/vocabularies/slides/takes", json=TAKE).json["error"]


def test_import_then_export_gives_the_same_and_never_overwrites(imported):
    assert exported(imported) == plain(DESIGN)
    assert "already a vocabulary named 'mine'" in imported.post("/api/imports?name=mine", data=EXPORT).json["error"]
    assert "damaged" in imported.post("/api/imports?name=other", data=EXPORT[:-30]).json["error"]
    assert [entry["name"] for entry in imported.get("/api/vocabularies").json] == [*STARTERS, "mine"]


EDITS = [
    ("PATCH", "/vocabularies/1", {"method": "hmm", "sensitivity": -0.5, "tracking": {"point": "palm"}}),
    ("PATCH", "/gestures/7", {"name": "b", "sensitivity": -1}),
    ("PATCH", "/gestures/8", {"deleted": True}),
    ("POST", "/vocabularies/1/gestures", {"name": "copy", "copy_of": 11}),
    ("POST", "/vocabularies/1/takes", TAKE | {"gesture": "a"}),
    ("POST", "/takes/11/copies", None),
    ("PATCH", "/takes/11", {"name": "y", "enabled": False, "mirrored": False, "trim": None}),
    ("PATCH", "/takes/1", {"trim": [0.2, 1]}),
    ("PATCH", "/takes/1", {"gesture_id": 2}),
    ("PATCH", "/takes/1", {"deleted": True}),
    ("POST", "/vocabularies/1/negatives", {"samples": TAKE["samples"]}),
    ("PATCH", "/negatives/1", {"deleted": True}),
    ("PATCH", "/vocabularies/1/supergestures", {"pairs": [{"inner": "a", "outer": "A", "listed": None}]}),
    ("PATCH", "/vocabularies/1/supergestures", {"pairs": [{"inner": "ü", "outer": "edited", "listed": True}]}),
]


@pytest.mark.parametrize(("method", "path", "body"), EDITS)
def test_every_edit_can_be_undone(imported, method, path, body):
    undo = imported.open(f"/api{path}", method=method, json=body).json["undo"]
    assert exported(imported) != plain(DESIGN)
    assert imported.open(f"/api{undo['path']}", method=undo["method"], json=undo["body"]).status_code == 200
    assert exported(imported) == plain(DESIGN)


@pytest.mark.parametrize(
    ("method", "path", "body", "cause"),
    [
        ("POST", "/vocabularies/1/takes", TAKE | {"gesture": " "}, "1 to 60 characters"),
        ("POST", "/vocabularies/1/takes", TAKE | {"gesture": "a\nb"}, "control characters"),
        ("POST", "/vocabularies/1/takes", TAKE | {"samples": []}, "no hand"),
        (
            "POST",
            "/vocabularies/1/takes",
            TAKE | {"samples": [[0, 0, 0, None, 0], [31, 1, 1, None, 0]]},
            "at most 30 s",
        ),
        ("POST", "/vocabularies/1/takes", TAKE | {"samples": "none"}, "samples: Input should be a valid"),
        ("PATCH", "/takes/1", {"trim": [0, 0.04]}, "hardly moves"),
        ("PATCH", "/takes/11", {"name": "X"}, "already a take named 'X'"),
        ("PATCH", "/gestures/7", {"name": "A"}, "already a gesture named 'A'"),
        ("PATCH", "/vocabularies/1", {"name": "digits"}, "already a vocabulary named 'digits'"),
        (
            "PATCH",
            "/vocabularies/1/supergestures",
            {"pairs": [{"inner": "A", "outer": "a", "listed": True}]},
            "cycle: ",
        ),
        ("PATCH", "/vocabularies/1/supergestures", {"graffiti": True}, "no gesture named '0'"),
    ],
)
def test_a_bad_edit_is_refused_and_changes_nothing(imported, method, path, body, cause):
    answer = imported.open(f"/api{path}", method=method, json=body)
    assert answer.status_code == 422
    assert cause in answer.json["error"]
    assert exported(imported) == plain(DESIGN)


def test_a_deleted_vocabulary_can_be_restored_for_a_week(app, imported, monkeypatch):
    def empty_old_bins():
        with services(app).database.writing() as session:
            bin.empty_old_bins(session)

    def delete(deleted):
        return imported.patch("/api/vocabularies/1", json={"deleted": deleted}).status_code

    assert [delete(True), imported.get("/api/vocabularies/1").status_code] == [200, 404]
    empty_old_bins()
    assert [delete(False), exported(imported)] == [200, plain(DESIGN)]
    delete(True)
    monkeypatch.setattr(bin, "UNDO_S", 0)
    empty_old_bins()
    assert delete(False) == 404


def test_two_clients_that_edit_at_once_lose_nothing(server):
    first, second, api = server.http(), server.http(), f"{server.origin}/api"
    first.post(f"{api}/imports?name=mine", data=EXPORT).raise_for_status()
    jobs = [(first, "PATCH", "/gestures/1", {"name": "renamed"}), (second, "PATCH", "/gestures/1", {"sensitivity": 1})]
    jobs += [(tab, "POST", "/vocabularies/1/takes", TAKE) for tab in (first, second)] * 10
    with ThreadPoolExecutor(6) as pool:
        assert all(pool.map(lambda job: job[0].request(job[1], api + job[2], json=job[3]).ok, jobs))
    gestures = first.get(f"{api}/vocabularies/1").json()["gestures"]
    assert (gestures[0]["name"], gestures[0]["sensitivity"], gestures[-1]["takes"]) == ("renamed", 1, 20)


def test_the_papers_lists_replace_the_learned_ones(client):
    client.post("/api/vocabularies", json={"name": "mine", "copy_of": "digits"})
    client.patch("/api/vocabularies/1/supergestures", json={"graffiti": True})
    pairs = client.get("/api/vocabularies/1/supergestures").json["pairs"]
    standing = " ".join(pair["inner"] + pair["outer"] for pair in pairs if pair["chosen"] is not False)
    assert standing == "09 14 17 19 42 45 46 48 49 58 72 73 79"


def test_the_talk_report_follows_the_vocabulary(client):
    client.post("/api/vocabularies", json={"name": "mine"})
    talk = Script().draw(ZIGZAG).away().draw("0,0 100,18").track
    client.post("/api/recordings", json={"name": "talk", "samples": rows_of(talk), "talk": True})
    assert client.get("/api/vocabularies/1/talk").json["counts"] == []
    client.post("/api/vocabularies/1/takes", json={"gesture": "right", "samples": rows_of(take(RIGHT))})
    report = client.get("/api/vocabularies/1/talk").json
    assert report["counts"] == [["right", 1]]
    client.post("/api/vocabularies/1/negatives", json={"samples": report["moments"][0]["samples"]})
    assert client.get("/api/vocabularies/1/talk").json["counts"] == []


def test_the_openapi_document_describes_every_route(app, client):
    document = client.get("/api/openapi.json").json
    described = {
        (path.replace("{", "<").replace("}", ">"), method.upper())
        for path, it in document["paths"].items()
        for method in it
    }
    routes = {
        (r.rule.replace("int:", ""), m) for r in app.url_map.iter_rules() for m in r.methods - {"HEAD", "OPTIONS"}
    }
    assert described == {route for route in routes if route[0].startswith("/api/")} - {("/api/openapi.json", "GET")}
