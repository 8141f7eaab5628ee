"""Makes up lessons: a vocabulary, and streams in which its gestures are made amid other motion."""

from collections import defaultdict

import numpy as np

from spotting.formats.labels import IGNORE
from spotting.spotters.shape.learned.frames import blank_frames, is_seen, palm_of, size_of
from spotting.spotters.shape.learned.templates import mirrored
from training import disguises, invented
from training.hands import Label, Lesson, Stream, alone, pick
from training.reading import STARTER_TASK, SYNTHETIC_TASK

GESTURES = 9
STREAMS = 7
FRAMES = 192
SHOWING = 5  # of the streams, as a rule; the rest are everyday motion
WARM_UP = 25  # frames, in which a stream has too little past to be judged
SOURCES = {"invented": 0.23, "synthetic": 0.06, "starter": 0.13, "recorded": 0.58}  # shares of the lessons
# likewise
PAIRED = 0.12
BY_OTHERS = 0.4
DISGUISED = 0.4


class Lessons:
    def __init__(self, people):
        # by task
        self._makers = defaultdict(list)
        self._everyday = defaultdict(list)
        self._starters = [person for person in people if person.task == STARTER_TASK]
        for person in people:
            if made := _instances(person):
                self._makers[person.task].append((person, made))
            elif long_streams := [stream for stream in person.streams if len(stream.hands) > 2 * FRAMES]:
                self._everyday[person.task] += long_streams
        streams = {task: [s for person, _ in some for s in person.streams] for task, some in self._makers.items()}
        self._tasks = [task for task in streams if task != SYNTHETIC_TASK]
        lengths = np.sqrt([sum(len(stream.hands) for stream in streams[task]) for task in self._tasks])
        self._task_shares = lengths / lengths.sum()
        recorded = [stream for task in self._tasks for stream in streams[task]]
        self._shapes = invented.shape_bank(recorded, np.random.default_rng(0))

    def make(self, rng):
        source = rng.choice(list(SOURCES), p=list(SOURCES.values()))
        if source == "starter":
            return disguises.varied(self._filled(self._of_starter(rng), rng), rng, other_trackers=True)
        if source == "invented":
            lesson = self._invented(rng)
        elif source == "synthetic":
            lesson = _of_people([pick(self._makers[SYNTHETIC_TASK], rng)], rng)
        else:
            lesson = _of_people(self._makers[rng.choice(self._tasks, p=self._task_shares)], rng)
        lesson = self._filled(lesson, rng)
        lesson = disguises.disguised(lesson, rng) if rng.random() < DISGUISED else lesson
        if rng.random() < PAIRED:
            lesson = disguises.varied(lesson, rng)
            others = [self._everyday_hands(rng)[:, 0] for _ in lesson.streams]
            return disguises.with_partners(lesson, self._shapes, others, rng)
        return disguises.varied(lesson, rng)

    def _filled(self, lesson, rng):
        everyday = [Stream(self._everyday_hands(rng), []) for _ in range(STREAMS - len(lesson.streams))]
        return lesson._replace(streams=lesson.streams + everyday)

    def _everyday_hands(self, rng, least_seen=0.3):
        streams = pick(list(self._everyday.values()), rng)
        for _ in range(50):
            hands = pick(streams, rng).hands
            hands = hands[rng.integers(len(hands) - FRAMES) :][:FRAMES, :: rng.choice([-1, 1])]
            if is_seen(hands[:, 0]).mean() > least_seen:
                return mirrored(hands) if rng.random() < 0.3 else hands.copy()
        return alone(np.repeat(0.15 * pick(self._shapes, rng)[:1], FRAMES, axis=0))

    def _of_starter(self, rng):
        """People make what they call by its gestures' names. One that nobody makes is made by the model hand."""
        starter = pick(self._starters, rng)
        takes = {name: _some(some, 5, rng) for name, some in starter.takes.items()}
        tasks = [[one for one in some if len(one[1].keys() & takes.keys()) > 1] for some in self._makers.values()]
        tasks = [some for some in tasks if some]
        streams = []
        for _ in range(3):
            if tasks and rng.random() < 0.85:
                made = pick(pick(tasks, rng), rng)[1]
                names = [name for name in made if name in takes or rng.random() < 0.3]
                streams.append(_excerpt(*pick(made[pick(names, rng)], rng), rng)[0])
            else:
                name = pick(list(takes), rng)
                streams.append(_by_model_hand(pick(starter.takes[name], rng), name, rng))
        return Lesson(takes, streams, starter.poses)

    def _invented(self, rng):
        gestures = dict(enumerate(invented.vocabulary(GESTURES + 2, self._shapes, rng)))
        taught = rng.choice([3, 6, GESTURES, GESTURES])
        shots = rng.choice([1, 2, 3, 3])
        teacher, maker = rng.dirichlet(np.full(invented.ALIKE, 0.15), 2)
        maker = maker if rng.random() < BY_OTHERS else teacher
        sloppiness = rng.uniform(0.4, 1.1)
        jitter = np.exp(rng.uniform(-5.3, -3.3))
        poses = [name for name, gesture in gestures.items() if gesture.is_pose]
        held_shapes = {gestures[name].shapes[0] for name in poses}

        def spliced(names, manner, starts, passing=0.0):
            hands = alone(self._everyday_hands(rng, least_seen=0.8)[:, 0])
            labels = []
            for name, start in zip(names, starts, strict=True):
                performance = invented.perform(gestures[name], self._shapes, manner, sloppiness, rng)
                is_meant = not (name in poses and rng.random() < passing)
                performance = performance if is_meant else performance[: rng.integers(1, 4)]
                shows_pose = name not in poses and not held_shapes.isdisjoint(gestures[name].shapes[[0, -1]])
                if not labels or start > labels[-1].end + 25:
                    invented.splice(hands[:, 0], performance, start, jitter, rng, pauses=is_meant and not shows_pose)
                    labels.append(Label(name if is_meant else None, start, start + len(performance)))
            return Stream(hands, labels)

        def poses_in_a_row():
            names = _some(poses, 4, rng)
            shown = [invented.perform(gestures[name], self._shapes, maker, sloppiness, rng) for name in names]
            performance, spans = invented.chained(shown, rng)
            hands = alone(self._everyday_hands(rng, least_seen=0.8)[:, 0])
            first = rng.integers(5, 40)
            invented.splice(hands[:, 0], performance, first, jitter, rng)
            return Stream(hands, [Label(name, first + a, first + b) for name, (a, b) in zip(names, spans, strict=True)])

        takes = {name: [] for name in range(taught)}
        for name in [name for name in takes for _ in range(shots)]:
            stream = spliced([name], teacher, [40])
            is_loose = name not in poses and rng.random() < 0.3
            takes[name].append(_cut(stream, stream.labels[0], rng, is_loose))
        streams = [poses_in_a_row()] if len(poses) > 1 else []
        while len(streams) < SHOWING:
            names = rng.integers(taught + 2, size=2).tolist()
            starts = rng.integers([WARM_UP, 110], [70, 150])
            streams.append(spliced(names, maker, starts, passing=0.2))
        return Lesson(takes, streams, frozenset(poses))


