"""The starters' strokes, in the notation of `synthetic/strokes.py`."""

import math
from collections.abc import Sequence

from spotting.synthetic.strokes import curve, drawn
from spotting.track import Track

CENTRE = (2 / 3, 0.45)  # frame heights, in a 4:3 picture


def _ring(start_degrees: int, clockwise: bool, width: int = 100) -> str:
    """Return a stroke that goes once round an ellipse, from an angle measured clockwise from the top."""
    direction = 1 if clockwise else -1
    points = []
    for degrees in range(0, 361, 30):
        angle = math.radians(start_degrees + direction * degrees)
        x = width / 2 * math.sin(angle)
        y = -50 * math.cos(angle)
        points.append(f"{x:.0f},{y:.0f}")
    return " ".join(points)


# Each digit's first form is Palm's Graffiti; the others are usual in handwriting, drawn without lifting.
DIGITS = {
    "0": [_ring(0, False, 70), _ring(-50, False, 65), _ring(40, False, 70), _ring(0, True, 70), _ring(-20, True, 60)],
    "1": [
        "0,0 0,100",
        "0,35 30,0! 30,100",
        "5,30 32,0! 32,100! 2,100! 64,100",
        "18,28 32,0! 32,100! 16,98! 50,100",
    ],
    "2": [
        "3,25 14,5 35,0 55,10 58,32 35,65 0,100! 68,100",
        "0,16 24,1 48,8 46,46 4,100! 72,98",
        "8,38 4,18 20,1 44,4 52,30 42,68 20,97 2,92 12,80 38,92 70,98",
    ],
    "3": [
        "3,12 28,0 52,9 51,34 22,48! 52,56 60,80 36,100 0,90",
        "0,0 58,0! 20,42! 48,46 62,70 40,98 0,90",
    ],
    "4": [
        "0,0 0,100! 65,100",
        "6,0 0,100! 72,96",
        "15,0 0,58! 68,58! 52,10! 52,100",
        "22,0 0,58! 62,56! 38,28! 38,100",
        "48,0 0,65! 70,65! 48,0! 48,100",
        "72,65 0,65! 50,0! 50,100",
        "50,100 50,0! 0,65! 72,65",
    ],
    "5": [
        "60,0 8,0! 4,44! 32,38 58,54 58,84 30,100 0,90",
        "58,8 32,0 6,12 8,38 34,49 58,62 56,90 28,100 0,90",
        "8,0 4,44! 32,38 58,54 58,84 30,100 0,90! 8,0! 62,0",
        "12,0 4,48! 34,42 56,58 54,86 28,100 0,92! 12,2! 68,0",
    ],
    "6": [
        "50,0 20,18 2,55 6,88 32,100 56,86 54,60 30,52 4,68",
        "62,2 26,4 4,34 2,74 26,100 58,92 68,64 44,44 4,52",
        "58,10 36,0 10,18 0,58 10,92 36,100 58,82 50,56 24,54 8,74 14,94",
    ],
    "7": [
        "0,0 65,0! 20,100",
        "0,0 60,0! 58,100",
        "0,0 62,0! 25,100! 12,52! 68,52",
        "0,0 48,0! 42,100! 8,52! 72,52",
    ],
    "8": [
        "55,12 32,0 8,12 12,36 32,50 55,68 52,92 30,100 6,90 8,66 32,48 52,30 55,8",
        "30,50 8,32 10,8 30,0 52,10 50,34 30,50 6,68 8,92 30,100 54,90 52,66 30,50",
        "30,50 52,32 50,8 30,0 8,10 10,34 30,50 54,68 52,92 30,100 6,90 8,66 30,50",
        "30,0 8,12 12,36 32,50 55,68 52,92 30,100 6,90 8,66 32,48 52,30 50,8 30,0",
        "8,14 30,0 54,12 50,36 30,50 6,68 8,92 30,100 54,90 52,66 30,48 10,32 8,10",
    ],
    "9": [
        "55,10 30,0 4,14 4,38 28,46 50,30 56,6! 54,100",
        "48,2 22,0 2,16 8,38 30,40 46,24 48,2! 44,100",
        "56,14 32,0 4,14 6,40 32,46 58,20! 58,62 46,92 22,100 2,88",
        "52,10 28,0 2,16 8,42 34,44 56,14! 56,64 44,94 20,100 0,90",
        "54,38 28,48 2,34 8,8 34,0 56,16 58,58 46,92 22,100 2,88",
    ],
}

# Shapes that a talking hand doesn't make: each has sharp corners or a crossing.
SLIDES = {
    "next": ["0,0 85,50! 0,100"],
    "previous": ["85,0 0,50! 85,100"],
    "first": ["0,100 50,0! 100,100! 0,100"],
    "last": ["0,0 100,0! 0,100! 100,100"],
    "quit": ["0,0 100,100! 100,0! 0,100"],
}

SWIPES = {
    "swipe_left": ["120,0 0,0", "120,10 60,0 0,10", "120,0 60,10 0,0"],
    "swipe_right": ["0,0 120,0", "0,10 60,0 120,10", "0,0 60,10 120,0"],
    "swipe_up": ["0,110 0,0"],
    "swipe_down": ["0,0 0,110"],
    "circle_cw": [_ring(start, True) for start in (0, 90, 180, 270)],
    "circle_ccw": [_ring(start, False) for start in (0, 90, 180, 270)],
}


def takes_of(strokes: Sequence[str], height: float, speed: float, centre: Sequence[float] = CENTRE) -> list[Track]:
    """Return a take of each stroke.

    `height` is the height of the strokes' grid in frame heights, and `speed` is the hand's in frame heights a second.
    """
    return [drawn(curve(stroke) * height + centre, speed) for stroke in strokes]
