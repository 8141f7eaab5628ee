"""Runs the product's matcher on a lesson, and picks the few matches that one step learns from.

They are each label's best, which should score high, and each moment's best wrong one, which should not. The DP needs no
gradient: its paths are found here, and only the sums along them are differentiated.
"""

from typing import NamedTuple

import numpy as np

from spotting.formats.labels import IGNORE
from spotting.spotters.shape.learned.frames import is_seen
from spotting.spotters.shape.learned.matcher import VERIFIED, Matcher, Search
from spotting.spotters.shape.learned.measure import LOOK_AHEAD
from spotting.spotters.shape.learned.table import ROWS, likeliest, paths_of
from spotting.spotters.shape.learned.templates import (
    Example,
    Strip,
    goes_sideways,
    held,
    mirrored,
    strip_of,
    templates_of,
)
from training.lessons import FRAMES, STREAMS, WARM_UP

# the room in a step
TAKES = 28
TAKE_FRAMES = 832
# likewise, for labels, and for the matches that are verified
LABELS = 10
JUDGED = 64
MOMENT = 16  # frames; wrong matches that end within so many are one error
MIRRORED = 0.35  # the share of the lessons that have the takes' mirror images
# of a wrong match within a gesture: one that isn't taught, or is under way
UNTAUGHT_WEIGHT = 0.4
PART_WEIGHT = 0.25
EVERYDAY_WEIGHT = 3.0  # and of a motion in a stream without any gesture, since most of a camera's day is such
POSE_ENDS = (6, 11), (17, 23), (36, 42)  # frames from its start
LEAST_SCORE = 0.4


class Judged(NamedTuple):
    """Matches for the verifier. Their frames are counted through all the streams."""

    takes: np.ndarray
    paths: np.ndarray
    scores: np.ndarray
    moments: np.ndarray
    row_measures: np.ndarray
    measures: np.ndarray
    weights: np.ndarray  # positive if it is right, negative if it is wrong, and 0 for padding


class Ranked(NamedTuple):
    """For each label, every take's best match that ends in it."""

    paths: np.ndarray  # (LABELS, TAKES, ROWS)
    scores: np.ndarray
    signs: np.ndarray  # 1 for the takes of its gesture, −1 for the others, and 0 for padding


class Episode(NamedTuple):
    strip: Strip  # the takes, and then the streams
    judged: Judged
    ranked: Ranked


def episode_of(lesson, weights, rng):
    """None if nothing in it matches."""
    names, examples = _examples(lesson, rng)
    if not examples:
        return None
    hands = max(example.frames.shape[1] for example in examples)
    strip, trail = strip_of(examples, hands)
    search = Search(weights, templates_of(weights, examples, strip, trail))
    features = [_padded(strip.features, TAKE_FRAMES)]
    judged = []
    ranked = []
    for n, stream in enumerate(lesson.streams):
        matcher = Matcher(search)
        first = TAKE_FRAMES + n * FRAMES
        matcher.extend(np.ascontiguousarray(stream.hands[:, :hands], np.float32))
        features.append(matcher.features[:FRAMES])
        right, wrong = _verdicts(stream.labels, names, lesson.poses)
        if not stream.labels:
            wrong[:, [name not in lesson.poses for name in names]] *= EVERYDAY_WEIGHT
        judged += _judged(matcher, right, wrong, first, rng)
        ranked += [_ranked(matcher, examples, *one, first) for one in right]
    if not judged:
        return None
    ages = np.concatenate([_padded(strip.ages, TAKE_FRAMES), np.tile(np.arange(FRAMES), STREAMS)])
    seen = _padded(strip.seen, TAKES, True)
    whole = Strip(np.concatenate(features), ages, _padded(strip.rows, TAKES), seen, _padded(strip.siblings, TAKES))
    hardest = [one for _, one in sorted(judged, key=lambda pair: -pair[0])]
    nothing = Ranked(np.zeros((TAKES, ROWS), int), *np.zeros((2, TAKES), np.float32))
    return Episode(whole, _stacked(hardest, JUDGED), _stacked([*ranked, nothing], LABELS))


