import io
import json
import re
import subprocess
import zipfile
from contextlib import ExitStack

import pytest
import requests
import socketio

from spotting.formats.archive import read_archive
from spotting.formats.labels import parse_labels
from tests.support import services
from tests.support.glove import Camera, picture
from tests.support.harness import PASSWORD, Server, add_users, csrf_token, handspot
from tests.support.motion import HEART, take
from tests.support.services import eventually
from tests.support.sprite import jpeg
from tests.support.stock import SAMPLES, SECRET, fill
from webapp.app import create_app
from webapp.config import Config
from webapp.live.connections import MAX_SOCKETS_A_USER
from webapp.sockets import events as socket_events

ALLOWED_PORT = services.free_port()
USERS = ["first", "second", "leaver", "forgetful", "eraser", "Maker", "hoarder", "mover", "heir"]


@pytest.fixture(scope="module")
def school(tmp_path_factory):
    add_users(data := tmp_path_factory.mktemp("school"), *USERS)
    with Server(data, "--accounts", "--cameras", 2, "--allow", f"127.0.0.1:{ALLOWED_PORT}") as server:
        yield server


def everything(server, http):
    """The user's download, unpacked all the way."""

    def unpacked(content):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return {n: unpacked(archive.read(n)) if n.endswith(".zip") else archive.read(n) for n in archive.namelist()}

    return unpacked(server.download(http))


def requests_for(app, ids, own):
    """For every route, requests that are valid and name the first user's things wherever they can."""
    key, recordings = str(ids["vocabularies"]), [ids["recordings"]]
    evaluation = {"vocabulary": key, "recordings": recordings, "method": "shape"}
    bodies = {
        "POST /api/vocabularies": [{"name": "a", "copy_of": key}],
        "POST /api/vocabularies/<key>/gestures": [{"name": "a"}],
        "POST /api/vocabularies/<key>/takes": [{"gesture": "a", "samples": SAMPLES}],
        "POST /api/vocabularies/<key>/reviews": [{"gesture": "a", "samples": SAMPLES}],
        "POST /api/vocabularies/<key>/negatives": [{"samples": SAMPLES}],
        "POST /api/vocabularies/<key>/actions": [{"gesture": f"={SECRET}heart", "action": {"kind": "wake"}}],
        "PATCH /api/vocabularies/<key>/supergestures": [{}],
        "PUT /api/vocabularies/<key>/home-assistant": [{"broker": None}],
        "POST /api/cameras": [{"name": "a", "vocabulary": key, "settings": {"address": "0"}}],
        "PATCH /api/cameras/<int:id>": [{"name": "a"}],
        "PUT /api/cameras/<int:id>/arming": [{"on": True}],
        "PATCH /api/brokers/<int:id>": [{"fields": {}}],
        "PATCH /api/recordings/<int:id>": [{"labels": []}],
        "POST /api/replay": [{"vocabulary": key, "lane": {}, "samples": SAMPLES, "since": 0}],
        "POST /api/evaluation": [evaluation, evaluation | {"vocabulary": "digits"}],
        "POST /api/evaluation/plot": [evaluation, evaluation | {"vocabulary": "digits"}],
    }
    for rule in app.url_map.iter_rules():
        for method in rule.methods - {"HEAD", "OPTIONS"}:
            row = ids.get(rule.rule.split("/")[2 % len(rule.rule.split("/"))])
            path = re.sub("<.*?>", str(row), rule.rule) + f"?gesture=%3D{SECRET}heart"
            named = f"{method} {rule.rule}"
            for body in bodies.get(named, [{"deleted": True}]):
                yield method, path, body, named in bodies or bool(row and rule.arguments)
    yield "POST", f"/api/vocabularies/{own['vocabularies']}/gestures", {"name": "a", "copy_of": ids["gestures"]}, True
    mine, broker = f"/api/vocabularies/{own['vocabularies']}", {"broker": ids["brokers"]}
    yield "POST", f"{mine}/actions", {"gesture": "a", "action": {"kind": "mqtt"}} | broker, True
    yield "PUT", f"{mine}/home-assistant", broker, True
    yield "PATCH", f"/api/takes/{own['takes']}", {"gesture_id": ids["gestures"]}, True


