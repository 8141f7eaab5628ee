"""What the verifier is told of a match, besides the vectors along its path."""

import math

import numpy as np

from spotting.arrays import Floats, Ints, Record, Records, Singles
from spotting.kernels import kernel, norm, subkernel
from spotting.spotters.shape.learned.features import DISTANCES, NORMAL, SEEN, SHAPE
from spotting.spotters.shape.learned.table import RING_FRAMES, ROWS, Table
from spotting.spotters.shape.learned.templates import LearnedTemplates

LOOK_AHEAD = 3  # frames for which the hand is watched after a match's end; they add to every delay
# The periods before a match's start in which the hand's motion is measured, in frames.
LOOK_BACK_SHORT = 10
LOOK_BACK_1S = 25
LOOK_BACK_2S = 50
LOOK_BACK_5S = 125
LOOK_BACK = (LOOK_BACK_SHORT, LOOK_BACK_1S, LOOK_BACK_2S, LOOK_BACK_5S)
PERIODS = len(LOOK_BACK) + 1  # those, and the LOOK_AHEAD
OLDEST = 215  # how many frames before a match's end the ring buffers still have
RECENT_FRAMES = 10  # other takes' matches are a match's rivals if they end up to so many frames before it
LEAST_SIZE = 0.15  # palm lengths; a smaller path has no form
SPEED_FLOOR = 0.02  # palm lengths a frame, added to speeds so that those of a still hand are alike

# The verifier's weights depend on the order of these fields. Most are scaled to be near 1.
# Those that come in twos are of the palm and of the index fingertip.
ROW_MEASURES = np.dtype(  # for each row of a match, and each hand
    [
        ("position_error", "f4", 2),  # the distance from the take's place, once both paths are centred and scaled
        ("pace", "f4"),  # the log ratio of the frames since the row before to the take's
        ("uneven", "f4"),  # the absolute value of `pace`
        ("fingers", "f4"),  # how the fingers differ from the take's, however the hand is turned
        ("shape", "f4"),  # how the landmarks differ from the take's
        ("unseen", "f4"),  # 1 if the hand isn't seen
        ("apart", "f4"),  # how the partner's place beside the hand differs from the take's
        ("distance", "f4"),  # the log ratio of the distance between the hands to the take's
        ("disagreement", "f4"),  # how unlike this row the gesture's other takes are
    ]
)
MEASURES = np.dtype(  # for a whole match
    [
        ("score", "f4"),  # in the table
        ("peak", "f4"),  # its lead over the same take's best recent score
        ("own_lead", "f4"),  # its lead over the same gesture's
        ("lead", "f4"),  # its lead over the other gestures of as many hands
        ("lead_of_hands", "f4"),  # its lead over the gestures of another number of hands
        ("support", "f4"),  # its lead over the mean of the take's siblings
        ("under_way", "f4"),  # its lead over other gestures' prefixes
        ("rival_before", "f4"),  # its lead over other gestures that led before its start
        ("own_before", "f4"),  # its lead over the same take's best score before its start
        ("usual", "f4"),  # its lead over the same take's mean score before its start
        ("siblings", "f4"),  # 0, 1 or 1.5, for a take with no siblings, one or two
        ("pose", "f4"),  # 1 for a pose
        ("paired", "f4"),  # 1 for a gesture of two hands
        ("agreement", "f4"),  # one less the rows' mean `disagreement`
        ("time", "f4"),  # the log ratio of its duration to the take's
        ("uneven_time", "f4"),  # the absolute value of `time`
        ("duration", "f4"),  # the log of the take's seconds
        ("speed", "f4"),  # the log of its speed
        ("tilt", "f4"),  # twice the radians by which the hand is turned from the take's, within the picture
        ("hanging", "f4"),  # how far the wrist is above the palm
        ("size", "f4", 2),  # the log ratio of the path's radius to the take's
        ("uneven_size", "f4", 2),  # the absolute value of `size`
        ("taught_size", "f4", 2),  # the log of the take's radius
        ("form", "f4", 2),  # the correlation of the path with the take's
        ("across", "f4", 2),  # how far it goes to either side
        ("down", "f4", 2),  # how far it goes down
        ("background_speed", "f4", PERIODS),  # the log ratio of the speed in each period to the match's
        ("fall", "f4", PERIODS),  # how far the palm goes down in each period
        ("along", "f4", (PERIODS, 2)),  # how far the hand goes the match's way in each period
        ("blanks", "f4", 3),  # the share of frames without a hand: before the match, in it, and after it
    ]
)


