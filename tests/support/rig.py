"""A camera's real trigger and dispatcher, fed with tracks in place of pictures."""

import json
import time

from spotting import Detection, Sample
from spotting.track import by_frame
from webapp.accounts.owner import PROOF_HEADER
from webapp.context import services
from webapp.live.trigger import Trigger
from webapp.live.wiring import wiring_of
from webapp.storage.user_data import OWNER, UserData


class Rig:
    """The actions are armed, and the owner has proved who they are. Their first vocabulary is spotted."""

    def __init__(self, app, client, copy_of=None, ready_made=None):
        self.services, self.client, self.t = services(app), client, 0.0
        self.trigger = Trigger(self.services.dispatcher, OWNER)
        client.environ_base[f"HTTP_{PROOF_HEADER.upper().replace('-', '_')}"] = self.services.owner.token
        if ready_made:
            self.api("POST", "/ready-made", name=ready_made)
        else:
            self.api("POST", "/vocabularies", name="mine", copy_of=copy_of)
        self.api("PUT", "/arming", on=True)
        self.reopen()

    def api(self, verb, path, /, **body):
        answer = self.client.open(f"/api{path}", method=verb, json=body or None)
        assert answer.status_code < 300, answer.text
        return answer.json

    def bind(self, gesture, kind, **fields):
        made = self.api("POST", "/vocabularies/1/actions", gesture=gesture, action={"kind": kind, **fields})
        self.reopen()
        return made["id"]

    def bindings(self):
        return self.api("GET", "/vocabularies/1/actions")

    def reopen(self):
        """As a page does after every change."""
        with UserData.reading(self.services.database, OWNER) as data:
            self.spotter = data.design("1").spotter()
            self.trigger.set_wiring(wiring_of("1", data.actions("1"), self.spotter.legend))
        settle(self.services.dispatcher)

    def listen(self, options=""):
        """Gives a function that returns the event stream's next event, as its kind and fields."""
        token = self.api("POST", "/tokens", name="a program")["token"]
        chunks = self.client.get(f"/events?token={token}{options}").iter_encoded()
        events = (event.split("\n") for chunk in chunks for event in chunk.decode().split("\n\n") if event)

        def next_event():
            deadline = time.monotonic() + 30
            while (lines := next(events))[0].startswith(":"):
                assert time.monotonic() < deadline, "no event came"
            return lines[0].removeprefix("event: "), json.loads(lines[1].removeprefix("data: "))

        return next_event

    def play(self, track):
        """It goes on from the last. All that a frame fires is sent before the next. Gives the gestures that fire."""
        start, fired = self.t + 1 / 30 - track.t[0], []
        for frame in by_frame(track):
            frame = [sample._replace(t=sample.t + start) for sample in frame]
            self.t = frame[0].t
            fired += self.trigger.feed(frame, True, self.spotter.update(frame))
            settle(self.services.dispatcher)
        return [found.gesture for found in fired]

    def make(self, *steps, hands=(), hand=0, settles=True):
        """Each step is the name of a gesture that is spotted half a second later, or some seconds that pass."""
        for step in steps:
            for _ in range(5 if isinstance(step, str) else round(10 * step)):
                self.t += 0.1
                self.trigger.feed([one._replace(t=self.t) for one in hands] or [Sample(self.t)], True, [])
            if isinstance(step, str):
                found = Detection(step, self.t - 0.3, self.t, self.t, score=1, hand=hand)
                self.trigger.feed([one._replace(t=self.t) for one in hands] or [Sample(self.t)], True, [found])
            if settles:
                settle(self.services.dispatcher)


def settle(dispatcher):
    """Wait until it has sent everything."""
    while dispatcher._queues._queues:
        time.sleep(0.0003)
