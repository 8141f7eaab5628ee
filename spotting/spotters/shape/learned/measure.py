"""What the verifier is told of a match, besides the vectors along its path."""

import math

import numpy as np

from spotting.arrays import Floats, Ints, Record, Records, Singles
from spotting.kernels import kernel, norm
from spotting.spotters.shape.learned.features import DISTANCES, NORMAL, SEEN, SHAPE
from spotting.spotters.shape.learned.table import KEPT, ROWS, Table
from spotting.spotters.shape.learned.templates import Templates

LOOK_AHEAD = 3  # frames for which the hand is watched after a match's end; they add to every delay
LOOK_BACK = (10, 25, 50, 125)  # frames before its start
OLDEST = 215  # frames before its end that the rings still have
LATELY = 10  # frames before its end, within which other takes' matches are its rivals
LEAST_SIZE = 0.15  # palm lengths; a smaller path has no form
STILL = 0.02  # palm lengths a frame

# What each measure means is said where it is taken. Those that come in twos are of the palm and the index fingertip.
ROW_MEASURES = np.dtype(
    [("strays", "f4", 2)]
    + [(name, "f4") for name in ("pace", "uneven", "fingers", "shape", "unseen", "apart", "distance", "disagreement")]
)
MEASURES = np.dtype(
    [(name, "f4") for name in ("score", "peak", "own_lead", "lead", "lead_of_hands", "support", "under_way")]
    + [(name, "f4") for name in ("rival_before", "own_before", "usual", "siblings", "pose", "paired", "agreement")]
    + [(name, "f4") for name in ("time", "uneven_time", "duration", "speed", "tilt", "hanging")]
    + [(name, "f4", 2) for name in ("size", "uneven_size", "taught_size", "form", "across", "down")]
    + [(name, "f4", len(LOOK_BACK) + 1) for name in ("bustle", "fall")]
    + [("along", "f4", (len(LOOK_BACK) + 1, 2)), ("blanks", "f4", 3)]
)


@kernel
def measure(
    taught: Templates, table: Table, features: Singles, trail: Records, takes: Ints, paths: Ints
) -> tuple[Records, Records]:
    """The measures of each match's rows and hands, and those of each whole match. They are in order of their ends."""
    rows = np.zeros((len(takes), ROWS, trail.shape[1]), ROW_MEASURES)
    measures = np.zeros(len(takes), MEASURES)
    lately = np.empty(len(taught.gesture), np.float32)
    for n, take in enumerate(takes):
        path = paths[n]
        if n == 0 or path[-1] != paths[n - 1, -1]:
            _best_scores(table, path[-1] - LATELY, path[-1] + LOOK_AHEAD, lately)
        _standing(measures[n], taught, table, take, path[-1], lately)
        _earlier(measures[n], taught, table, take, path)
        _surroundings(measures[n], trail, path)
        _timing(measures[n], rows[n], taught.gaps[take], path)
        for hand in range(taught.is_paired[take], -1, -1):  # the first hand's measures of the whole are kept
            _geometry(measures[n], rows[n, :, hand], taught.trail[take, :, hand], trail[:, hand], path)
            _looks(measures[n], rows[n, :, hand], taught, take, hand, features, path)
        if taught.is_paired[take]:
            _relation(rows[n], taught.trail[take], features, trail, path)
    return rows, measures


@kernel
def _best_scores(table: Table, first: int, last: int, best: Singles) -> None:
    best[:] = 0
    for frame in range(first, last + 1):
        scores = table.scores[frame % KEPT]
        for take in range(len(best)):
            best[take] = max(best[take], scores[take])


