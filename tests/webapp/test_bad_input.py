"""Damaged and oversized input gets a refusal: no crash, no hang and no status 500."""

import contextlib
import io
import json
import os
import sys
import time
import zipfile

import numpy as np
import psutil
import pytest
import schemathesis
import websocket
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from spotting.formats.track_csv import format_track
from tests.support.designs import EXPORT, zipped
from tests.support.glove import TRACKING, Camera
from tests.support.harness import Server
from tests.support.motion import HEART, take
from tests.support.needs import need
from tests.support.services import eventually
from tests.support.sprite import claiming, jpeg
from tests.support.stock import SAMPLES, fill
from webapp.live.connections import MAX_MESSAGES, Connection, Connections
from webapp.sockets import events as socket_events

FRAME = jpeg(np.random.default_rng(0).integers(0, 256, (48, 64, 3), np.uint8))
TRACK = format_track(take(HEART)).encode()
MANIFEST = zipfile.ZipFile(io.BytesIO(EXPORT)).read("vocabulary.json")


@pytest.fixture(scope="module")
def target(tmp_path_factory):
    """With one of everything."""
    with Server(tmp_path_factory.mktemp("data")) as server:
        server.session = server.http()
        fill(server.api(server.session))
        yield server


@pytest.fixture(scope="module")
def capped(tmp_path_factory):
    need(sys.platform == "linux", "a memory cap")
    # OpenBLAS reserves memory for each core, which would count against the cap.
    with Server(tmp_path_factory.mktemp("data"), env=os.environ | {"OPENBLAS_NUM_THREADS": "1"}) as server:
        psutil.Process(server.process.pid).rlimit(psutil.RLIMIT_DATA, (10**9, 10**9))
        server.api()("POST", "/vocabularies", name="mine")
        yield server


@st.composite
def damaged(draw, content):
    content = bytearray(content)
    for _ in range(draw(st.integers(1, 4))):
        start = draw(st.integers(0, len(content)))
        content[start : start + draw(st.sampled_from([0, 1, 1, 1, 40, 10**6]))] = draw(st.binary(max_size=4))
    return bytes(content)


numbers = st.sampled_from([0, 1, -1, 0.5, 1e-320, 1e10, -1e10, 1e308, 2**63])
words = st.sampled_from(["", "1", "digits", "shape", "cdpp", "hmm", "glove", "skin-motion", "#000000", "\0", "\ud800"])
FIELDS = (
    "vocabulary lanes method settings sensitivity tables tracking tracker colours t jpeg samples motions on may_fire"
)
anything = st.recursive(
    st.none() | st.booleans() | numbers | words | st.just(FRAME),
    lambda inner: st.lists(inner, max_size=5) | st.dictionaries(st.sampled_from(FIELDS.split()), inner, max_size=3),
    max_leaves=8,
)
coordinates = st.floats(-10, 10) | st.sampled_from([-10, 10, 0])
rows = st.lists(st.tuples(st.floats(0, 3) | numbers, coordinates, coordinates, st.none() | coordinates, st.just(0)))
tracks = rows.map(lambda some: sorted(map(list, some), key=lambda row: row[0]))
messages = st.one_of(
    st.tuples(st.sampled_from(list(socket_events._handlers)), anything),
    st.tuples(st.just("frame"), st.fixed_dictionaries({"t": numbers, "jpeg": damaged(FRAME)})),
    st.tuples(st.just("samples"), st.fixed_dictionaries({"samples": tracks})),
    st.tuples(st.just("record"), st.just({"on": True})),
    st.tuples(st.just("end"), st.just({})),
)


@pytest.mark.parametrize(
    ("method", "tracker"),
    [("shape", "hand"), ("cdp", "glove"), ("cdpps", "skin-motion"), ("hmm", "skin-yiq")],
)
def test_every_damaged_frame_and_message_is_answered(target, method, tracker):
    opening = {"vocabulary": "slides", "lanes": [{"method": method}], "tracking": TRACKING | {"tracker": tracker}}
    opening["motions"] = True
    with target.socket(target.session) as socket:
        assert "error" not in socket.call("open", opening)
        assert socket.call("frame", {"t": 0, "jpeg": FRAME})["results"]

        @settings(phases=[Phase.generate])
        @given(st.lists(messages, min_size=3, max_size=8))
        def send(some):
            for event, message in [("stop", {}), ("open", opening), *some]:
                assert isinstance(socket.call(event, message, timeout=20), dict)

        send()