def _examples(lesson, rng):
    """As many as there is room for, and a take of every gesture first."""
    names = list(lesson.takes)
    has_mirrors = rng.random() < MIRRORED
    ranked = []
    for gesture, name in enumerate(names):
        takes = [take for take in lesson.takes[name] if is_seen(take[:, 0]).sum() > 1]
        for nth, take in enumerate(takes):
            frames = take if is_seen(take[:, 1]).any() else take[:, :1]
            frames = held(frames[is_seen(frames[:, 0])]) if name in lesson.poses else frames
            ranked.append((nth, Example(gesture, frames, name in lesson.poses)))
            if has_mirrors and not goes_sideways(takes):
                ranked.append((nth, Example(gesture, mirrored(frames), name in lesson.poses, "mirrored")))
    examples = [example for _, example in sorted(ranked, key=lambda pair: pair[0])][:TAKES]
    fits = np.cumsum([len(example.frames) + 1 for example in examples]) <= TAKE_FRAMES
    examples = examples[: fits.sum()]
    taught = {example.gesture for example in examples}
    return [name if gesture in taught else "" for gesture, name in enumerate(names)], examples


def _verdicts(labels, names, poses):
    """Each label's gesture and the frames at which it may end; and what a wrong match weighs, by end and gesture."""
    right = []
    wrong = np.ones((FRAMES, len(names)), np.float32)
    frames = np.arange(FRAMES)

    def within(start, end):
        return (start <= frames) & (frames <= end)

    for name, start, end in labels:
        if name not in names:
            wrong[within(start, end + 8)] *= {IGNORE: 0, None: 1}.get(name, UNTAUGHT_WEIGHT)
            continue
        gesture = names.index(name)
        is_pose = name in poses
        if not is_pose:
            wrong[within(start + 2, end - 0.25 * (end - start))] *= PART_WEIGHT
        wrong[within(start - 3, end + 15), gesture] = 0
        # A pose should match soon, and go on matching.
        holds = [(start + first, start + last) for first, last in POSE_ENDS if start + last <= end + 3]
        for first, last in holds if is_pose else [((start + end) / 2, end + 3)]:
            if start >= 0 and last < FRAMES - LOOK_AHEAD:
                right.append((gesture, frames[within(first, last)]))
    wrong[:WARM_UP] = 0
    return right, wrong


def _judged(matcher, right, wrong, first, rng):
    """Each with how much there is to learn from it. Only every second frame is verified, which saves time."""
    gestures = matcher.search.templates.gesture
    parity = rng.integers(2)
    found = [
        likeliest(matcher.table, gestures, np.arange(WARM_UP + parity, FRAMES - LOOK_AHEAD, 2), VERIFIED, LEAST_SCORE)
    ]
    is_wrong = wrong[found[0][1], gestures[found[0][0]]] > 0
    found[0] = [part[is_wrong] for part in found[0]]
    found += [
        likeliest(matcher.table, np.where(gestures == own, own, -1), ends[parity::2], 1, 0.0) for own, ends in right
    ]
    takes, ends = map(np.concatenate, zip(*found, strict=True))
    if not len(takes):
        return []
    matches = matcher.verified(takes, ends)
    groups = np.concatenate([found[0][1] // MOMENT, *(np.full(len(one[0]), -n) for n, one in enumerate(found[1:], 1))])
    weights = np.where(groups < 0, 1, -wrong[ends, gestures[takes]]).astype(np.float32)
    best = np.where(groups < 0, matches.odds + 100, abs(weights) * np.logaddexp(0, matches.odds))
    chosen = [np.where(groups == group, best, -1).argmax() for group in np.unique(groups)]
    whole = Judged(takes, matches.paths + first, matches.scores, matches.moments + first, *matches[-2:], weights)
    return [(best[n], Judged(*(part[n] for part in whole))) for n in chosen]


def _ranked(matcher, examples, gesture, ends, first):
    """Of a gesture's takes, only those count that are of the better variant: the mirror images, or the others."""
    scores = matcher.table.scores[ends]
    takes = np.arange(len(examples))
    paths = paths_of(matcher.table, takes, ends[scores.argmax(axis=0)], ROWS - 1)
    scores = scores.max(axis=0)
    is_own = matcher.search.templates.gesture == gesture
    variants = np.array([example.variant for example in examples])
    signs = np.where(is_own, variants == variants[np.where(is_own, scores, -1).argmax()], -1) * (scores > 0)
    return Ranked(*(_padded(part, TAKES) for part in (paths + first, scores, signs.astype(np.float32))))


def _stacked(items, length):
    return type(items[0])(*(_padded(np.array(part), length) for part in zip(*items[:length], strict=True)))


def _padded(values, length, filler=0):
    padded = np.full((length, *values.shape[1:]), filler, values.dtype)
    padded[: len(values)] = values
    return padded
