"""What `shape` costs as the vocabulary grows, beside the tracker; and whether the cost drifts over ten hours.

uv run benchmarks/scale.py [HOURS]
"""

import itertools
import math
import sys
import time

import numpy as np
import psutil

from benchmarks import synthetic_hands
from spotting import Tracking, make_spotter
from spotting.vocabulary import Vocabulary
from spotting.vocabulary.starters import starter
from tests.support.motion import Script, alphabet
from tests.support.sprite import Photograph, film

HOURS = int(sys.argv[1]) if sys.argv[1:] else 10


def cpu_us(work, items):
    began = time.process_time()
    count = sum(1 for _ in map(work, items))
    return 1e6 * (time.process_time() - began) / count


def teachers(count):
    """Return people who have so many gestures between them. One person can't make up many more than 100 that differ."""
    performers = [synthetic_hands.Performer(np.random.default_rng(seed)) for seed in range(math.ceil(count / 100))]
    return [synthetic_hands.teacher(min(count, 100), performer=performer) for performer in performers]


def vocabulary_of(people):
    gestures = {}
    for number, person in enumerate(people):
        gestures |= {f"{number}-{name}": takes for name, takes in person.vocabulary.gestures.items()}
    return Vocabulary(gestures)


def main():
    script = Script(jitter=0.002)
    for stroke in alphabet(10).gestures:  # a hand that hardly rests, which is the worst case
        script.draw(stroke, centre=(0.9, 0.35), before=0.2, after=0.2)
    track = script.track
    tracker = Tracking().make()
    frames = list(zip(film(track.between(0, 10), Photograph()), track.t, strict=False))
    tracking = cpu_us(lambda frame: tracker.update(*frame), frames)
    del frames
    print(f"the tracker: {tracking:.0f} µs a frame")
    for vocabulary in (alphabet(1), starter("basics")):  # loads the kernels
        list(map(make_spotter(vocabulary).update, synthetic_hands.teacher(10).streams[0].track))
    for count in (10, 100, 1000):
        cost = cpu_us(make_spotter(alphabet(count, takes=3)).update, track)
        print(f"{count} gestures of 3 takes: {cost:.0f} µs a frame, {cost / tracking:.3f} of the tracker")
    for count in (10, 100, 1000):
        people = teachers(count)
        cost = cpu_us(make_spotter(vocabulary_of(people)).update, people[0].streams[0].track)
        print(f"{count} gestures of all kinds, with landmarks: {cost:.0f} µs a frame, {cost / tracking:.3f}")

    spotter = make_spotter(starter("slides"))
    samples = (sample._replace(t=n / 30) for n, sample in enumerate(itertools.cycle(track)))
    hours = [
        (cpu_us(spotter.update, itertools.islice(samples, 30 * 3600)), psutil.Process().memory_info().rss / 1e6)
        for _ in range(HOURS)
    ]
    for title, values in zip(["µs a frame", "MB"], np.array(hours).reshape(-1, 2).T, strict=True):
        print(f"hour by hour, {title}:", *values.round().astype(int))


if __name__ == "__main__":
    main()
