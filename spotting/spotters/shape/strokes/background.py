"""Background motion: how briskly the hand has moved lately.

A gesture that is meant stands out from that, as it would from a threshold model.
"""

import math

import numpy as np

from spotting.arrays import Floats
from spotting.kernels import subkernel

WINDOW_S = 0.095  # each speed is taken over at least this time
SHORT_S = 6.0  # the shorter of the two periods before a match with which it is compared
LONG_S = 15.0  # the longer period
KEPT_SPEEDS = 256  # enough for LONG_S before a long gesture
SPEED_FLOOR = 0.2  # palm lengths a second, added to speeds so that those within the tracker's noise are alike


class BackgroundMotion:
    """The hand's latest speeds, oldest first.

    It outlasts a path: someone who talks is as lively after a change of hand as before it.
    """

    def __init__(self) -> None:
        self.speeds = np.zeros((KEPT_SPEEDS, 2))  # each row has a time, and palm lengths a second
        self._window_start = -math.inf
        self._window_travel = 0.0

    def add(self, t: float, travel: float) -> None:
        """Note that by the time `t` the hand has moved another `travel` palm lengths."""
        self._window_travel += travel
        if t - self._window_start > WINDOW_S:
            self.speeds[:-1] = self.speeds[1:]
            self.speeds[-1] = t, self._window_travel / (t - self._window_start)
            self._window_start = t
            self._window_travel = 0.0


@subkernel
def background_before(speeds: Floats, start: float, reported_until: float, speed: float) -> tuple[float, float, float]:
    """Return the peak and the RMS speed over the SHORT_S before a match's `start`, and the RMS over the LONG_S.

    Each is a log ratio to the match's own `speed`. Motion up to the time `reported_until` doesn't count, since a
    gesture was reported then.
    """
    peak = short_mean_square = long_mean_square = 0.0
    for n in range(len(speeds)):
        t = speeds[n, 0]
        past_speed = speeds[n, 1]
        if max(start - LONG_S, reported_until) < t <= start:
            long_mean_square += past_speed * past_speed * WINDOW_S / LONG_S
            if t > start - SHORT_S:
                peak = max(peak, past_speed)
                short_mean_square += past_speed * past_speed * WINDOW_S / SHORT_S
    log_speed = math.log(speed + SPEED_FLOOR)
    peak_ratio = math.log(peak + SPEED_FLOOR) - log_speed
    short_ratio = math.log(short_mean_square**0.5 + SPEED_FLOOR) - log_speed
    long_ratio = math.log(long_mean_square**0.5 + SPEED_FLOOR) - log_speed
    return peak_ratio, short_ratio, long_ratio
