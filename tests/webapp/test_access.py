import os

import pytest
import requests
import socketio
import websocket

from webapp.app import create_app
from webapp.config import Config
from webapp.context import services
from webapp.live.transport import MAX_MESSAGE_BYTES


def test_without_the_token_pages_and_the_api_answer_401(app):
    for path in ["/", "/?token=wrong", "/?token=ü", "/api/vocabularies"]:
        assert app.test_client().get(path).status_code == 401


def test_the_token_becomes_a_cookie_and_leaves_the_address(app):
    client = app.test_client()
    answer = client.get(f"/?vocabulary=swipes&token={services(app).owner.token}")
    assert answer.location == "http://localhost/?vocabulary=swipes"
    assert "HttpOnly" in answer.headers["Set-Cookie"]
    assert "default-src 'none'" in client.get("/").headers["Content-Security-Policy"]


def test_the_token_for_launching_a_browser_works_once(app):
    token = services(app).owner.single_use_token()
    assert [app.test_client().get(f"/?token={token}").status_code for _ in range(2)] == [302, 401]


def test_the_token_belongs_to_the_data_folder_and_only_its_owner_can_read_it(app, tmp_path):
    token = services(app).owner.token
    assert services(create_app(Config(tmp_path / "data"))).owner.token == token
    assert services(create_app(Config(tmp_path / "other"))).owner.token != token
    if os.name == "posix":
        assert (tmp_path / "data/handspot.sqlite").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("path", ["/", "/socket.io/?EIO=4&transport=websocket"])
@pytest.mark.parametrize(
    "header",
    [{"Host": "rebound.example"}, {"Host": "["}, {"Origin": "http://localhost:9999"}, {"Origin": "null"}],
)
def test_other_hosts_and_origins_are_refused(shared_server, path, header):
    assert requests.get(shared_server.origin + path, headers=header).status_code == 403


def test_the_socket_needs_the_cookie(shared_server):
    with pytest.raises(socketio.exceptions.ConnectionError), shared_server.socket(requests.Session()):
        pass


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
