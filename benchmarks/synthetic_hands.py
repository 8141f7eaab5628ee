"""Synthetic people with random poses and motions, who widen the fit beyond what any recordings hold."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from benchmarks.corpus import Person
from spotting.formats.labels import IGNORE, Label, Recording
from spotting.synthetic.acting import Cue, acted, with_hands
from spotting.synthetic.hand import FOLDED, THUMB_IN, THUMB_OUT, landmarks_of
from spotting.track import USUAL_PALM
from spotting.vocabulary.starters import WAYS, starter

FINGERS = np.array([(5, 5, 0), FOLDED, (35, 40, 0)], float)
THUMBS = np.array([THUMB_OUT, THUMB_IN, (20, 15, -15)], float)
KINDS = 3 * ["pose"] + 3 * ["fingers"] + 3 * ["flick"] + 2 * ["sweep"] + ["wave"]
OUT_OF_VIEW = 1.2  # the wrist's height in the picture
SPLAYS = np.array([-8, 0, 7, 14])


def random_posture(rng):
    """Angles, as `landmarks_of` takes them."""
    states = rng.choice(3, 4, p=[0.45, 0.45, 0.1]) if rng.random() < 0.55 else np.repeat(rng.integers(3), 4)
    fingers = FINGERS[states]
    fingers[:, 2] = SPLAYS * rng.uniform(0, 1.3) * (states == 0)
    turn = [(0, 10, 0), (0, 10, -60), (75, 45, 0), (0, 65, 0), (-105, 25, 0)][
        rng.choice(5, p=[0.5, 0.15, 0.15, 0.15, 0.05])
    ]
    return np.vstack([THUMBS[rng.integers(3)], fingers, turn + rng.normal(0, 10, 3)])


def relaxed(rng):
    fingers = rng.uniform(10, 55) + rng.normal(0, 9, (4, 3))
    fingers[:, 2] = SPLAYS * rng.uniform(0, 0.6)
    return np.vstack([THUMBS[2] + rng.normal(0, 12, 3), fingers, rng.normal((20, 65, 0), (45, 35, 45))])


def flicked(rng, start):
    """The hand turned about one axis, and the arm gone a little the way that the fingertip goes."""
    end = start.copy()
    end[5, rng.integers(3)] += rng.choice([-1, 1]) * rng.uniform(50, 100)
    if rng.random() < 0.4:
        end[1:5] = FINGERS[rng.integers(3)]
    way = np.diff(landmarks_of(np.array([start, end]))[:, 8, :2], axis=0)[0]
    return end, way / (np.linalg.norm(way) + 0.3) * rng.uniform(0, 1.3)


def random_flick(rng, way):
    """Any turn of the hand that takes the index fingertip that way, and mostly outward."""
    while True:
        start = random_posture(rng) if rng.random() < 0.5 else relaxed(rng)
        start[5] = rng.normal((rng.choice([0, 0, 90]), 55, 0), (20, 35, 25))
        end, arm = flicked(rng, start)
        end[1:5, :2] *= rng.uniform(0, 0.6)
        end[5] += rng.normal(0, (15, 15, 40))
        before, after = landmarks_of(np.array([start, end]))[:, 8, :2]
        outward = np.linalg.norm(after) > np.linalg.norm(before) - 0.2
        if (after - before) @ way > max(0.9 * np.linalg.norm(after - before), 1.1) and outward:
            return [(0, start, np.zeros(2)), (rng.uniform(0.2, 0.5), end, arm * rng.choice([0.5, 1, 2]))], False


def random_gesture(rng, kinds):
    """Its cues, each as seconds, angles and the arm's place; and whether the fingers don't matter to it."""
    start = random_posture(rng)
    here = np.zeros(2)
    kind = rng.choice(kinds)
    if kind == "pose":
        return [(0, start, here), (1.3, start, here)], False
    end, arm = flicked(rng, start)
    if kind == "fingers":
        end = np.vstack([random_posture(rng)[:5], start[5] + rng.normal(0, 8, 3)])
        arm = rng.normal(0, 0.2, 2)
    if kind == "sweep" or (kind == "wave" and rng.random() < 0.5):
        angle = rng.integers(4) * np.pi / 2
        end = (2 * start + end) / 3
        arm = np.array([np.cos(angle), np.sin(angle)]) * rng.uniform(*(0.6, 2) if kind == "wave" else (2, 4))
    seconds = rng.uniform(0.3, 0.6) * {"wave": 0.7, "sweep": rng.choice([1, 1, 2, 4])}.get(kind, 1)
    legs = rng.integers(4, 7) if kind == "wave" else 1 + (rng.random() < 0.2)
    cues = [(seconds, end, arm) if leg % 2 else (seconds, start, here) for leg in range(1, legs + 1)]
    if kind == "sweep" and rng.random() < 0.4:
        cues += [(seconds, end, arm / 2 + rng.normal(0, 2, 2)) for _ in range(rng.integers(1, 3))]
    return [(0, start, here), *cues], kind in ("flick", "sweep") and rng.random() < 0.3


def outline(cues):
    """Enough to tell whether two gestures differ plainly."""
    hands = landmarks_of(np.array([cues[0][1], cues[1][1], cues[-1][1]]))[:, 4::4]
    hands[..., :2] += np.array([cues[0][2], cues[1][2], cues[-1][2]])[:, None]
    return hands


def random_alphabet(rng, size, kinds):
    alphabet = []
    while len(alphabet) < size:
        cues, loose = random_gesture(rng, kinds)
        reverse = [(0, cues[1][1], np.zeros(2)), (cues[1][0], cues[0][1], -cues[1][2])]
        for some in [cues, reverse][: 1 + (len(cues) == 2 and rng.random() < 0.4)]:
            moves = np.linalg.norm(outline(some)[1] - outline(some)[0], axis=1).max()
            distinct = all(np.linalg.norm(outline(some) - outline(other), axis=2).max() > 1 for other, _ in alphabet)
            if distinct and not 0 < moves < 0.7:
                alphabet.append((some, loose))
    return alphabet


class Performer:
    def __init__(self, rng):
        self.rng = rng
        self.sloppiness = rng.choice([0.5, 1, 1, 1.5, 2])
        self.jitter = rng.choice([0.004, 0.01, 0.02, 0.04])  # palm lengths
        self.calm = rng.random() < 0.4
        self.slips = rng.choice([0, 0.4, 0.8])
        self.depth = rng.uniform(0.7, 1.5)
        self.fps = rng.choice([15, 25, 30])
        self.left = rng.random() < 0.5

    def perform(self, gesture, at, haste=1.0):
        (cues, loose) = gesture
        rng = self.rng
        sloppy = self.sloppiness
        style = rng.normal(0, 4 * sloppy, (6, 3)) * [1, 1, 0.4]
        size = np.exp(rng.normal(0, 0.14 * sloppy))
        style[5] = rng.normal(0, 8 * sloppy, 3)
        if loose:
            style[:5] += random_posture(rng)[:5] - cues[0][1][:5]
        first = cues[0][1]
        haste = haste * np.exp(rng.normal(0, 0.25))
        swing = np.array([min(size, 1.1)] * 5 + [size])[:, None]
        slant = np.eye(2) * size + rng.normal(0, 0.1 * sloppy, (2, 2))
        return [
            Cue(
                seconds / haste,
                first + swing * (angles - first) + style + rng.normal(0, 2 * sloppy, (6, 3)),
                *at + arm @ slant + rng.normal(0, 0.06 * sloppy, 2),
            )
            for seconds, angles, arm in cues
        ]

    def rest(self, cue, seconds):
        return Cue(
            seconds, cue.posture + self.rng.normal(0, 1.5, (6, 3)), *np.add(cue[2:], self.rng.normal(0, 0.04, 2))
        )

    def wind_up(self, start, end):
        """The hand waits part of the way along, and draws back just before it sets off."""
        share = self.rng.uniform(0.2, 0.6)
        waiting = Cue(0.9, *(a + share * (b - a) for a, b in zip(start[1:], end[1:], strict=True)))
        back = start._replace(seconds=end.seconds * self.rng.uniform(0.8, 1.5))
        return [waiting, self.rest(waiting, 0.4), back, self.rest(start, self.rng.uniform(0.02, 0.2))]

    def settle(self, cues):
        """A quick hand follows through, or bounces back."""
        (_, before, *was) = cues[-2]
        (_, after, *at) = cues[-1]
        share = self.rng.normal(0, 0.2)
        angles = after + share * (after - before) + self.rng.normal(0, 5, (6, 3))
        return Cue(self.rng.uniform(0.1, 0.25), angles, *at + share * np.subtract(at, was))

    def idle(self):
        rng = self.rng
        cues = []
        posture = relaxed(rng)
        at = rng.normal(0, 0.7, 2)
        for _ in range(rng.integers(0, 6)):
            posture = posture + rng.uniform(0.1, 1) * (relaxed(rng) - posture)
            at = 0.6 * at + rng.normal(0, 0.6, 2)
            cues.append(Cue(rng.uniform(0.3, 1.1), posture, *at))
            cues += [self.rest(cues[-1], rng.uniform(0.2, 1.5))] * (rng.random() < 0.4)
        if self.calm:  # even a slow move stands out after a long rest
            cues = [*cues[:1], Cue(1, posture, *at), Cue(rng.uniform(3, 9), posture, *at)]
        return cues

    def dawdle(self, gesture):
        """A quick gesture of one move isn't meant when it is made slowly. So does a hand get ready for another."""
        (_, (seconds, *_), *more), _ = gesture
        if more or seconds > 0.6:
            return []
        start, end = self.perform(gesture, self.rng.normal(0, 0.3, 2))
        ready = [start._replace(seconds=1.2), self.rest(start, self.rng.uniform(0.5, 8))]
        return [*ready, end._replace(seconds=seconds * self.rng.uniform(2.3, 4)), self.rest(end, 1)]

    def drop_and_raise(self):
        down = Cue(self.rng.uniform(0.4, 0.9), relaxed(self.rng), self.rng.normal(), 5)
        up = Cue(self.rng.uniform(0.4, 0.8), relaxed(self.rng), *self.rng.normal(0, 0.4, 2))
        return [down, self.rest(down, self.rng.choice([1, 8])), up]

    def track(self, cues):
        track = acted(cues, self.fps, self.left)
        noise = self.rng.normal(0, self.jitter * USUAL_PALM, track.landmarks.shape) * [1, 1, 2]
        noise[1:] = 0.7 * (noise[1:] + noise[:-1])
        # A tracker misplaces whole fingers while they are blurred.
        blur = np.linalg.norm(np.gradient(track.landmarks, axis=0), axis=2).mean(axis=1) * self.fps / 10
        slips = sliding_window_view(self.rng.normal(0, self.slips, (len(track) + 4, 5, 3)), 5, axis=0).mean(axis=-1)
        noise[:, 1:] += blur[:, None, None] * np.kron(slips, [[0], [0.4], [0.7], [1]])
        return with_hands(track.t, track.landmarks * [1, 1, self.depth] + noise)[track.landmarks[:, 0, 1] < OUT_OF_VIEW]


