"""Gets the most out of the two networks: where to point them, and how to light the picture."""

import math

import cv2
import numpy as np

from spotting.arrays import Image
from spotting.tracking.hand.networks import LandmarkModel, PalmDetector
from spotting.tracking.hand.skeleton import Region, Skeleton

LEAST_PALM_SCORE = 0.2  # low, because the landmark model is the better judge
LEAST_GLIMPSE = 0.1  # the presence at which a palm is worth a second, better framed look
LEAST_NEW_PRESENCE = 0.9  # to take up a hand; lower finds hands in faces and curtains
PALMS_TRIED = 2
WELL_LIT = 120  # the grey level to which a dark hand is raised
MOST_LIFT = 0.45  # the smallest gamma; stronger lifts only amplify noise


class Finder:
    """Counts its network runs, so that the tracker can ration them."""

    def __init__(self) -> None:
        self._palms = PalmDetector()
        self._landmarks = LandmarkModel()
        self.runs = 0

    def read(self, frame: Image, region: Region, level: bool = True) -> Skeleton:
        """The skeleton in a region that should hold a hand."""
        self.runs += 1
        picture = region.crop(frame, LandmarkModel.PIXELS, cv2.BORDER_REPLICATE)
        return self._landmarks(levelled(picture) if level else picture, region)

    def search(self, frame: Image, window: Region, known: list[Skeleton], lift: bool) -> Skeleton | None:
        """A hand in the window, other than the known ones."""
        self.runs += 1
        picture = window.crop(frame, PalmDetector.PIXELS, cv2.BORDER_CONSTANT)
        regions = self._palms(lifted(picture, 0.55) if lift else picture, window, LEAST_PALM_SCORE)
        unknown = [
            region
            for region in regions
            if all(math.dist(region.centre, skeleton.region().centre) > skeleton.size for skeleton in known)
        ]
        for region in unknown[:PALMS_TRIED]:
            skeleton = self.read(frame, region)
            if skeleton.presence > LEAST_GLIMPSE:
                skeleton = self.read(frame, skeleton.region())
            if skeleton.presence > LEAST_NEW_PRESENCE and not any(same_hand(skeleton, other) for other in known):
                return skeleton
        return None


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
