"""How often the ready-made set-ups of the mouse act by chance, and whether real open hands steer.

    uv run --group bench benchmarks/desktop.py FOLDER_OF_TRACKS [VIDEO_OF_AN_OPEN_HAND ...]

The folder's people who show no gesture are played to each set-up, through the app's own trigger.
"""

import sys
import time
from collections import Counter
from pathlib import Path

from benchmarks import corpus
from spotting import Track
from spotting.formats.tracks import read_samples
from spotting.track import by_frame
from webapp.actions.ready_made import READY_MADE
from webapp.live.trigger import Trigger
from webapp.live.wiring import wiring_of


class Recorder(list):
    """In place of the dispatcher, it keeps each firing with the time of its frame."""

    clock = time.monotonic
    now = 0.0

    def fire(self, firing):
        self.append((self.now, firing))

    def prepare(self, *_):
        pass

    tell = wants_hands = prepare


def firings_in(track, set_up):
    spotter = set_up.design().spotter()
    recorder = Recorder()
    trigger = Trigger(recorder, user_id=0)
    trigger.set_wiring(wiring_of("", [(name, set_up.action(name)) for name in set_up.bindings], spotter.legend))
    for frame in by_frame(track):
        recorder.now = frame[0].t
        trigger.feed(frame, True, spotter.update(frame))
    return recorder


def acts_in(track, set_up):
    """Each click, and each bout of scrolling, by its gesture."""
    acts = {}
    for n, (_, firing) in enumerate(firings_in(track, set_up)):
        if firing.step and firing.step.button == "pressed":
            acts[n] = "pinch"
        elif not _only_moves_pointer(set_up.action(firing.found.gesture), firing):
            acts[firing.found] = firing.found.gesture
    return list(acts.values())


def _only_moves_pointer(action, firing):
    return action.follows_hand and not (firing.step and firing.hold.does == "scroll")


def main(folder, *videos):
    talkers = [person for person in corpus.load(folder, ["idle", "chat-both"]) if person.only_talks]
    for task in sorted({person.task for person in talkers}):
        tracks = [stream.track for person in talkers if person.task == task for stream in person.streams]
        minutes = sum(track.duration for track in tracks) / 60
        for set_up in (READY_MADE["scroll"], READY_MADE["mouse"]):
            acts = Counter(act for track in tracks for act in acts_in(track, set_up))
            print(f"{task}, {set_up.title}: {10 * acts.total() / minutes:.2f} in ten minutes", dict(acts))
    for video in videos:
        track = Track.of(read_samples(Path(video)))
        steps = [(t, firing.step) for t, firing in firings_in(track, READY_MADE["mouse"]) if firing.step]
        presses = sum(step.button == "pressed" for _, step in steps)
        span = f"from {steps[0][0]:.1f} to {steps[-1][0]:.1f} s" if steps else "never"
        print(f"{video}: {track.duration:.1f} s; the pointer moves {span}; {presses} clicks")


if __name__ == "__main__":
    main(*sys.argv[1:])
