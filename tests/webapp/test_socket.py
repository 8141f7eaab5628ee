import json
from dataclasses import asdict

import pytest

from spotting.errors import InputError
from spotting.formats.manifest import parse_manifest
from spotting.spotters import registry
from spotting.spotters.base import spot
from spotting.spotters.registry import METHODS, make_spotter
from spotting.tracking.sources import Video
from spotting.vocabulary.starters import starter
from tests.support.harness import handspot, save_track
from tests.support.motion import GRAFFITI, HEART, Script
from tests.support.sprite import BLACK, claiming, film, jpeg, save_video
from webapp.live.jpeg import decode
from webapp.sockets.events import Open
from webapp.wire import rows_of, track_from


@pytest.fixture
def socket(shared_server):
    with shared_server.socket() as socket:
        assert "error" not in socket.call("open", {"vocabulary": "digits"})
        yield socket


def detections(answers):
    return [found for answer in answers for result in answer["results"] for found in result["lanes"][0]["detections"]]


def from_command(file):
    lines = handspot("spot", "--vocabulary", "digits", "--json", file).stdout.splitlines()
    return [{name: value for name, value in json.loads(line).items() if name != "file"} for line in lines]


def test_a_track_gives_the_same_events_as_through_the_command(socket, tmp_path):
    script = Script(jitter=0.003)
    for digit in "2058":
        script.draw(GRAFFITI[digit]).away()
    track = script.draw(GRAFFITI["6"], after=0).track
    rows = rows_of(track)
    answers = [socket.call("samples", {"samples": rows[n : n + 37]}) for n in range(0, len(rows), 37)]
    live = detections([*answers, socket.call("end")])
    assert [found["gesture"] for found in live] == list("20586")
    assert live == [pytest.approx(found, abs=6e-4) for found in from_command(save_track(tmp_path / "a.csv", track))]


def test_a_video_gives_the_same_events_as_through_the_command(socket, tmp_path):
    jpegs = list(map(jpeg, film(Script().draw(GRAFFITI["3"]).away().draw(GRAFFITI["7"]).track)))
    video = save_video(tmp_path / "a.mkv", map(decode, jpegs))  # without loss, so that both get the same pixels
    answers = [socket.call("frame", {"t": t, "jpeg": frame}) for frame, (_, t) in zip(jpegs, Video(video), strict=True)]
    live = detections([*answers, socket.call("end")])
    assert [found["gesture"] for found in live] == ["3", "7"]
    assert live == [pytest.approx(found, abs=6e-4) for found in from_command(video)]


@pytest.mark.parametrize("method", METHODS)
def test_watching_changes_no_event_and_sends_each_column_of_the_watched_tables_once(socket, method):
    track = Script().draw(GRAFFITI["8"]).draw(GRAFFITI["2"], after=1.5).track
    rows, answers = rows_of(track), []
    socket.call("open", {"vocabulary": "digits", "lanes": [{"method": method, "tables": []}]})
    for n in range(0, len(rows), 20):
        [lane] = socket.call("watch", {"tables": [[[str(n // 20 % 10), 0], ["8", 1]]]})["lanes"]
        assert [len(view["tables"]) for view in lane["views"]] == [2] * n
        answers.append(socket.call("samples", {"samples": rows[n : n + 20]}))
    unwatched = list(spot(make_spotter(starter("digits"), method), track_from(rows)))
    assert detections([*answers, socket.call("end")]) == [asdict(found) for found in unwatched] != []
    times = [c["t"] for answer in answers for result in answer["results"] for c in result["lanes"][0]["tables"][1]]
    assert times == sorted(set(times)) != []


def test_nothing_is_reported_after_stop(socket):
    three = {"samples": rows_of(Script().draw(GRAFFITI["3"], after=0).track)}
    answer = socket.call("samples", three)
    assert socket.call("stop") == {}
    assert detections([answer, socket.call("end")]) == []
    unstopped = detections([socket.call("samples", three), socket.call("end")])
    assert [found["gesture"] for found in unstopped] == ["3"]


def test_a_take_is_cut_from_the_motion_after_the_countdown(socket):
    script = Script().draw(HEART, before=1.5, after=1.2)
    rows = rows_of(script.track)
    socket.call("samples", {"samples": rows[:30]})
    socket.call("record", {"on": True})
    [take] = [r["take"] for r in socket.call("samples", {"samples": rows[30:]})["results"] if "take" in r]
    assert (take[0][0], take[-1][0]) == pytest.approx(script.labels[0][1:], abs=0.2)


BAD = [
    ("frame", {"t": 0, "jpeg": b"not a picture"}, "not a JPEG"),
    ("frame", {"t": 0, "jpeg": BLACK[:-40]}, "not a JPEG"),
    ("frame", {"t": 0, "jpeg": claiming(5000, 5000)}, "sides must be"),
    ("frame", {"t": 0, "jpeg": claiming(60000, 60000)}, "not a JPEG"),
    ("frame", {"jpeg": BLACK}, "t: Field required"),
    ("samples", {"samples": [[0, 300, 200, None, 0]]}, "less than or equal to 10"),
    ("samples", {"samples": [[1, 0, 0, None, 0], [0, 0, 0, None, 0]]}, "order of time"),
    ("open", {"vocabulary": "99"}, "no such vocabulary"),
    ("open", {"vocabulary": "digits", "lanes": [{"method": "magic"}]}, "should be 'shape'"),
    ("open", "digits", "valid dictionary"),
]


def test_a_bad_message_is_answered_and_the_stream_goes_on(socket):
    for t, (event, message, cause) in enumerate(BAD):
        assert cause in socket.call(event, message)["error"]
        assert socket.call("frame", {"t": t, "jpeg": BLACK})["results"][0]["sample"][:2] == [t, None]


def test_no_page_or_export_can_name_a_module_to_import(app, client, monkeypatch):
    imported, method = [], "mine:Class"
    monkeypatch.setattr(registry, "import_class", imported.append)
    client.post("/api/vocabularies", json={"name": "mine"})
    replay = {"vocabulary": "digits", "lane": {"method": method}, "samples": [[0, 0, 0, None, 0]], "since": 0}
    evaluation = {"vocabulary": "digits", "recordings": ["sample"], "method": method}
    answers = [
        client.post("/api/replay", json=replay),
        client.post("/api/evaluation", json=evaluation),
        client.post("/api/evaluation/plot", json=evaluation),
        client.patch("/api/vocabularies/1", json={"method": method}),
    ]
    assert all("should be 'shape'" in answer.json["error"] for answer in answers)
    with pytest.raises(ValueError, match="should be 'shape'"):
        Open(vocabulary="digits", lanes=[{"method": method}])
    with pytest.raises(InputError, match="should be 'shape'"):
        parse_manifest(json.dumps({"version": 3, "gestures": [], "setup": {"method": method}}).encode())
    assert imported == []