@kernel
def _standing(m: Record, taught: Templates, table: Table, take: int, end: int, lately: Singles) -> None:
    """Its lead over other matches that end about here, and over other gestures that are under way."""
    score = table.scores[end % KEPT, take]
    prefixes = table.prefixes[(end + LOOK_AHEAD) % KEPT]
    own = rival = rival_of_hands = under_way = 0.0
    for other, gesture in enumerate(taught.gesture):
        if gesture == taught.gesture[take]:
            own = max(own, lately[other])
        elif gesture >= 0 and taught.is_paired[other] != taught.is_paired[take]:
            rival_of_hands = max(rival_of_hands, lately[other])
        elif gesture >= 0:
            rival = max(rival, lately[other])
            under_way = max(under_way, prefixes[other])
    m.score = 6 * score - 4
    m.peak = _lead(score, lately[take])
    m.own_lead = _lead(score, own)
    m.lead = _lead(score, rival)
    m.lead_of_hands = _lead(score, rival_of_hands)
    m.under_way = _lead(score, under_way)
    first, second = taught.siblings[take]
    m.support = _lead(score, (lately[take + first] + lately[take + second]) / 2) if first else 0
    m.siblings = (first != 0) + (first != second) / 2
    m.pose = taught.is_pose[take]
    m.paired = taught.is_paired[take]


@kernel
def _lead(score: float, other: float) -> float:
    return min(8 * (score - other), 2.5)


@kernel
def _earlier(m: Record, taught: Templates, table: Table, take: int, path: Ints) -> None:
    """What matched before it began: it may be the way back from that, or what this hand always does."""
    score = table.scores[path[-1] % KEPT, take]
    oldest = max(path[-1] - OLDEST, 0)
    rival = own = usual = 0.0
    for frame in range(max(path[0] - LOOK_BACK[2], oldest), path[0] + 1):
        leader = table.leaders[frame % KEPT]
        if taught.gesture[leader] != taught.gesture[take]:
            rival = max(rival, table.scores[frame % KEPT, leader])
        own = max(own, table.scores[frame % KEPT, take])
        usual += table.scores[frame % KEPT, take] / LOOK_BACK[2]
    m.rival_before = _lead(score, rival)
    m.own_before = _lead(score, own)
    m.usual = 4 * (score - usual)


@kernel
def _surroundings(m: Record, trail: Records, path: Ints) -> None:
    """How the hand moved before and after it: how briskly beside it, how far down, and how far along its way."""
    start = trail[path[0] % KEPT, 0]
    end = trail[path[-1] % KEPT, 0]
    after = trail[(path[-1] + LOOK_AHEAD) % KEPT, 0]
    frames = path[-1] - path[0] + 1
    speed = math.log((end.travel - start.travel) / frames + STILL)
    m.speed = speed + 2.5
    for n, length in enumerate((*LOOK_BACK, LOOK_AHEAD)):
        first = trail[max(path[0] - length, path[-1] - OLDEST, 0) % KEPT, 0] if n < len(LOOK_BACK) else end
        last = start if n < len(LOOK_BACK) else after
        m.bustle[n] = math.log((last.travel - first.travel) / length + STILL) - speed
        m.fall[n] = math.tanh((last.path[1] - first.path[1]) / 2)
        for point in range(2):
            x = 2 * point
            y = 2 * point + 1
            across = end.path[x] - start.path[x]
            down = end.path[y] - start.path[y]
            along = (last.path[x] - first.path[x]) * across + (last.path[y] - first.path[y]) * down
            m.along[n, point] = math.tanh(along / (across**2 + down**2 + 0.3))
            m.across[point] = math.tanh(abs(across) / 2)
            m.down[point] = math.tanh(down / 2)
    m.blanks[0] = (start.blanks - trail[(path[0] - LOOK_BACK[0]) % KEPT, 0].blanks) / LOOK_BACK[0]
    m.blanks[1] = (end.blanks - start.blanks) / frames
    m.blanks[2] = (after.blanks - end.blanks) / LOOK_AHEAD


@kernel
def _timing(m: Record, rows: Records, gaps: Ints, path: Ints) -> None:
    """Log ratios to the take's: of the whole duration, and of the step to each row."""
    m.time = math.log((path[-1] - path[0] + 1) / (gaps.sum() + 1))
    m.uneven_time = abs(m.time)
    m.duration = math.log((gaps.sum() + 1) / 25)
    for row in range(1, ROWS):
        pace = math.log((path[row] - path[row - 1] + 1) / (gaps[row - 1] + 1))
        for hand in range(rows.shape[1]):
            rows[row, hand].pace = pace
            rows[row, hand].uneven = abs(pace)