def raw_socket(server):
    cookie = "; ".join(f"{name}={value}" for name, value in server.session.cookies.items())
    address = f"ws://127.0.0.1:{server.port}/socket.io/?EIO=4&transport=websocket"
    return contextlib.closing(websocket.create_connection(address, cookie=cookie, timeout=20))


@given(st.lists(damaged(b'451-7["frame",{"t":0,"jpeg":{"_placeholder":true,"num":0}}]'), max_size=4))
def test_a_damaged_packet_harms_only_its_own_socket(target, packets):
    answered = b""
    with raw_socket(target) as raw:
        with contextlib.suppress(ConnectionError):  # the server may hang up at any packet
            for packet in [b"40", *packets]:
                raw.send(packet.decode(errors="replace"))
                raw.send_binary(packet)
            raw.send("1")  # goodbye
        with contextlib.suppress(ConnectionResetError):
            while piece := raw.sock.recv(65536):
                answered += piece
    assert b"Internal Server Error" not in answered
    assert target.session.get(f"{target.origin}/health").ok
    with raw_socket(target) as another:
        another.recv()  # the handshake
        another.send("40")
        assert another.recv().startswith('40{"sid"')


def test_sockets_that_flood_or_never_say_who_they_are_are_closed(target):
    def closing_words(raw):
        while (frame := raw.recv_frame()).opcode != websocket.ABNF.OPCODE_CLOSE:
            pass
        return frame.data[2:].decode()

    with raw_socket(target) as stranger, raw_socket(target) as flooder:
        messages = ["40", *['42["open",{"vocabulary":"digits"}]'] * 100]
        flooder.sock.sendall(b"".join(websocket.ABNF.create_frame(text, 1).format() for text in messages))
        assert "Too many messages" in closing_words(flooder)
        assert closing_words(stranger) == ""
    eventually(lambda: target.session.get(f"{target.origin}/health").json()["sockets"] == 0)


def test_the_rate_of_messages_is_limited(monkeypatch):
    connections, now = Connections(1), 100.0
    monkeypatch.setattr(time, "monotonic", lambda: now)
    connections.join("a", Connection(1, "/", "", 0))
    for _ in range(MAX_MESSAGES):
        connections.note_message("a")
    with pytest.raises(ValueError, match="too many messages"):
        connections.note_message("a")
    now += 5
    connections.note_message("a")


def with_file(name, content):
    with zipfile.ZipFile(io.BytesIO(EXPORT)) as archive:
        return zipped({member: archive.read(member) for member in archive.namelist()} | {name: content}).read()


uploads = st.one_of(
    st.tuples(st.just("files/track"), damaged(TRACK)),
    st.tuples(st.just("files/labels"), damaged(b"gesture,start,end\na,0,1\nb,1.5,2\n")),
    st.tuples(st.just("imports"), damaged(EXPORT)),
    st.tuples(st.just("imports"), damaged(MANIFEST).map(lambda content: with_file("vocabulary.json", content))),
    st.tuples(st.just("imports"), damaged(TRACK).map(lambda content: with_file("new/1.csv", content))),
)


@settings(max_examples=250, suppress_health_check=list(HealthCheck))
@given(uploads)
def test_damaged_tracks_and_zips_are_read_or_refused(target, upload):
    answer = target.session.post(f"{target.origin}/api/{upload[0]}?name=upload", data=upload[1], timeout=20)
    assert answer.status_code in (200, 201, 422), answer.text
    if answer.status_code == 201:
        target.api(target.session)("PATCH", f"/vocabularies/{answer.json()['id']}", deleted=True)


@settings(max_examples=25, phases=[Phase.generate])
@given(st.lists(tracks, min_size=1, max_size=3), st.sampled_from(["shape", "cdp", "cdpps", "hmm"]))
def test_any_take_that_is_accepted_can_be_used(target, takes, method):
    api, http = target.api(target.session), target.session
    key = api("POST", "/vocabularies", name="odd", copy_of="slides")["id"]
    path = f"{target.origin}/api/vocabularies/{key}"
    answers = [http.patch(path, json={"method": method})]
    answers += [http.post(f"{path}/takes", json={"gesture": "odd", "samples": samples}) for samples in takes]
    answers += [http.get(f"{path}/{part}", timeout=30) for part in ["check", "supergestures", "export"]]
    api("PATCH", f"/vocabularies/{key}", deleted=True)
    assert {answer.status_code for answer in answers} <= {200, 201, 422}


