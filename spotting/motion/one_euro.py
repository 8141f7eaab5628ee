"""The 1€ filter of Casiez, Roussel and Vogel (CHI 2012): it smooths a slow point much, and a quick one little."""

import math

SPEED_CUTOFF_HZ = 1.0  # the cutoff with which the point's velocity is smoothed


class OneEuroFilter:
    """Smooths a point, given as a complex number. The cutoff is `still_hz`, plus `beta` times the point's speed."""

    def __init__(self, t: float, point: complex, still_hz: float, beta: float) -> None:
        self.point = point
        self._t = t
        self._velocity = 0j
        self._still_hz = still_hz
        self._beta = beta

    def update(self, t: float, point: complex) -> complex:
        seconds = t - self._t
        if seconds > 0:
            velocity = (point - self.point) / seconds
            self._velocity += _smoothing_weight(SPEED_CUTOFF_HZ, seconds) * (velocity - self._velocity)
            cutoff_hz = self._still_hz + self._beta * abs(self._velocity)
            self.point += _smoothing_weight(cutoff_hz, seconds) * (point - self.point)
            self._t = t
        return self.point


def _smoothing_weight(cutoff_hz: float, seconds: float) -> float:
    """Return the weight of a new value in a low-pass filter."""
    return 1 / (1 + 1 / (math.tau * cutoff_hz * seconds))
