"""How briskly the hand has moved lately. A meant gesture stands out from that, as it would from a threshold model."""

import math

import numpy as np

from spotting.arrays import Floats
from spotting.kernels import kernel

WINDOW_S = 0.095  # speeds are taken over at least this time
SHORT_S = 6.0
LONG_S = 15.0
KEPT = 256  # speeds; enough for LONG_S before a long gesture
STILL = 0.2  # palm lengths a second, added to speeds so that those within the tracker's noise are alike


class Bustle:
    """It outlasts a path: someone who talks is as lively after a change of hand as before it."""

    def __init__(self) -> None:
        self.speeds = np.zeros((KEPT, 2))  # the time, and palm lengths a second
        self._since = -math.inf
        self._travel = 0.0

    def add(self, t: float, travel: float) -> None:
        self._travel += travel
        if t - self._since > WINDOW_S:
            self.speeds[:-1] = self.speeds[1:]
            self.speeds[-1] = t, self._travel / (t - self._since)
            self._since = t
            self._travel = 0.0


@kernel
def bustle_before(speeds: Floats, start: float, explained: float, speed: float) -> tuple[float, float, float]:
    """The peak and the RMS speed over SHORT_S, and the RMS over LONG_S, each as a log ratio to a match's `speed`.

    Motion up to the time `explained` doesn't count, since a gesture was reported then.
    """
    peak = short = long = 0.0
    for n in range(len(speeds)):
        t = speeds[n, 0]
        past = speeds[n, 1]
        if max(start - LONG_S, explained) < t <= start:
            long += past * past * WINDOW_S / LONG_S
            if t > start - SHORT_S:
                peak = max(peak, past)
                short = short + past * past * WINDOW_S / SHORT_S
    own = math.log(speed + STILL)
    return math.log(peak + STILL) - own, math.log(short**0.5 + STILL) - own, math.log(long**0.5 + STILL) - own