def test_a_second_user_and_nobody_get_nothing_of_the_first_users_on_any_route_or_event(school, tmp_path):

    first, second, nobody = school.sign_in("first"), school.sign_in("second"), requests.Session()
    nobody.headers["X-CSRFToken"] = csrf_token(nobody.get(school.origin).text)
    own = {"vocabularies": school.api(second)("POST", "/vocabularies", name="own")["id"]}
    own["takes"] = school.api(second)(
        "POST", f"/vocabularies/{own['vocabularies']}/takes", gesture="a", samples=SAMPLES
    )["id"]
    news = []
    with school.socket(second) as socket:
        socket.on("*", lambda *heard: news.append(heard))
        ids = fill(school.api(first), camera=f"http://127.0.0.1:{ALLOWED_PORT}/")
        school.api(first)("PATCH", f"/cameras/{ids['cameras']}", enabled=False)
        school.api(first)("POST", f"/actions/{ids['actions']}/try")
        with school.socket(first) as firsts:
            firsts.call("open", {"vocabulary": str(ids["vocabularies"])})
            firsts.call("samples", {"samples": SAMPLES})
            messages = {
                "open": {"vocabulary": str(ids["vocabularies"])},
                "watch": {"tables": [[[f"={SECRET}heart", 0]]]},
                "frame": {"t": 0, "jpeg": jpeg(picture(next(iter(take(HEART)))))},
                "samples": {"samples": SAMPLES},
                "record": {"on": True},
            }
            answers = {event: socket.call(event, messages.get(event, {})) for event in socket_events._handlers}
        assert news == []
        school.api(second)("PATCH", f"/vocabularies/{own['vocabularies']}", name="still own")
        assert {event for event, *_ in eventually(lambda: news)} == {"changed"}
    assert answers.pop("open") == {"error": "there is no such vocabulary"}
    assert answers.pop("stop") == answers.pop("disarm") == {}
    assert list(answers.values()) == [{"error": "send 'open' first"}] * len(answers)
    for namespace in ["/", "/events"]:
        with pytest.raises(socketio.exceptions.ConnectionError):
            socketio.Client(http_session=nobody).connect(school.origin, namespaces=namespace, transports=["websocket"])

    before = everything(school, first)
    walk = list(requests_for(create_app(Config(tmp_path, accounts=True)), ids, own))
    for method, path, body, theirs in sorted(walk, key=lambda request: request[1].startswith("/sign-out")):
        as_nobody, as_second = (http.request(method, school.origin + path, json=body) for http in (nobody, second))
        assert as_nobody.status_code == 401 or path.startswith(("/static/", "/health")), path
        assert as_second.status_code == 404 or not theirs, (method, path, as_second.text)
        assert SECRET not in as_second.text or path.startswith(("/sign-", "/account")), path
    assert sum(theirs for *_, theirs in walk) > 25
    assert SECRET not in repr(everything(school, school.sign_in("second")))
    assert everything(school, first) == before


def test_a_change_needs_the_csrf_token(school):
    http = school.sign_in("second")
    del http.headers["X-CSRFToken"]
    assert "Reload it" in http.post(f"{school.origin}/api/vocabularies", json={"name": "a"}).json()["error"]
    assert http.post(f"{school.origin}/sign-out").status_code == 400
    assert requests.post(f"{school.origin}/sign-in", {"name": "second", "password": PASSWORD}).status_code == 400


def test_signing_out_closes_the_sockets_and_spoils_copies_of_the_cookie(school):
    laptop, phone = school.sign_in("leaver"), school.sign_in("LEAVER ")
    with school.socket(phone) as socket:
        laptop.post(f"{school.origin}/sign-out")
        eventually(lambda: not socket.connected)
    assert phone.get(f"{school.origin}/api/vocabularies").status_code == 401


def test_guesses_are_throttled_for_that_name_alone(school):
    def status(name, password):
        try:
            return school.sign_in(name, password) and 200
        except requests.HTTPError as error:
            return error.response.status_code

    assert [status("forgetful", f"guess {n}") for n in range(11)] == [401] * 10 + [429]
    assert [status(name, PASSWORD) for name in ("Forgetful", "second", "\0")] == [429, 200, 401]


