"""Makes up scenarios: a vocabulary, and streams in which its gestures are made amid other motion."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from spotting.formats.labels import IGNORE
from spotting.spotters.shape.learned.frames import blank_frames, is_seen, palm_centre, size_of
from spotting.spotters.shape.learned.templates import mirrored
from training import augmentation, invented
from training.hands import Label, Person, Scenario, Stream, pick, without_partner
from training.reading import STARTER_TASK, SYNTHETIC_TASK

GESTURES = 9  # the size of a usual vocabulary
STREAMS = 7  # the number of streams in a scenario
FRAMES = 192  # the length of each stream
GESTURE_STREAMS = 5  # how many of the streams show gestures, as a rule; the rest are everyday motion
WARM_UP = 25  # frames, in which a stream has too little past to be judged
SOURCES = {"invented": 0.23, "synthetic": 0.06, "starter": 0.13, "recorded": 0.58}  # shares of the scenarios
# These are shares of the scenarios that don't come from a starter.
PAIRED_SHARE = 0.12  # gestures get a second hand
OTHER_TEACHER_SHARE = 0.4  # the teacher is drawn apart from the performer
NEW_GESTURES_SHARE = 0.4  # the gestures are changed into new ones


class Occurrence(NamedTuple):
    """One making of a gesture in a person's stream."""

    stream: Stream
    label: Label


class Performer(NamedTuple):
    """A person who makes gestures in their streams."""

    person: Person
    occurrences: dict  # gesture: [Occurrence]