def person(seed):
    """A quarter teach only poses. A quarter flick at the starter `swipes`, amid finger gestures that it lacks."""
    rng = np.random.default_rng([1, seed])
    performer = Performer(rng)
    if seed % 4 == 0:
        alphabet = {name: random_flick(rng, np.array(way)) for name, way in WAYS.items()}
        alphabet |= {f"untaught {n}": one for n, one in enumerate(random_alphabet(rng, 2, ["fingers"]))}
        takes = {name: list(some.values()) for name, some in starter("swipes").gestures.items()}
        return Person("synthetic", str(seed), takes, [stream(performer, alphabet, 16)])
    return teacher(rng.choice([1, 3, 6, 8]), ["pose"] if seed % 4 == 1 else KINDS, 1 + seed % 3, performer)


def teacher(count, kinds=KINDS, shots=3, performer=None):
    performer = performer or Performer(np.random.default_rng(0))
    alphabet = {str(n): one for n, one in enumerate(random_alphabet(performer.rng, count, kinds))}
    takes = {
        name: [performer.track(performer.perform(one, np.zeros(2))) for _ in range(shots)]
        for name, one in alphabet.items()
    }
    return Person("synthetic", "teacher", takes, [stream(performer, alphabet)])


def stream(performer, alphabet, gestures=12):
    rng = performer.rng
    cues = [Cue(0, relaxed(rng))]
    labels = []
    haste = np.exp(rng.normal(0.1, 0.2))
    for name in rng.choice(list(alphabet), gestures).tolist():
        cues += performer.idle()
        if rng.random() < 0.35:  # raising the hand, unlike other brisk motion, says nothing against what follows
            began = sum(cue.seconds for cue in cues)
            cues += performer.drop_and_raise()
            labels.append(Label(IGNORE, began, sum(cue.seconds for cue in cues)))
        first, second, _ = outline(alphabet[name][0])
        moves = np.any(first != second)
        if moves and rng.random() < 0.3:
            cues += performer.dawdle(alphabet[name])
        for _ in range(3 if moves and rng.random() < 0.3 else 1):
            start, *rest = performer.perform(alphabet[name], rng.normal(0, 0.3, 2), haste)
            cues.append(start._replace(seconds=rng.uniform(0.6, 1.3)))
            if moves and rng.random() < 0.25:
                cues[-1:] = performer.wind_up(start, rest[0])
            else:
                cues.append(performer.rest(start, rng.choice([0.05, 0.25, 0.6, 1.2] if moves else [0.1])))
            began = sum(cue.seconds for cue in cues)
            cues += rest
            labels.append(Label(name, began, sum(cue.seconds for cue in cues)))
            cues += [performer.settle([start, *rest])] * (rng.random() < 0.5)
            cues.append(performer.rest(cues[-1], rng.choice([0.01, 0.1, 0.3, 0.8])))
        if rng.random() < 0.5:  # the way back
            cues.append(start._replace(seconds=rest[0].seconds * rng.uniform(1.1, 2.5)))
    track = performer.track(cues)
    for label in labels:
        if rng.random() < 0.05:  # the tracker finds the hand just in time
            track = track[(track.t < label.start - 0.6) | (track.t > label.start - rng.uniform(0, 0.2))]
    return Recording("stream", track, labels)