@pytest.mark.parametrize(
    ("asked", "reached"),
    [
        ("/studio?vocabulary=digits", "/studio?vocabulary=digits"),
        ("/inspect?vocabulary=the+last+users&t=1", "/inspect?t=1"),
        ("//x.invalid", "/"),
    ],
)
def test_signing_in_leads_back_to_the_page_and_never_to_another_site(school, asked, reached):
    http = requests.Session()
    form = {"name": "second", "password": PASSWORD, "csrf_token": csrf_token(http.get(school.origin).text)}
    answer = http.post(f"{school.origin}/sign-in", form | {"destination": asked}, allow_redirects=False)
    assert answer.headers["Location"] == reached


def test_a_user_downloads_and_deletes_everything_and_changes_their_password(school, tmp_path):
    http = school.sign_in("eraser")
    fill(school.api(http))
    with zipfile.ZipFile(io.BytesIO(school.download(http))) as archive:
        [gesture] = read_archive(io.BytesIO(archive.read(f"vocabularies/{SECRET}vocabulary.zip"))).gestures
        labels = archive.read(f"recordings/{SECRET}talk.labels.csv")
    assert (len(gesture.takes), parse_labels(labels)[0].gesture, b"\n'=" in labels) == (1, gesture.name, True)
    assert http.post(f"{school.origin}/account/erase", {"confirmation": "no"}).status_code == 422
    http.post(f"{school.origin}/account/erase", {"confirmation": "delete"}).raise_for_status()
    assert json.loads(everything(school, http)["account.json"]) == {
        "user": "eraser",
        "tokens": [],
        "files": {},
        "brokers": [],
        "osc_feed": None,
        "cameras": [],
        "home_assistant": {},
    }

    change = f"{school.origin}/account/password"
    assert http.post(change, {"password": "wrong", "new": "battery staple"}).status_code == 403
    assert "is changed" in http.post(change, {"password": PASSWORD, "new": "battery staple"}).text
    school.sign_in("eraser", "battery staple")


def test_a_download_brings_everything_back_and_only_once(school, tmp_path):
    mover, heir = school.sign_in("mover"), school.sign_in("heir")
    fill(school.api(mover))
    school.api(mover)("POST", "/recordings", name="chat", samples=SAMPLES, talk=True)
    download = school.download(mover)
    answers = [heir.post(f"{school.origin}/api/{path}", download).json() for path in ["restore", "imports?name=a"]]
    assert [[len(names) for names in answer.values()] for answer in answers] == [[1, 2, 0, 2], [0, 0, 3, 1]]
    assert everything(school, heir) | {"account.json": ""} == everything(school, mover) | {"account.json": ""}

    (tmp_path / "data.zip").write_bytes(download)
    handspot("import", "digits", "--name", f"{SECRET}vocabulary", "--data", tmp_path)
    assert "vocabularies: 1; recordings: 2" in handspot("import", tmp_path / "data.zip", "--data", tmp_path).stdout
    assert handspot("export", f"{SECRET}vocabulary 2", tmp_path / "a.zip", "--data", tmp_path).returncode == 0


def test_one_user_cannot_keep_every_camera_seat(school):
    frame = {"t": 0, "jpeg": jpeg(picture(next(iter(take(HEART)))))}
    with ExitStack() as stack:
        sessions = [school.sign_in("hoarder")] * 2 + [school.sign_in("second")]
        a, b, other = (Camera(stack.enter_context(school.socket(http)), "slides").socket for http in sessions)
        answers = [socket.call("frame", frame) for socket in (a, b, other, a, b, other)]
    assert ["results" in answer for answer in answers] == [True, True, True, True, False, True]


def test_only_the_administrator_decides_where_messages_go_and_keys_go_nowhere(school, osc):
    api = school.api(school.sign_in("maker"))
    path = f"/vocabularies/{api('POST', '/vocabularies', name='a', copy_of='slides')['id']}/actions"
    actions = [{"kind": "osc", "port": ALLOWED_PORT}, {"kind": "osc", "port": osc.port}]
    actions += [{"kind": "mqtt", "port": osc.port}, {"kind": "keys", "keys": "a"}]
    problems = [
        api("POST", f"/actions/{api('POST', path, gesture='next', action=a)['id']}/try")["problem"] for a in actions
    ]
    refused = f"The administrator hasn't allowed messages to 127.0.0.1:{osc.port}."
    assert problems == ["", refused, refused, "A server with accounts never sends keys."]
    assert api.http.put(f"{school.origin}/api/keys", json={"on": True}).status_code == 422


