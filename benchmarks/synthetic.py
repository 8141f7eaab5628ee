"""Synthetic people with random alphabets, who widen the fit beyond what any recordings hold.

They draw letter-like strokes, some of which lie inside others. They teach at one size and speed and
perform at another, with the even pace of a mouse or the easing of a hand, and move idly in between.
"""

import numpy as np

from benchmarks.corpus import Person
from spotting.formats.labels import Label, Recording
from spotting.synthetic.strokes import curve, drawn
from spotting.track import Track

GRID = [(x, y) for x in (0, 35, 70) for y in (0, 50, 100)]


def random_stroke(rng):
    corners = rng.choice([0.0, 0.5, 1.0])
    knots = [GRID[rng.integers(9)]]
    for _ in range(rng.choice([2, 2, 2, 3, 3, 4, 4, 5, 6])):
        knots.append(rng.choice([point for point in GRID if all(point != tuple(k) for k in knots[-2:])]))
    return [f"{x},{y}" + "!" * int(rng.random() < corners) for x, y in knots]


def random_alphabet(rng, size):
    """Curves that any person could tell apart."""
    alphabet = []
    if rng.random() < 0.45:
        lines = [np.linspace(-0.5, 0.5, 30)[:, None] * way for way in [(1, 0), (-1, 0), (0, 1), (0, -1)]]
        alphabet += [lines[n] for n in rng.permutation(4)[: min(rng.integers(1, 5), size)]]
    while len(alphabet) < size:
        words = random_stroke(rng)
        for part in [words, words[: max(len(words) * 2 // 3, 3)]][: 1 + (rng.random() < 0.25)]:
            points = curve(" ".join(part))
            if np.ptp(points, axis=0).min() > 0.3 and all(unlike(points, other) for other in alphabet):
                alphabet.append(points)
    return alphabet


def unlike(a, b):
    a, b = (drawn(points, speed=1, ease=0, fps=200).xy for points in (a, b))
    a, b = (p[np.linspace(0, len(p) - 1, 32).astype(int)] - p.mean(axis=0) for p in (a, b))
    return np.linalg.norm(a / a.std() - b / b.std(), axis=1).mean() > 0.75


def wobble(rng, count, waves):
    """Smooth noise of about unit size along a path of `count` points."""
    phases = np.linspace(0, np.pi, count)[:, None, None] * rng.uniform(0.5, waves, (4, 2))
    return np.sin(phases + rng.uniform(0, 7, (4, 2))).sum(axis=1) / 1.4


class Performer:
    def __init__(self, rng):
        self.rng = rng
        self.height = rng.uniform(0.2, 0.6)
        self.speed = self.height * np.exp(rng.uniform(np.log(0.35), np.log(4)))
        self.ease = rng.choice([0, 0.5, 1, 1, 2])
        self.sloppiness = rng.choice([0.1, 0.6, 1, 1.4, 1.9])
        self.jitter = rng.choice([0, 0.001, 0.002, 0.004])
        self.fps = rng.choice([12, 15, 20, 30, 30, 60])
        self.leaves = rng.choice([0.1, 0.3, 0.95])  # how often the hand is out of view between gestures

    def draw(self, points, scale=1.0, haste=1.0):
        rng = self.rng
        points = drawn(points, speed=1, ease=0, fps=60).xy
        points = points @ (np.eye(2) + rng.normal(0, 0.09 * self.sloppiness, (2, 2)))
        points += 0.025 * self.sloppiness * wobble(rng, len(points), 5)
        scale *= np.exp(rng.normal(0, 0.15))
        speed = self.speed * haste * np.exp(rng.normal(0, 0.25))
        return drawn(points * self.height * scale + rng.normal(0.55, 0.1, 2), speed, self.ease, self.fps).xy

    def hesitating(self, xy):
        """With a stop at each of the places where the hand slows down."""
        speed = np.linalg.norm(np.diff(xy, axis=0), axis=1)
        slow = (speed[1:-1] < speed[:-2]) & (speed[1:-1] <= speed[2:]) & (speed[1:-1] < 0.6 * np.median(speed))
        repeats = np.ones(len(xy), int)
        repeats[1:-2][slow] += (self.rng.uniform(0.05, 0.45, slow.sum()) * self.fps).astype(int)
        return xy.repeat(repeats, axis=0)

    def move(self, a, b, haste):
        bow = np.sin(np.linspace(0, np.pi, 20))[:, None] * self.rng.normal(0, 0.1 * np.hypot(*(b - a)), 2)
        return drawn(np.linspace(a, b + 1e-4, 20) + bow, self.speed * haste, self.ease, self.fps).xy

    def still(self, at, seconds):
        return np.tile(at, (int(seconds * self.fps) + 1, 1))

    def idle(self, at):
        rng = self.rng
        seconds = rng.uniform(1, 4)
        count = int(seconds * self.fps)
        if rng.random() < 0.1:  # a hand that never quite keeps still
            waves = np.arange(5 * count)[:, None, None] / self.fps * rng.uniform(1, 10, (6, 2))
            path = np.sin(waves + rng.uniform(0, 7, (6, 2))).sum(axis=1) * self.height * rng.uniform(0.02, 0.06)
            return at + path - path[0]
        if rng.random() < 0.25:  # a tracker that flips between two places
            return at + (rng.random(count) < 0.1).cumsum()[:, None] % 2 * rng.normal(0, 0.15, 2)
        path = wobble(rng, count, seconds * rng.uniform(1, 5)) * rng.uniform(0.005, 0.07, 2)
        return at + path - path[0]

    def track(self, xy):
        slips = 1 + 5 * (self.rng.random((len(xy), 1)) < 0.03)  # the tracker's occasional bad frame
        return Track.through(np.arange(len(xy)) / self.fps, xy + slips * self.rng.normal(0, self.jitter, xy.shape))


def person(seed, gestures=16):
    rng = np.random.default_rng(seed)
    performer = Performer(rng)
    alphabet = random_alphabet(rng, rng.choice([1, 3, 6, 10, 16]))
    takes = {str(n): [performer.track(performer.draw(p)) for _ in range(3)] for n, p in enumerate(alphabet)}
    scale = np.exp(rng.normal(0, 0.2))
    haste = np.exp(rng.normal(0.25, 0.35))
    haste *= max(rng.uniform(0, 1) * performer.height / performer.speed, 1)  # a careful teacher performs faster
    if seed % 10 == 1:  # and someone who copies a starter vocabulary may be slow
        haste = rng.uniform(0.3, 0.6) * min(1, max(2 * performer.height / performer.speed, 0.7))
    pieces = [np.full((1, 2), 0.5)]
    labels = []
    for _ in range(gestures):
        gesture = rng.integers(len(alphabet))
        stroke = performer.draw(alphabet[gesture], scale, haste)
        if seed % 4 == 0 and len(stroke) > 4:
            stroke = performer.hesitating(stroke)
        for _ in range(
            1 + (rng.random() < 0.12 and performer.leaves < 0.5) * 2
        ):  # sometimes again and again, without a stop
            if not labels or labels[-1].end * performer.fps < sum(map(len, pieces)) - 1.5:
                if rng.random() < 0.4:
                    pieces.append(performer.idle(pieces[-1][-1]))
                if rng.random() < performer.leaves:  # and turns up where it is needed
                    pieces.append(performer.still([np.nan, np.nan], 0.6))
                else:
                    pieces.append(performer.move(pieces[-1][-1], stroke[0], haste * rng.uniform(0.5, 1.5)))
                pieces.append(performer.still(stroke[0], rng.choice([0, 0.1, 0.3, 0.8])))
            else:
                pieces.append(performer.move(pieces[-1][-1], stroke[0], haste))
            start = sum(map(len, pieces)) / performer.fps
            pieces.append(stroke)
            labels.append(Label(str(gesture), start, start + (len(stroke) - 1) / performer.fps))
        pieces.append(performer.still(stroke[-1], rng.choice([0.1, 0.2, 0.5, 1])))
    return Person("synthetic", str(seed), takes, [Recording("stream", performer.track(np.vstack(pieces)), labels)])
