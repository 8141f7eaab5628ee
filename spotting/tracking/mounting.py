"""How a camera is mounted: what must be done to its pictures, and in which part of them hands count."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

import numpy as np

from spotting.arrays import Image
from spotting.errors import InputError
from spotting.track import Sample

Rotation = Literal[0, 90, 180, 270]
OUTSIDE_S = 0.5  # for which a hand still counts after it has left the zone, since a swipe may carry it out


class Zone(NamedTuple):
    """Its edges, as shares of the picture's width and height: upright, and as the person sees it in a mirror."""

    left: float = 0
    top: float = 0
    right: float = 1
    bottom: float = 1

    @property
    def is_sound(self) -> bool:
        return 0 <= self.left < self.right <= 1 and 0 <= self.top < self.bottom <= 1

    def holds(self, x: float, y: float, width: float, margin: float = 0) -> bool:
        """A point, in a picture of this width. All are in frame heights."""
        across = self.left * width - margin <= x <= self.right * width + margin
        inside = across or (x < 0 and self.left == 0) or (x > width and self.right == 1)
        return inside and self.top - margin <= min(max(y, 0), 1) <= self.bottom + margin


@dataclass(frozen=True)
class Mounting:
    mirrored: bool = False  # whether its pictures are a mirror's already
    rotate: Rotation = 0  # degrees clockwise by which they must first be turned
    zone: Zone | None = None

    def __post_init__(self) -> None:
        if self.rotate not in get_args(Rotation):
            raise InputError(f"rotate must be 0, 90, 180 or 270, and not {self.rotate!r:.30}")
        if self.zone and not self.zone.is_sound:
            raise InputError(
                "a zone's left, top, right and bottom go from 0 to 1, such as 0.5,0,1,1 for the right half"
            )

    def width_of(self, picture: Image) -> float:
        """In frame heights, once it is upright."""
        height, width = picture.shape[:2]
        return float(height / width if self.rotate % 180 else width / height)

    def upright(self, picture: Image) -> Image:
        """As a webcam would give it."""
        if not self.rotate and not self.mirrored:
            return picture
        turned = np.rot90(picture, -self.rotate // 90)
        return np.ascontiguousarray(turned[:, ::-1] if self.mirrored else turned)


class Gate:
    """Lets through the hands whose palms are in a zone."""

    def __init__(self, zone: Zone) -> None:
        self._zone = zone
        self._inside_at: dict[float, float] = {}  # by the hand's number

    def counted(self, hands: list[Sample], width: float) -> list[Sample]:
        t = hands[0].t
        for hand in hands:
            x, y = (hand.x, hand.y) if hand.landmarks is None else hand.landmarks[[0, 9], :2].mean(axis=0)
            if hand.seen and self._zone.holds(x, y, width):
                self._inside_at[hand.hand] = t
        self._inside_at = {hand: at for hand, at in self._inside_at.items() if 0 <= t - at <= OUTSIDE_S}
        return [hand for hand in hands if hand.seen and hand.hand in self._inside_at] or [Sample(t)]