@kernel
def measure(
    taught: LearnedTemplates, table: Table, features: Singles, trail: Records, takes: Ints, paths: Ints
) -> tuple[Records, Records]:
    """Return the measures of each match's rows and hands, and those of each whole match.

    The matches should be in order of their ends, so that those with the same end share the search for their rivals.
    """
    rows = np.zeros((len(takes), ROWS, trail.shape[1]), ROW_MEASURES)
    measures = np.zeros(len(takes), MEASURES)
    recent_best = np.empty(len(taught.gesture), np.float32)
    for n, take in enumerate(takes):
        path = paths[n]
        if n == 0 or path[-1] != paths[n - 1, -1]:
            _best_scores(table, path[-1] - RECENT_FRAMES, path[-1] + LOOK_AHEAD, recent_best)
        _measure_rivals(measures[n], taught, table, take, path[-1], recent_best)
        _measure_earlier_matches(measures[n], taught, table, take, path)
        _measure_surroundings(measures[n], trail, path)
        _measure_timing(measures[n], rows[n], taught.gaps[take], path)
        # The second hand, if there is one, goes first, so that the whole match keeps the first hand's measures.
        for hand in range(taught.is_paired[take], -1, -1):
            _measure_paths(measures[n], rows[n, :, hand], taught.trail[take, :, hand], trail[:, hand], path)
            _measure_looks(measures[n], rows[n, :, hand], taught, take, hand, features, path)
        if taught.is_paired[take]:
            _measure_partner(rows[n], taught.trail[take], features, trail, path)
    return rows, measures


@subkernel
def _best_scores(table: Table, first: int, last: int, best: Singles) -> None:
    """Fill `best` with each take's best score from the frame `first` to the frame `last`."""
    best[:] = 0
    for frame in range(first, last + 1):
        scores = table.scores[frame % RING_FRAMES]
        for take in range(len(best)):
            best[take] = max(best[take], scores[take])


@subkernel
def _measure_rivals(
    record: Record, taught: LearnedTemplates, table: Table, take: int, end: int, recent_best: Singles
) -> None:
    """Fill in the match's lead over other matches that end about here, and over other gestures that are under way."""
    score = table.scores[end % RING_FRAMES, take]
    prefixes = table.prefixes[(end + LOOK_AHEAD) % RING_FRAMES]
    own = rival = rival_of_hands = under_way = 0.0
    for other, gesture in enumerate(taught.gesture):
        if gesture == taught.gesture[take]:
            own = max(own, recent_best[other])
        elif gesture >= 0 and taught.is_paired[other] != taught.is_paired[take]:
            rival_of_hands = max(rival_of_hands, recent_best[other])
        elif gesture >= 0:
            rival = max(rival, recent_best[other])
            under_way = max(under_way, prefixes[other])
    record.score = 6 * score - 4
    record.peak = _lead(score, recent_best[take])
    record.own_lead = _lead(score, own)
    record.lead = _lead(score, rival)
    record.lead_of_hands = _lead(score, rival_of_hands)
    record.under_way = _lead(score, under_way)
    first, second = taught.siblings[take]  # counted from the take, so both are 0 if it has none
    record.support = _lead(score, (recent_best[take + first] + recent_best[take + second]) / 2) if first else 0
    record.siblings = (first != 0) + (first != second) / 2
    record.pose = taught.is_pose[take]
    record.paired = taught.is_paired[take]


@subkernel
def _lead(score: float, other: float) -> float:
    """Return how far a score is above another, scaled and capped for the verifier."""
    return min(8 * (score - other), 2.5)