def _of_people(makers, rng):
    """One of them makes the gestures, which they or another have taught."""
    person, made = pick(makers, rng)
    names = _some(
        [*made, *(name for name in person.takes if name not in made)],
        rng.choice([2, 5, 5, GESTURES, GESTURES, 14]),
        rng,
    )
    wanted = [name for name in names if name in made] or list(made)
    shown = [pick(made[pick(wanted if rng.random() < 0.9 else list(made), rng)], rng) for _ in range(SHOWING)]
    excerpts = [_excerpt(stream, label, rng) for stream, label in shown]
    used = {(id(stream), label) for (stream, _), (_, labels) in zip(shown, excerpts, strict=True) for label in labels}
    teacher, taught = pick(makers, rng) if rng.random() < BY_OTHERS else (person, made)
    shots = rng.choice([1, 2, 3, 3])
    takes = {}
    for name in names:
        spans = [(stream, label) for stream, label in taught.get(name, []) if (id(stream), label) not in used]
        spans = [] if teacher.task == SYNTHETIC_TASK else _some(spans, shots, rng)
        takes[name] = _some([_cut(*span, rng) for span in spans] + teacher.takes.get(name, []), shots, rng)
    takes = {name: some for name, some in takes.items() if some}
    return Lesson(takes, [stream for stream, _ in excerpts], person.poses) if takes else _of_people(makers, rng)


def _some(items, count, rng):
    return [items[n] for n in rng.permutation(len(items))[:count]]


def _instances(person):
    """By gesture, the labels in which the hand is mostly seen, each with its stream."""
    made = defaultdict(list)
    for stream in person.streams:
        for label in stream.labels:
            seen = is_seen(stream.hands[label.start : label.end + 1, 0])
            if label.gesture != IGNORE and seen.sum() > max(len(seen) / 2, 3):
                made[label.gesture].append((stream, label))
    return dict(made)


def _cut(stream, label, rng, is_loose=False):
    before, after = rng.integers(0, 14, 2) if is_loose else rng.integers(0, 4, 2)
    return stream.hands[max(label.start - before, 0) : label.end + 1 + after]


def _excerpt(stream, label, rng):
    """One in which this label ends, and the labels in it as the stream has them."""
    first = max(min(label.end - rng.integers(FRAMES // 2, FRAMES - 12), label.start - 5), 0)
    hands = blank_frames(FRAMES, 2)
    shown = stream.hands[first : first + FRAMES]
    hands[: len(shown)] = shown
    labels = [one for one in stream.labels if one.end > first - 25 and one.start < first + FRAMES]
    return Stream(hands, [Label(name, start - first, end - first) for name, start, end in labels]), labels


def _by_model_hand(take, name, rng):
    """Between two rests. A straight sweep may instead wipe right through the picture."""
    hands = blank_frames(FRAMES, 2)
    start = 60
    (before, after) = rng.integers(0, 25, 2)
    way = palm_of(take[-1, 0]) - palm_of(take[0, 0])
    if abs(way[0, 0]) > 2 * size_of(take[:, 0]) and rng.random() < 0.6:
        take = (
            take[0]
            + np.linspace(0, rng.uniform(1, 3.5), rng.integers(8, 18), dtype=np.float32).reshape(-1, 1, 1, 1) * way
        )
        before = after = 0
    shown = take[np.arange(-before, len(take) + after).clip(0, len(take) - 1)][: FRAMES - start]
    hands[start - before :][: len(shown)] = shown
    rests = [Label(IGNORE, start - before, start - 1), Label(IGNORE, start + len(take) + 7, FRAMES)]
    return Stream(hands, [Label(name, start, start + len(take)), *rests])
