"""Made-up hand motion."""

import numpy as np
from hypothesis.strategies import integers

from spotting import spot
from spotting.formats.labels import Label
from spotting.spotters.registry import make_spotter
from spotting.synthetic.strokes import curve, drawn
from spotting.track import Track
from spotting.vocabulary import Vocabulary
from spotting.vocabulary.starters.strokes import DIGITS, SLIDES

seeds = integers(0, 2**32).map(np.random.default_rng)

GRAFFITI = {digit: forms[0] for digit, forms in DIGITS.items()}
HEART = "50,100 8,50 8,10 32,2 50,28! 68,2 92,10 92,50 50,100"
ZIGZAG = "0,0 30,100! 60,0! 90,100! 120,0"
CORNER = "0,0 130,0! 130,100"
RIGHT, LEFT = "0,0 130,0", "130,0 0,0"


class Script:
    """Builds a track move by move, and labels what it draws."""

    def __init__(self, fps=30, jitter=0.001, seed=0):
        self.fps, self._jitter, self._rng = fps, jitter, np.random.default_rng(seed)
        self.points, self.labels = [], []

    @property
    def now(self):
        return len(self.points) / self.fps

    def rest(self, seconds, at=None):
        self.points += [self.points[-1] if at is None else at] * round(seconds * self.fps)
        return self

    def away(self, seconds=0.7):
        return self.rest(seconds, (np.nan, np.nan))

    def along(self, points, speed=0.6, ease=1):
        self.points += drawn(np.array(points, float), speed, ease, self.fps).xy.tolist()
        return self

    def move(self, to, speed=0.6):
        return self.along([self.points[-1], np.add(to, 1e-6)], speed)

    def draw(self, stroke, name="", height=0.32, centre=(0.66, 0.45), speed=0.55, before=0.4, after=0.5, ease=1):
        """Go to the stroke's start, or turn up there, and draw it between two rests."""
        points = curve(stroke) * height + centre
        if self.points and not np.isnan(self.points[-1][0]):
            self.move(points[0], speed)
        start = self.rest(before, points[0]).now
        self.along(points, speed, ease)
        self.labels.append(Label(name, start, self.now))
        return self.rest(after)

    @property
    def track(self):
        xy = np.array(self.points) + self._rng.normal(0, self._jitter, (len(self.points), 2))
        return Track.through(np.arange(len(xy)) / self.fps, xy)


def take(stroke, seed=0, fps=30, **manner):
    return Script(fps, seed=seed).draw(stroke, **{"before": 0, "after": 0} | manner).track


def taught(strokes, takes=1, **manner):
    return Vocabulary(
        {name: {str(n): take(stroke, n, **manner) for n in range(takes)} for name, stroke in strokes.items()}
    )


def alphabet(count, takes=1):
    """Different zigzags through a 3 × 3 grid, each named by its stroke."""
    rng, strokes = np.random.default_rng(0), set()
    while len(strokes) < count:
        strokes.add("! ".join(f"{n % 3 * 50},{n // 3 * 50}" for n in rng.permutation(9)[:6]))
    return taught({stroke: stroke for stroke in sorted(strokes)}, takes)


def spotted(vocabulary, track, method="shape", **settings):
    return [found.gesture for found in spot(make_spotter(vocabulary, method, settings), track)]


def slide_gestures(*gestures):
    """The hand comes for each, and leaves again."""
    script = Script().away(0.5)
    for gesture in gestures:
        script.draw(SLIDES[gesture][0], centre=(0.9, 0.35), speed=0.7, after=0.7).away(0.6)
    return script.track
