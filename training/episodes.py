"""Makes what one step trains on: a vocabulary, and streams in which its gestures are made amid other motion."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from training import invented
from training.hands import Label, Stream, alone, at_pace, filled, held, is_seen, palm_of, size_of, turning
from training.network import Takes
from training.packing import pack_hands, pack_takes

GESTURES, TAKES, TAKE_FRAMES = 9, 22, 80
STREAMS, EVERYDAY_STREAMS, FRAMES = 7, 2, 192
MOST_LABELS = 3  # in a stream
WARM_UP = 30  # frames, in which a stream has too little past to be judged
INVENTED, PAIRED, BY_OTHERS, DISGUISED = 0.4, 0.15, 0.25, 0.6  # shares of the episodes
UNTAUGHT_WEIGHT, PART_WEIGHT = 0.4, 0.25  # of a wrong match within a gesture: one that isn't taught, or is under way
IGNORE = "ignore"


class Episode(NamedTuple):
    takes: Takes
    hands: np.ndarray  # (streams, frames, hands, 21, 3)
    seen: np.ndarray
    right: np.ndarray  # (streams, MOST_LABELS, frames, GESTURES): where a match of each label may end
    wrong: np.ndarray  # (streams, frames, GESTURES): what a match weighs that ends there
    part: np.ndarray  # likewise, whether another gesture is under way


class Lesson(NamedTuple):
    takes: dict  # gesture: [hands]
    streams: list
    poses: frozenset


class Episodes:
    def __init__(self, people):
        self._makers, self._everyday = defaultdict(list), defaultdict(list)  # by task
        self._starters = defaultdict(list)  # by gesture
        for person in people:
            if any(label.gesture != IGNORE for stream in person.streams for label in stream.labels):
                self._makers[person.task].append((person, _instances(person)))
            elif person.streams:
                self._everyday[person.task] += [stream for stream in person.streams if len(stream.hands) > 2 * FRAMES]
            else:
                for gesture, takes in person.takes.items():
                    self._starters[gesture] += takes
        counts = np.array(
            [sum(len(some) for _, made in one for some in made.values()) for one in self._makers.values()]
        )
        self._task_shares = np.sqrt(counts) / np.sqrt(counts).sum()
        self._streams = [
            stream for makers in self._makers.values() for person, _ in makers for stream in person.streams
        ]
        self._bank = invented.shape_bank(self._streams, np.random.default_rng(0))

    def make(self, seed):
        rng = np.random.default_rng(seed)
        lesson = self._invented(rng) if rng.random() < INVENTED else self._real(rng)
        lesson.streams.extend(Stream(self._everyday_hands(rng), []) for _ in range(STREAMS - len(lesson.streams)))
        lesson = _disguised(lesson, rng)
        is_paired = rng.random() < PAIRED
        if is_paired:
            lesson = self._with_partners(lesson, rng)
        return _packed(lesson, 1 + is_paired)

    def _everyday_hands(self, rng, least_seen=0.3):
        streams = _pick(list(self._everyday.values()), rng)
        for _ in range(50):
            hands = _pick(streams, rng).hands
            hand = hands[rng.integers(len(hands) - FRAMES) :][:FRAMES, rng.integers(2)]
            if is_seen(hand).mean() > least_seen:
                return alone(hand)
        return alone(np.repeat(0.15 * _pick(self._bank, rng)[:1], FRAMES, axis=0))

    def _real(self, rng):
        makers = list(self._makers.values())[rng.choice(len(self._makers), p=self._task_shares)]
        person, made = _pick(makers, rng)
        names = rng.permutation(list(made))[: rng.choice([2, 5, GESTURES, GESTURES, GESTURES])].tolist()
        shown = [
            _pick(made[_pick(names if rng.random() < 0.9 else list(made), rng)], rng)
            for _ in range(STREAMS - EVERYDAY_STREAMS)
        ]
        excerpts = [_excerpt(stream, label, rng) for stream, label in shown]
        used = {
            (id(stream.hands), label)
            for (stream, _), (_, labels) in zip(shown, excerpts, strict=True)
            for label in labels
        }
        teacher = _pick(makers, rng) if rng.random() < BY_OTHERS else (person, made)
        by_starter, shots, takes = rng.random() < BY_OTHERS / 2, rng.choice([1, 2, 3, 3]), {}
        for name in names:
            spans = [(s, label) for s, label in teacher[1].get(name, []) if (id(s.hands), label) not in used]
            some = [_cut(*spans[n], rng) for n in rng.permutation(len(spans))[:shots]] + teacher[0].takes.get(name, [])
            some = self._starters[name] if by_starter and self._starters[name] else some
            takes[name] = [some[n] for n in rng.permutation(len(some))[:shots]]
        return Lesson(takes, [stream for stream, _ in excerpts], person.poses)

    def _invented(self, rng):
        gestures = []
        while len(gestures) < GESTURES + 2:
            is_rival = gestures and rng.random() < 0.45
            gestures.append(
                invented.rival(_pick(gestures, rng), self._bank, rng) if is_rival else invented.invent(self._bank, rng)
            )
        gestures = dict(zip(rng.permutation(len(gestures)).tolist(), gestures, strict=True))
        taught, shots = rng.choice([3, 6, GESTURES, GESTURES]), rng.choice([1, 2, 3, 3])
        teacher, maker = rng.dirichlet(np.full(invented.ALIKE, 0.15), 2)
        maker = maker if rng.random() < BY_OTHERS else teacher
        sloppiness, jitter = rng.uniform(0.4, 1.1), np.exp(rng.uniform(-5.3, -3.3))

        def spliced(names, manner, starts):
            hands, labels = self._everyday_hands(rng, least_seen=0.8), []
            for name, start in zip(names, starts, strict=True):
                performance = invented.perform(gestures[name], self._bank, manner, sloppiness, rng)
                if not labels or start > labels[-1].end + 25:
                    invented.splice(hands[:, 0], performance, start, jitter, rng)
                    labels.append(Label(name, start, start + len(performance)))
            return Stream(hands, labels)

        takes = {name: [] for name in range(taught)}
        for name in [name for name in takes for _ in range(shots)]:
            stream = spliced([name], teacher, [40])
            takes[name].append(
                _cut(stream, stream.labels[0], rng, loosely=not gestures[name].is_pose and rng.random() < 0.3)
            )
        streams = [
            spliced(rng.integers(taught + 2, size=2).tolist(), maker, rng.integers([WARM_UP, 110], [70, 150]))
            for _ in range(STREAMS - EVERYDAY_STREAMS)
        ]
        return Lesson(takes, streams, frozenset(name for name, gesture in gestures.items() if gesture.is_pose))

    def _with_partners(self, lesson, rng):
        """Some gestures get a second hand, which mirrors the first or holds a shape. Without it they are nothing."""

        def partner_of():
            shape = _pick(self._bank, rng)[0] * np.float32([-1, 1, 1]) if rng.random() < 0.5 else None
            return shape, np.float32([rng.choice([-1, 1]) * rng.uniform(0.5, 3), rng.normal(0, 0.5), 0])

        def add(hands, partner, start, end):
            shape, offset = partner
            hand, start, end = filled(hands[:, 0]), max(start, 0), min(end, len(hands))
            centre, size = palm_of(hand[start:end]).mean(axis=0), size_of(hand)
            span = slice(max(start - rng.integers(2, 25), 0), end + rng.integers(2, 25))
            other = (hand[span] - centre) * np.float32([-1, 1, 1]) if shape is None else size * shape
            other = other * rng.uniform(0.9, 1.1) + centre + size * (offset + rng.normal(0, 0.25, 3) * [1, 1, 0])
            hands[span, 1] = other + rng.normal(0, 0.015 * size, hands[span, 1].shape)
            for _ in range(rng.poisson(0.5)):  # a tracker often loses one of two hands that touch
                hands[rng.integers(start, end) :, 1][: rng.integers(2, 10)] = np.nan

        partners = {name: partner_of() for name in lesson.takes if rng.random() < 0.7}
        for name, partner in partners.items():
            for take in lesson.takes[name]:
                add(take, partner, 0, len(take))
        for hands, labels in lesson.streams:
            if rng.random() < 0.5:
                other = self._everyday_hands(rng)[:, 0] * np.float32([-1, 1, 1])
                other = (other - palm_of(filled(other)).mean(axis=0)) * size_of(hands[:, 0]) / size_of(other)
                hands[:, 1] = other + palm_of(filled(hands[:, 0])).mean(axis=0) + size_of(hands[:, 0]) * partner_of()[1]
            for n, (name, start, end) in enumerate(labels):
                if name in partners and rng.random() < 0.8 and min(end, FRAMES) > max(start, 0):
                    add(hands, partners[name], start, end)
                elif name in partners:
                    labels[n] = Label(None, start, end)
        return lesson


def _pick(items, rng):
    return items[rng.integers(len(items))]


def _instances(person):
    """By gesture, the labels in which the hand is mostly seen, each with its stream."""
    made = defaultdict(list)
    for stream in person.streams:
        for label in stream.labels:
            seen = is_seen(stream.hands[label.start : label.end + 1, 0])
            if label.gesture != IGNORE and seen.sum() > max(len(seen) / 2, 3):
                made[label.gesture].append((stream, label))
    return dict(made)


def _cut(stream, label, rng, loosely=False):
    before, after = rng.integers(0, 14, 2) if loosely else rng.integers(0, 4, 2)
    return stream.hands[max(label.start - before, 0) : label.end + 1 + after]


def _excerpt(stream, label, rng):
    """One in which this label ends, and the labels in it as the stream has them."""
    first = max(min(label.end - rng.integers(FRAMES // 2, FRAMES - 12), label.start - 5), 0)
    hands = np.full((FRAMES, 2, 21, 3), np.nan, np.float32)
    shown = stream.hands[first : first + FRAMES]
    hands[: len(shown)] = shown
    labels = [one for one in stream.labels if one.end > first - 25 and one.start < first + FRAMES]
    return Stream(hands, [Label(name, start - first, end - first) for name, start, end in labels]), labels


def _disguised(lesson, rng):
    """One change to all of a lesson makes new gestures of it, and a small one to each part makes new takes."""
    is_new = rng.random() < DISGUISED
    mirror = np.float32([rng.choice([-1, 1]), 1, 1])
    hand_turn = is_new * rng.normal(0, 0.6)
    path_turn = is_new * (rng.normal(0, 0.3) + rng.choice([0, 0, 1, 2, 3]) * np.pi / 2)
    fingers = rng.permutation(4) if is_new and rng.random() < 0.4 else np.arange(4)
    is_backwards = is_new and rng.random() < 0.25
    depth, taught_pace = np.exp(rng.normal(0, [0.2, 0.2]))

    def changed(hands, wobble):
        hand = hands[::-1, 0] if is_backwards else hands[:, 0]
        palm = palm_of(hand)
        shape = hand - palm
        joints = shape[:, 5:].reshape(-1, 4, 4, 3)
        shape[:, 5:] = (joints[:, :, :1] + (joints - joints[:, :, :1])[:, fingers]).reshape(-1, 16, 3)
        turn, reach = rng.normal(0, wobble, 2)
        shape = shape @ turning(hand_turn + turn) * np.float32([1, 1, depth * np.exp(rng.normal(0, wobble))])
        return alone(
            (shape + np.float32(np.exp(1.5 * reach)) * palm @ turning(hand_turn + path_turn + turn / 2)) * mirror
        )

    def changed_take(name, take):
        take = changed(take, 0.12)
        return held(take) if name in lesson.poses else at_pace(take, taught_pace * np.exp(rng.normal(0, 0.1)))

    def moved(label):
        return Label(label.gesture, FRAMES - 1 - label.end, FRAMES - 1 - label.start) if is_backwards else label

    takes = {name: [changed_take(name, take) for take in some] for name, some in lesson.takes.items()}
    streams = [Stream(changed(hands, 0.08), list(map(moved, labels))) for hands, labels in lesson.streams]
    return Lesson(takes, streams, lesson.poses)


def _packed(lesson, count):
    usable = {name: [take for take in some if is_seen(take[:, 0]).sum() > 1] for name, some in lesson.takes.items()}
    names = [name for name, some in usable.items() if some]
    takes = [(n, usable[name][nth]) for nth in range(3) for n, name in enumerate(names) if nth < len(usable[name])]
    right = np.zeros((STREAMS, MOST_LABELS, FRAMES, GESTURES), bool)
    wrong, part = np.ones((STREAMS, FRAMES, GESTURES), np.float32), np.zeros((STREAMS, FRAMES, GESTURES), bool)
    frames = np.arange(FRAMES)

    def within(start, end):
        return (start <= frames) & (frames <= end)

    for s, stream in enumerate(lesson.streams):
        for n, (name, start, end) in enumerate(stream.labels):
            if name not in names:
                wrong[s, within(start, end + 8)] *= {IGNORE: 0, None: 1}.get(name, UNTAUGHT_WEIGHT)
                continue
            gesture, is_pose = names.index(name), name in lesson.poses
            if not is_pose:
                under_way = within(start + 2, end - 0.25 * (end - start))
                wrong[s, under_way] *= PART_WEIGHT
                part[s, under_way] = np.arange(GESTURES) != gesture
            wrong[s, within(start - 3, end + 15), gesture] = 0
            first, last = (start + 8, start + 20) if is_pose else ((start + end) / 2, end + 6)
            if n < MOST_LABELS and start >= 0 and last < FRAMES - 3:
                right[s, n, within(first, last), gesture] = True
    wrong[:, :WARM_UP] = wrong[:, -3:] = wrong[..., len(names) :] = 0
    hands, seen = map(np.stack, zip(*(pack_hands(stream.hands, count) for stream in lesson.streams), strict=True))
    return Episode(pack_takes(takes[:TAKES], TAKES, TAKE_FRAMES, count), hands, seen, right, wrong, part)
