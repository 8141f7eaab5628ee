"""Runs the product's matcher on a scenario, and picks the few matches that one step learns from.

Those are each label's best match, which should score high, and each moment's best wrong match, which should not. The DP
needs no gradient: its paths are found here, and only the sums along them are differentiated.
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from spotting.formats.labels import IGNORE
from spotting.spotters.shape.learned.frames import is_seen
from spotting.spotters.shape.learned.matcher import VERIFIED, LearnedMatcher, TemplateIndex
from spotting.spotters.shape.learned.measure import LOOK_AHEAD
from spotting.spotters.shape.learned.table import ROWS, best_matches, trace_back
from spotting.spotters.shape.learned.templates import (
    Example,
    Strip,
    goes_sideways,
    held,
    mirrored,
    strip_of,
    templates_of,
)
from training.scenarios import FRAMES, STREAMS, WARM_UP

# An episode's arrays are cut or padded to these sizes, so that JAX can reuse its compiled step.
MAX_TAKES = 28
MAX_TAKE_FRAMES = 832  # for all the takes together
MAX_LABELS = 10
MAX_JUDGED = 64  # matches that are verified

MOMENT_FRAMES = 16  # wrong matches that end in the same block of so many frames are one error
MIRRORED_SHARE = 0.35  # the share of the scenarios that have the takes' mirror images
# A wrong match weighs 1 in the loss, times these factors.
UNTAUGHT_WEIGHT = 0.4  # for one within a gesture that isn't taught
PART_WEIGHT = 0.25  # for one within a gesture that is still under way
EVERYDAY_WEIGHT = 3.0  # for a motion in a stream without any gesture, since most of a camera's day is such
POSE_ENDS = (6, 11), (17, 23), (36, 42)  # the ranges of frames from a pose's start, in each of which it should match
LEAST_SCORE = 0.4  # the score in the table that a wrong match needs to be verified
RIGHT_PRIORITY = 100  # added to a right match's odds, so that it is kept before any wrong match


class Judged(NamedTuple):
    """Matches for the verifier, with fields as in `Matches`. Their frames are counted through the episode's strip."""

    takes: np.ndarray
    paths: np.ndarray
    scores: np.ndarray
    moments: np.ndarray
    row_measures: np.ndarray
    measures: np.ndarray
    weights: np.ndarray  # positive for a right match, negative for a wrong one, and 0 for padding


class Ranked(NamedTuple):
    """For each label, every take's best match that ends in it."""

    paths: np.ndarray  # (MAX_LABELS, MAX_TAKES, ROWS)
    scores: np.ndarray
    signs: np.ndarray  # 1 for the takes of the label's gesture, −1 for the others, and 0 for those that don't count


class Episode(NamedTuple):
    """All that one training step learns from."""

    strip: Strip  # the takes, and then the streams
    judged: Judged
    ranked: Ranked


class Target(NamedTuple):
    """A match that a label asks for."""

    gesture: int
    ends: np.ndarray  # the frames at which it may end


class Choice(NamedTuple):
    """A match that may be judged, if there is room for it."""

    priority: float  # how much there is to learn from it
    match: Judged  # with the values of that one match