def test_schemathesis_finds_no_server_error(target):
    """Nothing is ever tried or armed here, since its random hosts are not ours to send to."""
    schema = schemathesis.openapi.from_dict(target.session.get(f"{target.origin}/api/openapi.json").json())
    operations = [result.ok() for result in schema.get_all_operations() if not result.ok().path.endswith("/try")]
    assert len(operations) > 30
    for operation in operations:
        modes = [operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode]

        @settings(max_examples=20, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
        @given(st.one_of(modes), st.booleans())
        def call(case, existing):
            if existing and case.path_parameters:
                case.path_parameters = dict.fromkeys(case.path_parameters, 1)
            answer = case.call(base_url=target.origin, session=target.session, timeout=30)
            assert answer.status_code < 500, case.as_curl_command()

        call()


def bomb(name, piece, times, files=1):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for number in range(files):
            archive.writestr(name.format(number), piece(times))
    return buffer.getvalue()


def long_track(rows):
    return "t,x,y\n" + "".join(f"{n / 400},{n / 9000:.1f},0\n" for n in range(rows))


OVERSIZED = {
    "a request": ("vocabularies", lambda: bytes(10_000_001), "limit of 10 MB"),
    "a file": ("files/track", lambda: bytes(50_000_001), "limit of 50 MB"),
    "a track": ("files/track", lambda: "t,x,y\n" + "0,0,0\n" * 1_600_000, "limit of 72000 samples"),
    "labels": ("files/labels", lambda: "gesture,start,end\n" + "a,0,1\n" * 1_600_000, "limit of 50000 labels"),
    "a header": ("files/track", lambda: "t,x,y" + "".join(f",c{n}" for n in range(10**6)) + "\n0,0,0" * 999, "columns"),
    "samples": ("recordings", lambda: '{"name":"a","samples":[' + "[]," * 3_300_000 + "[]]}", "samples"),
    "fields": ("vocabularies", lambda: json.dumps(dict.fromkeys(range(700_000), 0)), "too many fields"),
    "nesting": ("vocabularies", lambda: "[" * 10**6, "too deeply"),
    "a take": (
        "vocabularies/1/takes",
        lambda: json.dumps({"gesture": "a", "samples": sorted(SAMPLES * 200)}),
        "at most",
    ),
    "a zip": ("imports", lambda: bytes(50_000_001), "limit of 50 MB"),
    "a zip bomb": ("imports", lambda: bomb("a/1.csv", bytes, 201_000_000), "unpacks to more"),
    "many files": ("imports", lambda: bomb("{}/1.csv", bytes, 0, 20_001), "20000 files"),
    "many gestures": ("imports", lambda: bomb("{}/1.csv", long_track, 3, 1001), "at most 1000 gestures"),
    "a manifest": ("imports", lambda: bomb("vocabulary.json", "[{},".__mul__, 3_000_000), "limit of 10 MB"),
    "its entries": (
        "imports",
        lambda: bomb("vocabulary.json", lambda n: '{"version":1,"gestures":[' + "{}," * n + "{}]}", 3_000_000),
        "Field required",
    ),
}


@pytest.mark.parametrize("kind", OVERSIZED)
def test_oversized_input_is_refused_under_a_memory_cap(capped, kind):
    path, content, words = OVERSIZED[kind]
    headers = {"Content-Type": "application/json"}
    answer = capped.http().post(f"{capped.origin}/api/{path}?name=large", data=content(), headers=headers, timeout=60)
    assert (answer.status_code in (413, 422), words in answer.text) == (True, True), answer.text


def test_a_frame_that_claims_to_be_huge_is_refused_and_the_camera_goes_on(capped):
    with capped.socket() as socket:
        camera = Camera(socket, "slides")
        assert "error" in socket.call("frame", {"t": 0, "jpeg": claiming(30_000, 30_000)})
        camera.draw("next", may_fire=False)
