import mimetypes
import re
from socket import create_connection

import pytest
import requests
import socketio
import websocket

from tests.support.harness import Server, handspot
from tests.support.services import certificate, eventually
from webapp.accounts.owner import PROOF_HEADER
from webapp.app import create_app
from webapp.config import Config
from webapp.context import services
from webapp.live.transport import MAX_MESSAGE_BYTES
from webapp.pages import static_files
from webapp.resources import STATIC


def test_without_the_token_pages_and_the_api_answer_401(app, client):
    for path in ["/", "/?token=wrong", "/?token=ü", "/api/vocabularies"]:
        assert app.test_client().get(path).status_code == 401
        assert client.get(path, follow_redirects=True).status_code == 200


def test_the_token_becomes_a_cookie_and_leaves_the_address(app):
    client = app.test_client()
    answer = client.get(f"/?vocabulary=swipes&token={services(app).owner.token}")
    assert re.fullmatch(r"http://localhost/\?vocabulary=swipes#proof=[0-9a-f]{64}", answer.location)
    assert "HttpOnly" in answer.headers["Set-Cookie"]
    assert "default-src 'none'" in client.get("/").headers["Content-Security-Policy"]


def test_the_token_for_launching_a_browser_works_once(app):
    token = services(app).owner.single_use_token()
    assert [app.test_client().get(f"/?token={token}").status_code for _ in range(2)] == [302, 401]


def test_each_start_has_a_new_token_and_a_cookie_lasts_until_everyone_is_signed_out(server):
    old_url, http = server.url, server.http()
    server.stop()
    server.start()
    assert [requests.get(old_url).status_code, http.get(old_url).status_code] == [401, 200]
    with server.socket(http) as socket:
        assert handspot("sign-out", "--data", server.data).returncode == 0
        eventually(lambda: not socket.connected)
    assert [http.get(server.origin).status_code, requests.get(server.url).status_code] == [401, 401]


def test_keys_need_more_than_the_cookie(app, client):
    owner = services(app).owner
    proof = app.test_client().get(f"/?token={owner.token}").location.partition("#proof=")[2]
    assert "proof=" not in client.get("/?token=guess").location
    path = f"/api/vocabularies/{client.post('/api/vocabularies', json={'name': 'a', 'copy_of': 'slides'}).json['id']}"
    keys = {"gesture": "next", "action": {"kind": "keys", "keys": "a"}}
    assert client.post(f"{path}/actions", json=keys, headers={PROOF_HEADER: owner.token}).status_code == 201
    assert client.patch("/api/actions/1", json={"enabled": False}).status_code == 200
    assert client.put("/api/keys", json={"on": False}).status_code == 200
    for method, url, body in [
        ("POST", "/api/actions/1/try", None),  # while keys are off, so that none is pressed
        ("POST", f"{path}/actions", keys),
        ("PATCH", "/api/actions/1", {"action": {"keys": "b"}}),
        ("PATCH", "/api/actions/1", {"enabled": True}),
        ("PUT", "/api/keys", {"on": True}),
    ]:
        guessed, proven = (client.open(url, method=method, json=body, headers={PROOF_HEADER: p}) for p in ("a", proof))
        assert (guessed.status_code, proven.status_code < 300) == (403, True), url
    assert "whole address" in client.get("/api/keys").json["obstacle"]


@pytest.mark.parametrize(("suffix", "kind"), [(".mjs", "text/javascript"), (".css", "text/css")])
def test_files_get_their_type_whatever_windows_registry_says(tmp_path, suffix, kind):
    mimetypes.add_type("text/plain", suffix)
    file = next(STATIC.rglob(f"*{suffix}")).relative_to(STATIC).as_posix()
    with create_app(Config(tmp_path)).test_client().get(f"/static/any/{file}") as answer:
        assert answer.mimetype == kind


def test_browsers_keep_the_pages_files_until_one_of_them_changes(client, tmp_path, monkeypatch):
    def address():
        return re.search(r'src="(/static/.*?/main.js)"', client.get("/").text)[1]

    monkeypatch.setattr(static_files, "STATIC", tmp_path / "static")
    static_files.STATIC.mkdir()
    (static_files.STATIC / "main.js").write_text("import './other.js'")
    (static_files.STATIC / "other.js").write_text("old")
    before = address()
    with client.get(before) as answer:
        assert (answer.text, answer.cache_control.max_age) == ("import './other.js'", static_files.KEPT_S)
        assert "Set-Cookie" not in answer.headers
    assert address() == before
    (static_files.STATIC / "other.js").write_text("newer")
    assert address() != before


def test_a_client_that_stalls_in_its_handshake_holds_up_nobody(tmp_path):
    cert, key = certificate(tmp_path)
    options = ["--certificate", cert, "--key", key]
    with Server(tmp_path / "data", *options) as server, create_connection(("127.0.0.1", server.port)):
        assert requests.get(f"{server.origin}/health", verify=cert, timeout=10).ok


@pytest.mark.parametrize("path", ["/", "/socket.io/?EIO=4&transport=websocket"])
@pytest.mark.parametrize(
    "header",
    [{"Host": "rebound.example"}, {"Host": "["}, {"Origin": "http://localhost:9999"}, {"Origin": "null"}],
)
def test_other_hosts_and_origins_are_refused(shared_server, path, header):
    assert requests.get(shared_server.origin + path, headers=header).status_code == 403
    assert requests.get(shared_server.origin + path).status_code != 403


def test_the_socket_needs_the_cookie(shared_server):
    with pytest.raises(socketio.exceptions.ConnectionError), shared_server.socket(requests.Session()):
        pass
    with shared_server.socket() as socket:
        assert socket.connected


def test_the_socket_refuses_compression_and_a_large_message_before_it_is_complete(shared_server):
    raw = websocket.create_connection(
        f"ws://127.0.0.1:{shared_server.port}/socket.io/?EIO=4&transport=websocket",
        header=["Sec-WebSocket-Extensions: permessage-deflate"],
        timeout=10,
    )
    assert "sec-websocket-extensions" not in raw.getheaders()
    raw.recv()
    raw.send_frame(websocket.ABNF.create_frame(bytes(MAX_MESSAGE_BYTES + 1), websocket.ABNF.OPCODE_BINARY, fin=0))
    assert raw.recv_frame().data[:2] == (1009).to_bytes(2)  # closed: message too big
    raw.shutdown()