@subkernel
def _measure_earlier_matches(record: Record, taught: LearnedTemplates, table: Table, take: int, path: Ints) -> None:
    """Fill in what matched before the match began: it may be the way back from that, or what this hand always does."""
    score = table.scores[path[-1] % RING_FRAMES, take]
    oldest = max(path[-1] - OLDEST, 0)
    rival = own = usual = 0.0
    for frame in range(max(path[0] - LOOK_BACK_2S, oldest), path[0] + 1):
        leader = table.leaders[frame % RING_FRAMES]
        if taught.gesture[leader] != taught.gesture[take]:
            rival = max(rival, table.scores[frame % RING_FRAMES, leader])
        own = max(own, table.scores[frame % RING_FRAMES, take])
        usual += table.scores[frame % RING_FRAMES, take] / LOOK_BACK_2S
    record.rival_before = _lead(score, rival)
    record.own_before = _lead(score, own)
    record.usual = 4 * (score - usual)


@subkernel
def _measure_surroundings(record: Record, trail: Records, path: Ints) -> None:
    """Fill in how the hand moved before and after the match: how briskly, how far down, and how far along its way."""
    start = trail[path[0] % RING_FRAMES, 0]
    end = trail[path[-1] % RING_FRAMES, 0]
    after = trail[(path[-1] + LOOK_AHEAD) % RING_FRAMES, 0]
    frames = path[-1] - path[0] + 1
    speed = math.log((end.travel - start.travel) / frames + SPEED_FLOOR)
    record.speed = speed + 2.5
    for n, length in enumerate((*LOOK_BACK, LOOK_AHEAD)):
        # The trail at the two ends of the period: each of LOOK_BACK before the start, and then the one after the end.
        first = trail[max(path[0] - length, path[-1] - OLDEST, 0) % RING_FRAMES, 0] if n < len(LOOK_BACK) else end
        last = start if n < len(LOOK_BACK) else after
        record.background_speed[n] = math.log((last.travel - first.travel) / length + SPEED_FLOOR) - speed
        record.fall[n] = math.tanh((last.path[1] - first.path[1]) / 2)
        for point in range(2):  # the palm, and the fingertip
            x = 2 * point
            y = 2 * point + 1
            across = end.path[x] - start.path[x]
            down = end.path[y] - start.path[y]
            along = (last.path[x] - first.path[x]) * across + (last.path[y] - first.path[y]) * down
            record.along[n, point] = math.tanh(along / (across**2 + down**2 + 0.3))
            record.across[point] = math.tanh(abs(across) / 2)
            record.down[point] = math.tanh(down / 2)
    record.blanks[0] = (start.blanks - trail[(path[0] - LOOK_BACK_SHORT) % RING_FRAMES, 0].blanks) / LOOK_BACK_SHORT
    record.blanks[1] = (end.blanks - start.blanks) / frames
    record.blanks[2] = (after.blanks - end.blanks) / LOOK_AHEAD


@subkernel
def _measure_timing(record: Record, rows: Records, gaps: Ints, path: Ints) -> None:
    """Fill in the log ratios to the take's of the whole duration, and of the step to each row."""
    record.time = math.log((path[-1] - path[0] + 1) / (gaps.sum() + 1))
    record.uneven_time = abs(record.time)
    record.duration = math.log((gaps.sum() + 1) / 25)
    for row in range(1, ROWS):
        pace = math.log((path[row] - path[row - 1] + 1) / (gaps[row - 1] + 1))
        for hand in range(rows.shape[1]):
            rows[row, hand].pace = pace
            rows[row, hand].uneven = abs(pace)


