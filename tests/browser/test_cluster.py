"""PostgreSQL, Redis and two gunicorn workers."""

import queue

import psutil
import pytest
import requests
from playwright.sync_api import expect
from redis import Redis

from tests.support import services
from tests.support.glove import Camera
from tests.support.harness import FAKE_CAMERA, Server, add_users
from tests.support.motion import GRAFFITI, HEART, ZIGZAG, Script, take
from tests.support.services import eventually
from tests.support.user import draw, logged, press, status
from webapp.wire import rows_of


@pytest.fixture(scope="module")
def redis():
    with services.redis() as redis:
        yield redis


@pytest.fixture(scope="module")
def cluster(postgres, redis, tmp_path_factory):
    add_users(data := tmp_path_factory.mktemp("cluster"), "student", url=(url := postgres.new_database()))
    with Server(data, "--accounts", "--workers", 2, "--database", url, "--redis", redis.url) as server:
        yield server
    assert list(data.iterdir()) == []


def health(server):
    return requests.get(f"{server.origin}/health").json()


def workers(server):
    eventually(lambda: health(server)["workers"] == 2)
    return psutil.Process(server.process.pid).children()


def subscribers(redis):
    with Redis.from_url(redis.url) as client:
        return client.pubsub_numsub("handspot")[0][1]


def worker_of(server, socket):
    port = socket.eio.ws.sock.getsockname()[1]
    [worker] = [w for w in workers(server) if any(c.raddr and c.raddr.port == port for c in w.net_connections())]
    return worker


def test_an_edit_through_one_worker_reaches_a_camera_on_the_other_even_while_redis_restarts(cluster, redis):
    http, heard = cluster.sign_in("student"), queue.Queue()
    key = str(cluster.api(http)("POST", "/vocabularies", name="shared")["id"])
    with cluster.socket(http) as socket:
        socket.on("*", lambda *news: heard.put(news))
        camera, mine = Camera(socket, key), worker_of(cluster, socket)

        def elsewhere(verb, path, event, **body):
            """Through the other worker, since the camera's own is stopped meanwhile. Returns what the camera hears."""
            mine.suspend()
            eventually(lambda: mine.status() == psutil.STATUS_STOPPED)
            try:
                http.close()
                cluster.api(http)(verb, path, **body)
            finally:
                mine.resume()
            while (news := heard.get(timeout=30))[0] != event:
                pass
            return news[1]

        def teach(name, stroke):
            elsewhere("POST", f"/vocabularies/{key}/takes", "changed", gesture=name, samples=rows_of(take(stroke)))
            camera.open()
            assert camera.send(Script().draw(stroke, after=1).away().track) == [name]

        eventually(lambda: subscribers(redis))
        assert elsewhere("PUT", "/arming", "arming", on=True)["armed"]  # only Redis carries this
        teach("heart", HEART)
        eventually(lambda: health(cluster)["frames"] > 0)

        listening = subscribers(redis)
        redis.stop()
        assert health(cluster)["status"] == "no redis"
        while not heard.empty():
            heard.get()
        teach("zigzag", ZIGZAG)
        cluster.api(http)("PUT", "/arming", on=False)
        cluster.sign_in("student")
        redis.start()
        eventually(lambda: subscribers(redis) >= listening, 70)
        while not heard.empty():
            heard.get()
        assert elsewhere("PUT", "/arming", "arming", on=True)["armed"]
    eventually(lambda: health(cluster)["status"] == "ok")
    assert [gesture["name"] for gesture in cluster.api(http)("GET", f"/vocabularies/{key}")["gestures"]] == [
        "heart",
        "zigzag",
    ]


def test_a_killed_workers_page_reconnects_and_goes_on(cluster, visit):
    page = visit(cluster, "/?vocabulary=digits", arguments=FAKE_CAMERA)
    page.context.add_cookies(
        [{"name": c.name, "value": c.value, "url": cluster.url} for c in cluster.sign_in("student").cookies]
    )
    page.reload()
    press(page, "Start camera")
    expect(status(page)).to_contain_text("No hand in view")
    for worker in workers(cluster):  # whichever is the page's
        worker.kill()
    expect(status(page)).to_contain_text("The server is gone")
    expect(status(page)).to_contain_text("No hand in view")
    press(page, "Stop")
    draw(page, GRAFFITI["3"])
    assert logged(page, 1) == ["3"]


def test_the_app_says_when_postgresql_is_away_and_recovers(cluster, postgres):
    http = cluster.sign_in("student")
    postgres.stop()
    try:
        assert http.get(f"{cluster.origin}/api/vocabularies").status_code == 503
        assert health(cluster)["status"] == "no database"
    finally:
        postgres.start()
    assert http.get(f"{cluster.origin}/api/vocabularies").ok
