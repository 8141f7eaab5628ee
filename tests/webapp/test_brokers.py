"""Saved brokers, and Home Assistant's discovery through them."""

import json
from dataclasses import replace

import pytest

from tests.support import services
from tests.support.harness import firing_of
from tests.support.services import eventually, subscribed
from webapp import context
from webapp.actions.broker import Broker
from webapp.actions.errors import ActionError
from webapp.background.announcer import Announcer
from webapp.live.queues import Queues
from webapp.storage.user_data import OWNER

LOGIN = {"username": "maker", "password": "sesame"}


@pytest.fixture
def database_url(either_database):
    return either_database


@pytest.fixture
def api(client):
    def call(verb, path, /, **body):
        answer = client.open(f"/api{path}", method=verb, json=body or None)
        assert answer.status_code < 300, answer.text
        return answer.json

    call("POST", "/vocabularies", name="shelf", copy_of="slides")
    return call


def bind(api, gesture, broker=None, **action):
    return api("POST", "/vocabularies/1/actions", gesture=gesture, action={"kind": "mqtt", **action}, broker=broker)[
        "id"
    ]


def hosts(api):
    return [binding["action"]["host"] for binding in api("GET", "/vocabularies/1/actions")]


def test_a_broker_is_saved_once_and_changed_for_all_or_for_one(api, client):
    first, _ = (bind(api, gesture, host="hub", **LOGIN) for gesture in ["next", "previous"])
    [broker] = api("GET", "/brokers")
    bind(api, "last", broker["id"], topic="end")
    assert (broker["name"], "sesame" in json.dumps(broker), len(api("GET", "/brokers"))) == ("maker@hub:1883", False, 1)
    api("PATCH", f"/brokers/{broker['id']}", fields={"host": "attic"})
    assert hosts(api) == ["attic"] * 3

    for host in ["cellar", "garden"]:
        undo = api("PATCH", f"/actions/{first}", action={"host": host})["undo"]
    assert (hosts(api), len(api("GET", "/brokers"))) == (["garden", "attic", "attic"], 2)
    api("PATCH", undo["path"], **undo["body"])
    undo = api("PATCH", f"/actions/{first}", broker=broker["id"])["undo"]
    assert hosts(api) == ["attic"] * 3
    api("PATCH", undo["path"], **undo["body"])
    assert hosts(api) == ["cellar", "attic", "attic"]
    assert "“previous” in “shelf” uses it" in client.delete(f"/api/brokers/{broker['id']}").json["error"]


def test_a_broker_whose_only_binding_is_deleted_can_be_deleted(api):
    api("PATCH", f"/actions/{bind(api, 'next', host='hub')}", deleted=True)
    api("DELETE", "/brokers/1")
    assert api("GET", "/brokers") == api("GET", "/deleted") == []


def test_a_copy_refers_to_the_same_broker_and_is_switched_off(api):
    bind(api, "next", host="hub", **LOGIN)
    key = api("POST", "/vocabularies", name="copy", copy_of="1")["id"]
    [copied] = api("GET", f"/vocabularies/{key}/actions")
    assert (copied["action"]["username"], copied["enabled"], len(api("GET", "/brokers"))) == ("maker", False, 1)


def test_a_removal_that_is_still_to_be_sent_is_shown_until_the_entity_is_wanted_again(api):
    broker, states = api("POST", "/brokers", port=services.free_port())["id"], []
    for chosen in [broker, None, broker]:
        api("PUT", "/vocabularies/1/home-assistant", broker=chosen)
        states.append(api("GET", "/brokers")[0]["unremoved"])
    assert states == [False, True, False]


def test_an_announcer_for_one_user_leaves_the_others_brokers_alone(api, app, monkeypatch):
    has, posted = context.services(app), []
    monkeypatch.setattr("webapp.background.announcer.Presence", lambda *_: None)
    monkeypatch.setattr(Queues, "post", lambda _, queue, *job: posted.append(queue))
    api("PUT", "/vocabularies/1/home-assistant", broker=api("POST", "/brokers", host="hub")["id"])
    for only in [OWNER + 1, OWNER]:
        Announcer(has.database, None, has.config, only).announce()
    assert posted == [(OWNER, "hub:1883")]


def test_a_certificate_that_cannot_be_read_is_named():
    with pytest.raises(ActionError, match="certificate to trust"):
        Broker(tls=True, authority="MIIB").publish("lamp", "", lambda: None)


def test_the_entity_follows_its_vocabulary_and_hears_its_gestures(api, app, tmp_path):
    has = context.services(app)

    def configs():
        return [payload for topic, payload in heard if topic.endswith("/config")]

    def after(verb, path, /, **body):
        """What the broker is next told."""
        count = len(configs())
        api(verb, path, **body)
        has.announcer.announce()
        eventually(lambda: len(configs()) > count)
        return json.loads(configs()[-1] or "null")

    with services.mosquitto(tmp_path, **LOGIN) as broker, subscribed(broker) as heard:
        saved = api("POST", "/brokers", port=broker.port, **LOGIN)["id"]
        entity = after("PUT", "/vocabularies/1/home-assistant", broker=saved)
        assert entity["event_types"] == ["next", "previous", "first", "last", "quit"]
        assert after("PATCH", "/gestures/1", name='on "ü"')["event_types"][0] == 'on "ü"'
        assert len(after("PATCH", "/gestures/2", deleted=True)["event_types"]) == 4
        assert after("PATCH", "/vocabularies/1", name="hall")["device"]["name"] == "hall"
        assert after("PATCH", "/vocabularies/1", deleted=True) is None
        assert after("PATCH", "/vocabularies/1", deleted=False)["unique_id"] == entity["unique_id"]
        with subscribed(broker) as later:
            eventually(lambda: configs()[-1] in dict(later).values())

        api("PUT", "/arming", on=True)
        has.dispatcher.tell(replace(firing_of('on "ü"', seen_at=0.9), seen_at=has.config.clock() + 60), "gesture")
        eventually(lambda: entity["state_topic"] in dict(heard))
        event = json.loads(dict(heard)[entity["state_topic"]])
        assert event == {"event_type": 'on "ü"', "score": 0.9, "side": "left", "camera": "browser"}
        assert after("PUT", "/vocabularies/1/home-assistant", broker=None) is None
        assert after("PUT", "/vocabularies/1/home-assistant", broker=saved)["unique_id"] == entity["unique_id"]
        assert len({topic for topic, _ in heard}) == 3  # with that of its availability