def episode_of(scenario, weights, rng):
    """Return the episode that the matcher makes of a scenario with these weights, or None if nothing in it matches."""
    names, examples = _examples(scenario, rng)
    if not examples:
        return None
    hand_count = max(example.frames.shape[1] for example in examples)
    strip, trail = strip_of(examples, hand_count)
    search = TemplateIndex(weights, templates_of(weights, examples, strip, trail))

    features = [_padded(strip.features, MAX_TAKE_FRAMES)]
    choices = []
    ranked = []
    for index, stream in enumerate(scenario.streams):
        first_frame = MAX_TAKE_FRAMES + index * FRAMES  # the stream's place in the episode's strip
        matcher = LearnedMatcher(search)
        matcher.extend(np.ascontiguousarray(stream.hands[:, :hand_count], np.float32))
        features.append(matcher.features[:FRAMES])
        targets, wrong_weights = _read_labels(stream.labels, names, scenario.poses)
        if not stream.labels:
            is_motion = [name not in scenario.poses for name in names]
            wrong_weights[:, is_motion] *= EVERYDAY_WEIGHT
        choices += _choose_matches(matcher, targets, wrong_weights, first_frame, rng)
        ranked += [_ranked(matcher, examples, target, first_frame) for target in targets]
    if not choices:
        return None

    whole_strip = Strip(
        features=np.concatenate(features),
        ages=np.concatenate([_padded(strip.ages, MAX_TAKE_FRAMES), np.tile(np.arange(FRAMES), STREAMS)]),
        rows=_padded(strip.rows, MAX_TAKES),
        seen=_padded(strip.seen, MAX_TAKES, filler=True),
        siblings=_padded(strip.siblings, MAX_TAKES),
    )
    choices.sort(key=lambda choice: -choice.priority)
    judged = [choice.match for choice in choices]
    # A blank entry gives `_stacked` the arrays' shapes even if there are no targets.
    blank = Ranked(
        paths=np.zeros((MAX_TAKES, ROWS), int),
        scores=np.zeros(MAX_TAKES, np.float32),
        signs=np.zeros(MAX_TAKES, np.float32),
    )
    return Episode(whole_strip, _stacked(judged, MAX_JUDGED), _stacked([*ranked, blank], MAX_LABELS))


def _examples(scenario, rng):
    """Return the gestures' names by number, and as many examples as there is room for.

    Every gesture's first take comes before any second take. A gesture that gets no example has the name "".
    """
    names = list(scenario.takes)
    has_mirrors = rng.random() < MIRRORED_SHARE
    by_take_number = defaultdict(list)
    for gesture, name in enumerate(names):
        is_pose = name in scenario.poses
        takes = [take for take in scenario.takes[name] if is_seen(take[:, 0]).sum() > 1]
        for number, take in enumerate(takes):
            has_partner = is_seen(take[:, 1]).any()
            frames = take if has_partner else take[:, :1]
            if is_pose:
                frames = held(frames[is_seen(frames[:, 0])])
            by_take_number[number].append(Example(gesture, frames, is_pose))
            if has_mirrors and not goes_sideways(takes):
                by_take_number[number].append(Example(gesture, mirrored(frames), is_pose, "mirrored"))
    examples = [example for number in sorted(by_take_number) for example in by_take_number[number]]

    examples = examples[:MAX_TAKES]
    frames_so_far = np.cumsum([len(example.frames) + 1 for example in examples])  # a blank frame follows each
    examples = examples[: np.count_nonzero(frames_so_far <= MAX_TAKE_FRAMES)]
    taught = {example.gesture for example in examples}
    return [name if gesture in taught else "" for gesture, name in enumerate(names)], examples


def _read_labels(labels, names, poses):
    """Return the targets that a stream's labels ask for, and what a wrong match weighs, by end frame and gesture."""
    targets = []
    wrong_weights = np.ones((FRAMES, len(names)), np.float32)
    frames = np.arange(FRAMES)

    def within(start, end):
        return (start <= frames) & (frames <= end)

    for name, start, end in labels:
        if name not in names:
            if name == IGNORE:
                wrong_weights[within(start, end + 8)] = 0
            elif name is not None:  # None must not fire, so it keeps the full weight
                wrong_weights[within(start, end + 8)] *= UNTAUGHT_WEIGHT
            continue
        gesture = names.index(name)
        if name in poses:
            # A pose should match soon, and go on matching.
            end_ranges = [(start + first, start + last) for first, last in POSE_ENDS if start + last <= end + 3]
        else:
            end_ranges = [((start + end) / 2, end + 3)]
            wrong_weights[within(start + 2, end - 0.25 * (end - start))] *= PART_WEIGHT
        wrong_weights[within(start - 3, end + 15), gesture] = 0
        for first, last in end_ranges:
            if start >= 0 and last < FRAMES - LOOK_AHEAD:
                targets.append(Target(gesture, frames[within(first, last)]))
    wrong_weights[:WARM_UP] = 0
    return targets, wrong_weights