class Scenarios:
    """Makes random scenarios from people's takes and streams."""

    def __init__(self, people):
        self._performers = defaultdict(list)  # by task
        self._everyday_streams = defaultdict(list)  # by task
        self._starters = [person for person in people if person.task == STARTER_TASK]
        for person in people:
            if occurrences := _occurrences(person):
                self._performers[person.task].append(Performer(person, occurrences))
            elif long_streams := [stream for stream in person.streams if len(stream.hands) > 2 * FRAMES]:
                self._everyday_streams[person.task] += long_streams

        self._recorded_tasks = [task for task in self._performers if task != SYNTHETIC_TASK]
        recorded_streams = []
        frame_counts = []
        for task in self._recorded_tasks:
            streams = [stream for performer in self._performers[task] for stream in performer.person.streams]
            recorded_streams += streams
            frame_counts.append(sum(len(stream.hands) for stream in streams))
        task_weights = np.sqrt(frame_counts)  # the root keeps a large task from crowding out the small ones
        self._task_shares = task_weights / task_weights.sum()
        self._shape_bank = invented.shape_bank(recorded_streams, np.random.default_rng(0))

    def make(self, rng):
        """Return a scenario from one of the SOURCES, with its variations."""
        source = rng.choice(list(SOURCES), p=list(SOURCES.values()))
        if source == "starter":
            scenario = self._with_everyday_streams(self._starter_scenario(rng), rng)
            return augmentation.varied(scenario, rng, other_trackers=True)
        if source == "invented":
            scenario = self._invented_scenario(rng)
        elif source == "synthetic":
            performer = pick(self._performers[SYNTHETIC_TASK], rng)
            scenario = _scenario_of_people([performer], rng)
        else:
            task = rng.choice(self._recorded_tasks, p=self._task_shares)
            scenario = _scenario_of_people(self._performers[task], rng)
        scenario = self._with_everyday_streams(scenario, rng)
        if rng.random() < NEW_GESTURES_SHARE:
            scenario = augmentation.as_new_gestures(scenario, rng)
        is_paired = rng.random() < PAIRED_SHARE
        scenario = augmentation.varied(scenario, rng)
        if is_paired:
            idle_hands = [self._everyday_hands(rng)[:, 0] for _ in scenario.streams]
            scenario = augmentation.with_partners(scenario, self._shape_bank, idle_hands, rng)
        return scenario

    def _with_everyday_streams(self, scenario, rng):
        """Return the scenario with as many streams of everyday motion added as make STREAMS."""
        everyday = [Stream(self._everyday_hands(rng), []) for _ in range(STREAMS - len(scenario.streams))]
        return scenario._replace(streams=scenario.streams + everyday)

    def _everyday_hands(self, rng, least_seen=0.3):
        """Return FRAMES frames of everyday motion, with the first hand seen in more than this share of them.

        If none turn up, return a hand that holds one shape.
        """
        streams = pick(list(self._everyday_streams.values()), rng)
        for _ in range(50):
            whole = pick(streams, rng).hands
            start = rng.integers(len(whole) - FRAMES)
            hand_order = rng.choice([-1, 1])  # −1 swaps the two hands
            hands = whole[start : start + FRAMES, ::hand_order]
            if is_seen(hands[:, 0]).mean() > least_seen:
                return mirrored(hands) if rng.random() < 0.3 else hands.copy()
        still_hand = 0.15 * pick(self._shape_bank, rng)[:1]  # a usual palm is 0.15 frame heights long
        return without_partner(np.repeat(still_hand, FRAMES, axis=0))

    def _starter_scenario(self, rng):
        """Return a scenario whose vocabulary is a starter.

        Most streams are of people whose own gestures have the same names. The rest, or all if there are no such
        people, show a take of the starter itself, which is by the model hand.
        """
        starter = pick(self._starters, rng)
        takes = {name: _sample(all_takes, 5, rng) for name, all_takes in starter.takes.items()}
        performers_by_task = []
        for performers in self._performers.values():
            fitting = [performer for performer in performers if len(performer.occurrences.keys() & takes.keys()) > 1]
            if fitting:
                performers_by_task.append(fitting)

        streams = []
        for _ in range(3):
            if performers_by_task and rng.random() < 0.85:
                performers = pick(performers_by_task, rng)
                occurrences = pick(performers, rng).occurrences
                names = [name for name in occurrences if name in takes or rng.random() < 0.3]
                name = pick(names, rng)
                excerpt, _ = _excerpt(pick(occurrences[name], rng), rng)
                streams.append(excerpt)
            else:
                name = pick(list(takes), rng)
                streams.append(_stream_of_take(pick(starter.takes[name], rng), name, rng))
        return Scenario(takes, streams, starter.poses)

    def _invented_scenario(self, rng):
        """Return a scenario of made-up gestures, whose names are numbers. Two untaught ones appear in its streams."""
        gestures = dict(enumerate(invented.vocabulary(GESTURES + 2, self._shape_bank, rng)))
        taught_count = rng.choice([3, 6, GESTURES, GESTURES])
        takes_per_gesture = rng.choice([1, 2, 3, 3])
        teacher_manner, other_manner = rng.dirichlet(np.full(invented.VERSIONS, 0.15), 2)
        performer_manner = other_manner if rng.random() < OTHER_TEACHER_SHARE else teacher_manner
        sloppiness = rng.uniform(0.4, 1.1)
        jitter = np.exp(rng.uniform(-5.3, -3.3))
        poses = [name for name, gesture in gestures.items() if gesture.is_pose]
        pose_shapes = {gestures[name].shapes[0] for name in poses}

        def perform(name, manner):
            return invented.perform(gestures[name], self._shape_bank, manner, sloppiness, rng)

        def one_everyday_hand():
            return without_partner(self._everyday_hands(rng, least_seen=0.8)[:, 0])

        def stream_with(names, manner, starts, fleeting_share=0.0):
            """Return everyday motion with these gestures spliced in, except one too soon after the one before.

            A `fleeting_share` of the poses are passed through in a few frames, and must not fire.
            """
            hands = one_everyday_hand()
            labels = []
            for name, start in zip(names, starts, strict=True):
                performance = perform(name, manner)
                is_fleeting = name in poses and rng.random() < fleeting_share
                if is_fleeting:
                    performance = performance[: rng.integers(1, 4)]
                if labels and start <= labels[-1].end + 25:
                    continue
                # A motion that paused in the shape of a pose would show that pose.
                outer_shapes = gestures[name].shapes[[0, -1]]
                would_show_pose = name not in poses and not pose_shapes.isdisjoint(outer_shapes)
                pauses = not is_fleeting and not would_show_pose
                invented.splice(hands[:, 0], performance, start, jitter, rng, pauses)
                labels.append(Label(None if is_fleeting else name, start, start + len(performance)))
            return Stream(hands, labels)

        def stream_of_poses_in_a_row():
            names = _sample(poses, 4, rng)
            performance, spans = invented.chained([perform(name, performer_manner) for name in names], rng)
            hands = one_everyday_hand()
            first = rng.integers(5, 40)
            invented.splice(hands[:, 0], performance, first, jitter, rng)
            labels = [Label(name, first + start, first + end) for name, (start, end) in zip(names, spans, strict=True)]
            return Stream(hands, labels)

        takes = {name: [] for name in range(taught_count)}
        for name in takes:
            for _ in range(takes_per_gesture):
                stream = stream_with([name], teacher_manner, starts=[40])
                is_loose = name not in poses and rng.random() < 0.3
                takes[name].append(_cut_take(Occurrence(stream, stream.labels[0]), rng, is_loose))
        streams = [stream_of_poses_in_a_row()] if len(poses) > 1 else []
        while len(streams) < GESTURE_STREAMS:
            names = rng.integers(taught_count + 2, size=2).tolist()
            starts = rng.integers([WARM_UP, 110], [70, 150])
            streams.append(stream_with(names, performer_manner, starts, fleeting_share=0.2))
        return Scenario(takes, streams, frozenset(poses))


