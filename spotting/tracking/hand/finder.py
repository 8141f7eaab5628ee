"""Gets the most out of the two networks: where to point them, and how to light the picture."""

import math
from collections import deque

import cv2
import numpy as np

from spotting.arrays import Image
from spotting.tracking.hand.networks import LandmarkModel, PalmDetector
from spotting.tracking.hand.skeleton import Region, Skeleton
from spotting.tracking.mounting import Zone

LEAST_PALM_SCORE = 0.2  # low, because the landmark model is the better judge
LIKELY_PALM_SCORE = 0.5  # from which a palm is tried though another hand has just been found
LEAST_GLIMPSE = 0.015  # the presence at which a palm is worth a second, better framed look
LEAST_NEW_PRESENCE = 0.9  # to take up a hand; lower finds hands in faces and curtains
PALMS_TRIED = 2
NO_HAND = 0.01  # the presence below which a palm is something else, such as a face, and is left alone for a while
SEARCHES_LEFT_ALONE = 12
WELL_LIT = 120  # the grey level to which a dark hand is raised
MOST_LIFT = 0.45  # the smallest gamma; stronger lifts only amplify noise


class Finder:
    """Counts its network runs, so that the tracker can ration them."""

    def __init__(self, zone: Zone | None) -> None:
        self._zone = zone
        self._palms = PalmDetector()
        self._landmarks = LandmarkModel()
        self._false_palms: deque[list[Region]] = deque(maxlen=SEARCHES_LEFT_ALONE)
        self.runs = 0

    def read(self, frame: Image, region: Region, level: bool = True) -> Skeleton:
        """The skeleton in a region that should hold a hand."""
        self.runs += 1
        picture = region.crop(frame, LandmarkModel.PIXELS, cv2.BORDER_REPLICATE)
        return self._landmarks(levelled(picture) if level else picture, region)

    def search(self, frame: Image, window: Region, known: list[Skeleton], lift: bool) -> list[Skeleton]:
        """The hands in the window, other than the known ones."""
        self.runs += 1
        picture = window.crop(frame, PalmDetector.PIXELS, cv2.BORDER_CONSTANT)
        regions = self._palms(lifted(picture, 0.55) if lift else picture, window, LEAST_PALM_SCORE)
        unknown = [
            region
            for region in regions
            if all(math.dist(region.centre, skeleton.region.centre) > skeleton.size for skeleton in known)
            and self.is_near_zone(region, frame, 1 / 3)
        ]
        false_palms = [palm for some in self._false_palms for palm in some]
        self._false_palms.append([])
        found: list[Skeleton] = []
        for nth, region in enumerate(unknown):
            if nth >= PALMS_TRIED + len(found) or (found and region.score < LIKELY_PALM_SCORE):
                break
            if any(_same_place(region, palm) for palm in false_palms):
                self.runs += 1  # so that what this saves isn't spent on more searches
                continue
            skeleton = self.read(frame, region)
            if skeleton.presence < NO_HAND:
                self._false_palms[-1].append(region)
            if skeleton.presence > LEAST_GLIMPSE:
                skeleton = self.read(frame, skeleton.region)
            if skeleton.presence > LEAST_NEW_PRESENCE and not any(
                same_hand(skeleton, other) for other in known + found
            ):
                found.append(skeleton)
        return found

    def is_near_zone(self, region: Region, frame: Image, sides: float) -> bool:
        """Within so many times the region's side. A hand that is well outside isn't worth following."""
        width = frame.shape[1] / len(frame)
        return not self._zone or self._zone.holds(
            width - region.centre[0], region.centre[1], width, sides * region.side
        )


def _same_place(one: Region, other: Region) -> bool:
    return math.dist(one.centre, other.centre) < 0.15 * one.side and 0.7 < one.side / other.side < 1 / 0.7


def same_hand(one: Skeleton, other: Skeleton) -> bool:
    return math.dist(one.palm, other.palm) < 0.7 * max(one.size, other.size)


def brightness(picture: Image) -> float:
    """The grey level of the middle of a hand's picture, where the palm is."""
    side = len(picture)
    middle = picture[side * 9 // 20 : side * 7 // 10 : 4, side * 2 // 5 : side * 3 // 5 : 4]
    return float(np.median(middle.mean(axis=2)))


def levelled(picture: Image) -> Image:
    """Expose for the hand and not the room. Cameras underexpose dark skin and anything before a window."""
    grey = max(brightness(picture), 1)
    if grey >= WELL_LIT:
        return picture
    return lifted(picture, max(math.log(WELL_LIT / 255) / math.log(grey / 255), MOST_LIFT))


def lifted(picture: Image, gamma: float) -> Image:
    return cv2.LUT(picture, (255 * np.linspace(0, 1, 256) ** gamma).astype(np.uint8))