def test_a_full_server_turns_the_next_camera_away_and_says_so_in_its_health(school):
    def health():
        return requests.get(f"{school.origin}/health").json()

    http, before = school.sign_in("hoarder"), health()
    frame = {"t": 0, "jpeg": jpeg(picture(next(iter(take(HEART))))), "dropped": 3}
    with ExitStack() as stack:
        sockets = [stack.enter_context(school.socket(http)) for _ in range(MAX_SOCKETS_A_USER)]
        extra, reasons = socketio.Client(http_session=http, reconnection=False), []
        extra.on("connect_error", reasons.append)
        with pytest.raises(socketio.exceptions.ConnectionError):
            extra.connect(school.origin, transports=["websocket"])
        assert "Close one" in reasons[0]["message"]
        a, b, c = (Camera(socket, "slides").socket for socket in sockets[:3])
        answers = [socket.call("frame", frame) for socket in (a, b, c, a)]
        assert [answer.get("full", False) for answer in answers] == [False, False, True, False]
        assert "The server is full" in answers[2]["error"]
        assert (health()["cameras"], health()["frames_dropped"] - before["frames_dropped"]) == (2, 9)
        a.call("stop")
        assert "results" in c.call("frame", frame)


def test_the_owners_data_carries_over_to_the_first_account_and_the_command_manages_people(tmp_path):
    def user(*arguments, password=PASSWORD):
        return handspot("user", *arguments, "--data", tmp_path, input=f"{password}\n")

    with Server(tmp_path) as server:
        owner = server.http()
        server.api(owner)("POST", "/vocabularies", name="from before")
    assert "8 to 1000 characters" in user("add", "teacher", password="short").stderr
    assert "has all that was saved" in user("add", "teacher").stdout
    add_users(tmp_path, "student")
    with Server(tmp_path, "--accounts") as server:
        assert "token" not in server.url
        assert owner.get(f"{server.origin}/api/vocabularies").status_code == 401
        teacher, student = server.sign_in("teacher"), server.sign_in("student")
        assert ["from before" in http.get(f"{server.origin}/api/vocabularies").text for http in (teacher, student)] == [
            True,
            False,
        ]
        listener, token = socketio.Client(reconnection=False), server.api(teacher)("POST", "/tokens", name="a")["token"]
        listener.connect(server.origin, namespaces="/events", auth={"token": token}, transports=["websocket"])
        with server.socket(teacher) as teachers, server.socket(student) as students:
            user("reset", "teacher", password="battery staple")
            user("remove", "student", "--yes")
            eventually(lambda: not any(client.connected for client in (teachers, students, listener)))
        server.sign_in("teacher", "battery staple")
    assert user("list").stdout == "teacher\n"
    assert PASSWORD.encode() not in b"".join(file.read_bytes() for file in tmp_path.iterdir())


def test_stopping_with_a_page_open_is_silent(tmp_path):
    add_users(tmp_path, "student")
    server = Server(tmp_path, "--accounts", stderr=subprocess.PIPE)
    with server.socket(server.sign_in("student")):
        server.process.terminate()
        assert "ERROR" not in server.process.communicate()[1]


def test_a_host_beyond_loopback_implies_accounts(monkeypatch, tmp_path):
    from webapp.cli import handspot as command
    from webapp.serving import server

    monkeypatch.setattr(server, "serve", lambda config, *_, **__: configs.append(config))
    configs = []
    for arguments in [[], ["--host", "0.0.0.0"], ["--proxy"]]:
        command.main(["serve", "--data", str(tmp_path), *arguments], standalone_mode=False)
    assert [config.accounts for config in configs] == [False, True, True]


def test_without_accounts_a_proxy_is_refused(client):
    assert client.get("/", headers={"X-Forwarded-For": "192.0.2.1"}).status_code == 403
