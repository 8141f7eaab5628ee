"""How the cost of preparing a vocabulary grows with ten times the gestures. Each time is the best of three."""

import functools
import gc
import time
import timeit

from benchmarks import synthetic_hands
from spotting import make_spotter
from spotting.memo import forget_all
from tests.support.motion import alphabet

JOBS = {f"building {method}": functools.partial(make_spotter, method=method) for method in ["shape", "cdpps", "hmm"]}


def start_afresh():
    forget_all()
    gc.enable()


def show(title, job, vocabularies):
    seconds = [
        min(timeit.repeat(functools.partial(job, vocabulary), start_afresh, time.process_time, repeat=3, number=1))
        for vocabulary in vocabularies
    ]
    sizes = " and ".join(str(len(vocabulary.gestures)) for vocabulary in vocabularies)
    print(f"{title}, {sizes} gestures: {seconds[0]:.2f} and {seconds[1]:.2f} s, {seconds[1] / seconds[0]:.1f} times")


def main():
    for counts in [(10, 100), (100, 1000)]:
        vocabularies = [alphabet(count, takes=3) for count in counts]
        for title, job in JOBS.items():
            show(title, job, vocabularies)
    show("building shape, all kinds", make_spotter, [synthetic_hands.teacher(count).vocabulary for count in (20, 200)])


if __name__ == "__main__":
    main()