def _choose_matches(matcher, targets, wrong_weights, first_frame, rng):
    """Return a `Choice` of the best match for each target, and of the worst wrong match in each moment.

    Only every second frame is verified, which saves time.
    """
    gestures = matcher.search.templates.gesture  # for each take
    parity = rng.integers(2)

    # Matches compete in groups. Wrong ones have their moment's number, and right ones minus their target's number.
    stream_ends = np.arange(WARM_UP + parity, FRAMES - LOOK_AHEAD, 2)
    likely_takes, likely_ends = best_matches(matcher.table, gestures, stream_ends, VERIFIED, LEAST_SCORE)
    is_wrong = wrong_weights[likely_ends, gestures[likely_takes]] > 0
    take_parts = [likely_takes[is_wrong]]
    end_parts = [likely_ends[is_wrong]]
    group_parts = [likely_ends[is_wrong] // MOMENT_FRAMES]
    for number, target in enumerate(targets, start=1):
        only_this_gesture = np.where(gestures == target.gesture, target.gesture, -1)
        right_takes, right_ends = best_matches(matcher.table, only_this_gesture, target.ends[parity::2], 1, 0.0)
        take_parts.append(right_takes)
        end_parts.append(right_ends)
        group_parts.append(np.full(len(right_takes), -number))
    takes = np.concatenate(take_parts)
    ends = np.concatenate(end_parts)
    groups = np.concatenate(group_parts)
    if not len(takes):
        return []

    matches = matcher.verified(takes, ends)
    is_right = groups < 0
    weights = np.where(is_right, 1, -wrong_weights[ends, gestures[takes]]).astype(np.float32)
    loss_if_wrong = abs(weights) * np.logaddexp(0, matches.odds)
    priorities = np.where(is_right, matches.odds + RIGHT_PRIORITY, loss_if_wrong)
    judged = Judged(
        takes=takes,
        paths=matches.paths + first_frame,
        scores=matches.scores,
        moments=matches.moments + first_frame,
        row_measures=matches.row_measures,
        measures=matches.measures,
        weights=weights,
    )
    choices = []
    for group in np.unique(groups):
        best = np.where(groups == group, priorities, -1).argmax()
        choices.append(Choice(priorities[best], Judged(*(field[best] for field in judged))))
    return choices


def _ranked(matcher, examples, target, first_frame):
    """Return every take's best match among those that end where the target may.

    Of the target gesture's takes, only those of the better variant count: the mirror images, or the others.
    """
    scores_by_end = matcher.table.scores[target.ends]
    best_ends = target.ends[scores_by_end.argmax(axis=0)]
    scores = scores_by_end.max(axis=0)
    paths = trace_back(matcher.table, np.arange(len(examples)), best_ends, ROWS - 1)

    is_own = matcher.search.templates.gesture == target.gesture
    variants = np.array([example.variant for example in examples])
    best_own_take = np.where(is_own, scores, -1).argmax()
    has_match = scores > 0
    signs = np.zeros(len(examples), np.float32)
    signs[has_match & is_own & (variants == variants[best_own_take])] = 1
    signs[has_match & ~is_own] = -1
    return Ranked(_padded(paths + first_frame, MAX_TAKES), _padded(scores, MAX_TAKES), _padded(signs, MAX_TAKES))


def _stacked(items, length):
    """Turn a list of named tuples into one such tuple of arrays, each cut or padded to this length."""
    tuple_type = type(items[0])
    fields = zip(*items[:length], strict=True)
    return tuple_type(*(_padded(np.array(values), length) for values in fields))


def _padded(values, length, filler=0):
    """Return the array with its first axis extended to this length."""
    padded = np.full((length, *values.shape[1:]), filler, values.dtype)
    padded[: len(values)] = values
    return padded