def _scenario_of_people(performers, rng):
    """Return a scenario in which one of these performers makes the gestures, which they or another have taught."""
    performer = pick(performers, rng)
    performed_names = list(performer.occurrences)
    only_taught_names = [name for name in performer.person.takes if name not in performer.occurrences]
    vocabulary_size = rng.choice([2, 5, 5, GESTURES, GESTURES, 14])
    names = _sample(performed_names + only_taught_names, vocabulary_size, rng)

    # The streams mostly show gestures of the vocabulary, and now and then any of the performer's.
    preferred_names = [name for name in names if name in performer.occurrences]
    if not preferred_names:
        preferred_names = performed_names
    shown = []
    for _ in range(GESTURE_STREAMS):
        name = pick(preferred_names if rng.random() < 0.9 else performed_names, rng)
        shown.append(pick(performer.occurrences[name], rng))
    streams = []
    used = set()  # the labels that the streams show, which mustn't be takes as well
    for occurrence in shown:
        excerpt, original_labels = _excerpt(occurrence, rng)
        streams.append(excerpt)
        used.update((id(occurrence.stream), label) for label in original_labels)

    teacher = pick(performers, rng) if rng.random() < OTHER_TEACHER_SHARE else performer
    takes_per_gesture = rng.choice([1, 2, 3, 3])
    takes = {}
    for name in names:
        cut_takes = []
        if teacher.person.task != SYNTHETIC_TASK:
            occurrences = teacher.occurrences.get(name, [])
            unused = [one for one in occurrences if (id(one.stream), one.label) not in used]
            cut_takes = [_cut_take(occurrence, rng) for occurrence in _sample(unused, takes_per_gesture, rng)]
        chosen = _sample(cut_takes + teacher.person.takes.get(name, []), takes_per_gesture, rng)
        if chosen:
            takes[name] = chosen
    if not takes:
        return _scenario_of_people(performers, rng)
    return Scenario(takes, streams, performer.person.poses)


def _sample(items, count, rng):
    """Return up to `count` of the items, in random order."""
    return [items[index] for index in rng.permutation(len(items))[:count]]


def _occurrences(person):
    """Return, by gesture, the occurrences in a person's streams in which the hand is mostly seen."""
    occurrences = defaultdict(list)
    for stream in person.streams:
        for label in stream.labels:
            seen = is_seen(stream.hands[label.start : label.end + 1, 0])
            if label.gesture != IGNORE and seen.sum() > max(len(seen) / 2, 3):
                occurrences[label.gesture].append(Occurrence(stream, label))
    return dict(occurrences)


def _cut_take(occurrence, rng, is_loose=False):
    """Return an occurrence's frames as a take, with a few more on each side, or many more if it `is_loose`."""
    stream, label = occurrence
    before, after = rng.integers(0, 14 if is_loose else 4, 2)
    return stream.hands[max(label.start - before, 0) : label.end + 1 + after]


def _excerpt(occurrence, rng):
    """Return a stream of FRAMES frames round an occurrence, and its labels as the whole stream has them.

    The occurrence ends in the second half of the excerpt, unless it is very long or near the stream's start.
    """
    stream, label = occurrence
    end_in_excerpt = rng.integers(FRAMES // 2, FRAMES - 12)
    first = max(min(label.end - end_in_excerpt, label.start - 5), 0)
    hands = blank_frames(FRAMES, 2)
    shown = stream.hands[first : first + FRAMES]
    hands[: len(shown)] = shown
    original_labels = [other for other in stream.labels if other.end > first - 25 and other.start < first + FRAMES]
    shifted_labels = [Label(name, start - first, end - first) for name, start, end in original_labels]
    return Stream(hands, shifted_labels), original_labels


def _stream_of_take(take, name, rng):
    """Return a stream that shows a starter's take between two rests.

    A take that sweeps sideways may instead become a wipe right through the picture, without the rests.
    """
    start = 60
    rest_before, rest_after = rng.integers(0, 25, 2)
    displacement = palm_centre(take[-1, 0]) - palm_centre(take[0, 0])
    is_sweep = abs(displacement[0, 0]) > 2 * size_of(take[:, 0])
    if is_sweep and rng.random() < 0.6:
        times_as_far = rng.uniform(1, 3.5)
        progress = np.linspace(0, times_as_far, rng.integers(8, 18), dtype=np.float32)
        take = take[0] + progress.reshape(-1, 1, 1, 1) * displacement
        rest_before = 0
        rest_after = 0

    # A rest repeats the take's first or last frame.
    indices = np.arange(-rest_before, len(take) + rest_after).clip(0, len(take) - 1)
    shown = take[indices][: FRAMES - start]
    appears = start - rest_before
    end = start + len(take)
    hands = blank_frames(FRAMES, 2)
    hands[appears : appears + len(shown)] = shown
    return Stream(hands, [Label(name, start, end), Label(IGNORE, appears, start - 1), Label(IGNORE, end + 7, FRAMES)])