@subkernel
def _measure_paths(record: Record, rows: Records, taught: Records, trail: Records, path: Ints) -> None:
    """Fill in how the paths of the palm and the fingertip agree with the take's, in size and in form."""
    forms = np.empty((2, ROWS, 2))  # the match's path, and the take's
    for point in range(2):  # the palm, and the fingertip
        for row in range(ROWS):
            for axis in range(2):
                forms[0, row, axis] = trail[path[row] % RING_FRAMES].path[2 * point + axis]
                forms[1, row, axis] = taught[row].path[2 * point + axis]
        size = _normalise(forms[0])
        taught_size = _normalise(forms[1])
        record["size"][point] = math.log(size / taught_size)
        record.taught_size[point] = math.log(taught_size)
        record.uneven_size[point] = abs(record["size"][point])
        record.form[point] = 0
        for row in range(ROWS):
            actual = forms[0, row]
            wanted = forms[1, row]
            rows[row].position_error[point] = norm(actual[0] - wanted[0], actual[1] - wanted[1])
            record.form[point] += (actual[0] * wanted[0] + actual[1] * wanted[1]) / ROWS


@subkernel
def _normalise(points: Floats) -> float:
    """Centre the points in place, divide them by their RMS radius, and return that. It is at least LEAST_SIZE."""
    square = LEAST_SIZE**2
    for axis in range(2):
        mean = points[:, axis].sum() / ROWS
        for row in range(ROWS):
            points[row, axis] -= mean
            square += points[row, axis] ** 2 / ROWS
    radius = square**0.5
    for row in range(ROWS):
        for axis in range(2):
            points[row, axis] /= radius
    return float(radius)


@subkernel
def _measure_looks(
    record: Record, rows: Records, taught: LearnedTemplates, take: int, hand: int, features: Singles, path: Ints
) -> None:
    """Fill in how the hand differs from the take's: in its fingers however it is turned, outright, and by its tilt."""
    cos = sin = record.hanging = record.agreement = 0.0
    for row in range(ROWS):
        actual = features[path[row] % RING_FRAMES, hand]
        wanted = taught.looks[take, row, hand]
        rows[row].disagreement = 4 * (1 - taught.agreement[take, row, hand])
        rows[row].unseen = 1 - actual[SEEN]
        record.agreement += 1 / ROWS - rows[row].disagreement / ROWS
        if actual[SEEN]:
            rows[row].fingers = _distance(actual, wanted, DISTANCES, NORMAL) / 3
            rows[row].shape = _distance(actual, wanted, SHAPE, DISTANCES) / 4
        for x in range(SHAPE, DISTANCES, 3):  # each landmark's x, which its y follows
            cos += actual[x] * wanted[x] + actual[x + 1] * wanted[x + 1]
            sin += actual[x] * wanted[x + 1] - actual[x + 1] * wanted[x]
        record.hanging -= actual[SHAPE + 1] / ROWS  # the wrist is above the palm
    record.tilt = 2 * abs(math.atan2(sin, cos))


@subkernel
def _distance(a: Singles, b: Singles, first: int, end: int) -> float:
    """Return the distance between two frames, in the features from `first` up to `end`."""
    total = 0.0
    for n in range(first, end):
        total += (a[n] - b[n]) ** 2
    return float(total**0.5)


@subkernel
def _measure_partner(rows: Records, taught: Records, features: Singles, trail: Records, path: Ints) -> None:
    """Fill in how the partner's place beside the hand differs from the take's, and how its distance does."""
    for row in range(ROWS):
        if features[path[row] % RING_FRAMES, 0, SEEN] and features[path[row] % RING_FRAMES, 1, SEEN]:
            across, down = _partner_offset(trail[path[row] % RING_FRAMES])
            taught_across, taught_down = _partner_offset(taught[row])
            for hand in range(2):
                rows[row, hand].apart = math.log1p(norm(across - taught_across, down - taught_down))
                rows[row, hand].distance = math.log((norm(across, down) + 1) / (norm(taught_across, taught_down) + 1))


@subkernel
def _partner_offset(hands: Records) -> tuple[float, float]:
    """Return how far across and down the second hand is from the first, in lengths of the larger palm."""
    size = max(hands[0]["size"], hands[1]["size"])
    across = (hands[1].picture[0] - hands[0].picture[0]) / size
    down = (hands[1].picture[1] - hands[0].picture[1]) / size
    return across, down
