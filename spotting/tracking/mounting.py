"""How a camera is mounted: what must be done to its pictures, and in which part of them hands count."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

import numpy as np

from spotting.arrays import Image
from spotting.errors import InputError
from spotting.landmarks import MIDDLE_KNUCKLE, WRIST
from spotting.track import Sample

Rotation = Literal[0, 90, 180, 270]
OUTSIDE_S = 0.5  # a hand still counts for this long after it has left the zone, since a swipe may carry it out


class Zone(NamedTuple):
    """The part of the picture in which hands count.

    Its edges are shares of the picture's width and height, with the picture upright and as seen in a mirror.
    """

    left: float = 0
    top: float = 0
    right: float = 1
    bottom: float = 1

    @property
    def is_valid(self) -> bool:
        return 0 <= self.left < self.right <= 1 and 0 <= self.top < self.bottom <= 1

    def contains(self, x: float, y: float, width: float, margin: float = 0) -> bool:
        """Return whether a point is within `margin` of the zone, in a picture of this width. All are in frame heights.

        Where the zone touches an edge of the picture, it also contains what lies beyond that edge.
        """
        is_between_sides = self.left * width - margin <= x <= self.right * width + margin
        is_beyond_open_side = (x < 0 and self.left == 0) or (x > width and self.right == 1)
        y_in_picture = min(max(y, 0), 1)
        return (is_between_sides or is_beyond_open_side) and self.top - margin <= y_in_picture <= self.bottom + margin


@dataclass(frozen=True)
class Mounting:
    mirrored: bool = False  # whether its pictures are a mirror's already
    rotate: Rotation = 0  # degrees clockwise by which they must first be turned
    zone: Zone | None = None

    def __post_init__(self) -> None:
        if self.rotate not in get_args(Rotation):
            raise InputError(f"rotate must be 0, 90, 180 or 270, and not {self.rotate!r:.30}")
        if self.zone and not self.zone.is_valid:
            raise InputError(
                "a zone's left, top, right and bottom go from 0 to 1, such as 0.5,0,1,1 for the right half"
            )

    def width_of(self, picture: Image) -> float:
        """Return the width that the picture has once it is upright, in frame heights."""
        height, width = picture.shape[:2]
        is_on_its_side = self.rotate in (90, 270)
        return float(height / width if is_on_its_side else width / height)

    def upright(self, picture: Image) -> Image:
        """Return the picture as a webcam would give it: upright, and not mirrored."""
        if not self.rotate and not self.mirrored:
            return picture
        turned = np.rot90(picture, -self.rotate // 90)
        return np.ascontiguousarray(turned[:, ::-1] if self.mirrored else turned)


class ZoneFilter:
    """Lets through the hands whose palms are in a zone."""

    def __init__(self, zone: Zone) -> None:
        self._zone = zone
        self._inside_at: dict[float, float] = {}  # when each hand, by its number, was last in the zone

    def hands_in_zone(self, hands: list[Sample], width: float) -> list[Sample]:
        """Return those of a frame's hands that are in the zone or have only just left it, or else one blank sample."""
        t = hands[0].t
        for sample in hands:
            if sample.landmarks is None:
                x = sample.x
                y = sample.y
            else:
                x, y = sample.landmarks[[WRIST, MIDDLE_KNUCKLE], :2].mean(axis=0)
            if sample.seen and self._zone.contains(x, y, width):
                self._inside_at[sample.hand] = t
        self._inside_at = {number: at for number, at in self._inside_at.items() if 0 <= t - at <= OUTSIDE_S}
        counted = [sample for sample in hands if sample.seen and sample.hand in self._inside_at]
        return counted or [Sample(t)]