@kernel
def _geometry(m: Record, rows: Records, taught: Records, trail: Records, path: Ints) -> None:
    """How the paths of the palm and the fingertip agree with the take's, in size and in form."""
    forms = np.empty((2, ROWS, 2))
    for point in range(2):
        for row in range(ROWS):
            for axis in range(2):
                forms[0, row, axis] = trail[path[row] % KEPT].path[2 * point + axis]
                forms[1, row, axis] = taught[row].path[2 * point + axis]
        size = _normalise(forms[0])
        taught_size = _normalise(forms[1])
        m["size"][point] = math.log(size / taught_size)
        m.taught_size[point] = math.log(taught_size)
        m.uneven_size[point] = abs(m["size"][point])
        m.form[point] = 0
        for row in range(ROWS):
            made = forms[0, row]
            shown = forms[1, row]
            rows[row].strays[point] = norm(made[0] - shown[0], made[1] - shown[1])
            m.form[point] += (made[0] * shown[0] + made[1] * shown[1]) / ROWS


@kernel
def _normalise(points: Floats) -> float:
    """Centre them, divide them by their RMS radius, and return that."""
    square = LEAST_SIZE**2
    for axis in range(2):
        mean = points[:, axis].sum() / ROWS
        for row in range(ROWS):
            points[row, axis] -= mean
            square += points[row, axis] ** 2 / ROWS
    points /= square**0.5
    return float(square**0.5)


@kernel
def _looks(m: Record, rows: Records, taught: Templates, take: int, hand: int, features: Singles, path: Ints) -> None:
    """How the hand itself differs from the take's: in its fingers however it is turned, outright, and by its tilt."""
    cos = sin = m.hanging = m.agreement = 0.0
    for row in range(ROWS):
        made = features[path[row] % KEPT, hand]
        shown = taught.looks[take, row, hand]
        rows[row].disagreement = 4 * (1 - taught.agreement[take, row, hand])
        rows[row].unseen = 1 - made[SEEN]
        m.agreement += 1 / ROWS - rows[row].disagreement / ROWS
        if made[SEEN]:
            rows[row].fingers = _distance(made, shown, DISTANCES, NORMAL) / 3
            rows[row].shape = _distance(made, shown, SHAPE, DISTANCES) / 4
        for x in range(SHAPE, DISTANCES, 3):
            cos += made[x] * shown[x] + made[x + 1] * shown[x + 1]
            sin += made[x] * shown[x + 1] - made[x + 1] * shown[x]
        m.hanging -= made[SHAPE + 1] / ROWS  # the wrist is above the palm
    m.tilt = 2 * abs(math.atan2(sin, cos))


@kernel
def _distance(a: Singles, b: Singles, first: int, end: int) -> float:
    total = 0.0
    for n in range(first, end):
        total += (a[n] - b[n]) ** 2
    return float(total**0.5)


@kernel
def _relation(rows: Records, taught: Records, features: Singles, trail: Records, path: Ints) -> None:
    """How the partner's place beside the hand differs from the take's, and how its distance does."""
    for row in range(ROWS):
        if features[path[row] % KEPT, 0, SEEN] and features[path[row] % KEPT, 1, SEEN]:
            (across, down) = _beside(trail[path[row] % KEPT])
            (taught_across, taught_down) = _beside(taught[row])
            for hand in range(2):
                rows[row, hand].apart = math.log1p(norm(across - taught_across, down - taught_down))
                rows[row, hand].distance = math.log((norm(across, down) + 1) / (norm(taught_across, taught_down) + 1))


@kernel
def _beside(hands: Records) -> tuple[float, float]:
    size = max(hands[0]["size"], hands[1]["size"])
    return (hands[1].picture[0] - hands[0].picture[0]) / size, (hands[1].picture[1] - hands[0].picture[1]) / size
