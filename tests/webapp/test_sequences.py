"""Bindings that ask for several gestures in order."""

import pytest

from spotting import Sample


@pytest.fixture
def rig(rig, osc):
    """Its bindings send their own names: `next` and `first` have one alone, and the others end sequences."""
    rig = rig("slides")
    for names in ["next", "first", "quit", "next previous", "next previous last", "first first"]:
        *after, gesture = names.split()
        rig.bind(gesture, "osc", port=osc.port, arguments=f'"{names}"', after=after, within=2)
    return rig


def sent(rig, osc):
    rig.make("quit")
    return [arguments[0] for _, arguments in osc.until("quit")[:-1]]


@pytest.mark.parametrize(
    ("steps", "fired"),
    [
        (["next", "previous", "last"], ["next previous last"]),
        (["next", "previous", 3, "last"], ["next previous"]),
        (["next", 2, "previous"], ["next"]),
        (["next", "next", "previous"], ["next", "next previous"]),
        (["next", "first", "previous"], ["next", "first"]),
        (["first"] * 3, ["first first", "first"]),
        (["previous", "last"], []),
    ],
)
def test_the_longest_sequence_fires_in_place_of_its_gestures_own_bindings(rig, osc, steps, fired):
    rig.make(*steps)
    assert sent(rig, osc) == fired


def test_a_gesture_waits_only_while_its_sequence_is_possible_and_listeners_never_wait(rig):
    hear = rig.listen()

    def tried():
        return [binding["action"]["arguments"] for binding in rig.bindings() if binding["tried_at"]]

    rig.make("quit", "next", 1.8)
    assert (tried(), hear()[1]["gesture"], hear()[1]["gesture"]) == (['"quit"'], "quit", "next")
    rig.make(0.3)
    assert sorted(tried()) == ['"next"', '"quit"']


def test_a_sequence_is_one_persons(rig, osc):
    hands = [Sample(0, 0.1, 0.5, 0.1, 1, side="right"), Sample(0, 1.2, 0.5, 0.1, 2, side="right")]
    for first, second in [(1, 2), (2, 2)]:
        rig.make("first", hands=hands, hand=first)
        rig.make("first", 3, hands=hands, hand=second)
    assert sent(rig, osc) == ["first", "first", "first first"]


@pytest.mark.parametrize("cut", ["disarmed at first", "disarmed between", "stopped", "stalled"])
def test_nothing_that_waits_outlasts_disarming_a_stop_or_a_stall(rig, osc, cut):
    rig.api("PUT", "/arming", on=cut != "disarmed at first")
    rig.make("next")
    if cut == "stopped":
        rig.trigger.stop()
    elif cut == "stalled":
        rig.t += 10
    else:
        for on in (False, True):
            rig.api("PUT", "/arming", on=on)
    rig.make("previous", 3, "next", 3)
    assert sent(rig, osc) == ["next"]


def test_a_sequence_can_wake(rig, osc):
    rig.bind("last", "wake", after=["last"], seconds=600)
    rig.api("PUT", "/arming", on=False)
    rig.make("last", 4, "next", 3, "last", "last", "first", 3)
    assert sent(rig, osc) == ["first"]


def test_a_sequence_follows_a_rename_and_says_when_a_gesture_is_gone(rig, osc):
    ids = {gesture["name"]: gesture["id"] for gesture in rig.api("GET", "/vocabularies/1")["gestures"]}
    rig.api("PATCH", f"/gestures/{ids['next']}", name="onward")
    rig.reopen()
    rig.make("onward", "previous", "last")
    assert sent(rig, osc) == ["next previous last"]
    rig.api("PATCH", f"/gestures/{ids['next']}", deleted=True)
    assert sum("“onward”, which has been deleted" in binding["refusal"] for binding in rig.bindings()) == 2
    answer = rig.client.post(
        "/api/vocabularies/1/actions", json={"gesture": "quit", "action": {"kind": "wake", "after": ["nxt"]}}
    )
    assert answer.json["error"] == "there is no gesture named 'nxt'"


def test_a_wake_that_begins_a_sequence_wakes_at_once_and_never_after_disarming(rig, osc):
    rig.bind("next", "wake", seconds=600)
    rig.api("PUT", "/arming", on=False)
    rig.make("next", "previous", "last")
    assert sent(rig, osc) == ["next previous last"]
    rig.make("next")
    rig.api("PUT", "/arming", on=False)
    rig.make(3)
    assert rig.api("GET", "/arming")["woken_for"] == 0
