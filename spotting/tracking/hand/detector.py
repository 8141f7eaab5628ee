"""Detects hands with the two networks: it chooses where to point them, and how to expose the picture."""

import math
from collections import deque

import cv2
import numpy as np

from spotting.arrays import Image
from spotting.tracking.hand.networks import LandmarkModel, PalmDetector
from spotting.tracking.hand.skeleton import Region, Skeleton
from spotting.tracking.mounting import Zone

# The palm detector gives each palm a score.
MIN_PALM_SCORE = 0.2  # low, because the landmark model is the better judge
LIKELY_PALM_SCORE = 0.5  # a palm with this score is tried even if the same search has already found a hand
MAX_FAILED_PALMS = 2  # a search ends once this many palms have turned out to be no new hand

# The landmark model gives each skeleton a presence, which is its belief that there is a hand.
NO_HAND_PRESENCE = 0.01  # below this, a palm is something else, such as a face, and is skipped for a while
SECOND_LOOK_PRESENCE = 0.015  # above this, a palm is worth a second, better framed look
NEW_HAND_PRESENCE = 0.9  # above this, a hand is taken up; a lower limit finds hands in faces and curtains
FALSE_PALM_SEARCHES = 12  # the number of searches for which a false palm is skipped

WELL_LIT_GREY = 120  # the grey level to which a dark hand is raised
MIN_GAMMA = 0.45  # stronger brightening only amplifies noise
SEARCH_GAMMA = 0.55  # for a search in a brightened picture


class HandDetector:
    """Detects hands and reads their skeletons. It counts its network runs in `runs`, so that they can be rationed."""

    def __init__(self, zone: Zone | None) -> None:
        self._zone = zone
        self._palm_detector = PalmDetector()
        self._landmark_model = LandmarkModel()
        self._false_palms: deque[list[Region]] = deque(maxlen=FALSE_PALM_SEARCHES)  # a list for each recent search
        self.runs = 0

    def read(self, frame: Image, region: Region, expose: bool = True) -> Skeleton:
        """Return the skeleton in a region that should hold a hand. With `expose`, a dark hand is brightened first."""
        self.runs += 1
        picture = region.crop(frame, LandmarkModel.PIXELS, cv2.BORDER_REPLICATE)
        if expose:
            picture = _exposed_for_hand(picture)
        return self._landmark_model(picture, region)

    def search(self, frame: Image, window: Region, known: list[Skeleton], brighten: bool) -> list[Skeleton]:
        """Return the hands in the window, other than the known ones."""
        palms = self._new_palms(frame, window, known, brighten)
        false_palms = [palm for of_one_search in self._false_palms for palm in of_one_search]
        self._false_palms.append([])
        found: list[Skeleton] = []
        for tried, palm in enumerate(palms):
            failed = tried - len(found)
            if failed >= MAX_FAILED_PALMS or (found and palm.score < LIKELY_PALM_SCORE):
                break
            if any(_same_place(palm, false_palm) for false_palm in false_palms):
                self.runs += 1  # so that the run which this saves isn't spent on more searches
                continue
            skeleton = self.read(frame, palm)
            if skeleton.presence < NO_HAND_PRESENCE:
                self._false_palms[-1].append(palm)
            if skeleton.presence > SECOND_LOOK_PRESENCE:
                skeleton = self.read(frame, skeleton.region)
            is_hand = skeleton.presence > NEW_HAND_PRESENCE
            if is_hand and not any(same_hand(skeleton, other) for other in known + found):
                found.append(skeleton)
        return found

    def is_near_zone(self, region: Region, frame: Image, margin_in_sides: float) -> bool:
        """Return whether the region's centre is in the zone, or outside by at most so many times the region's side.

        A hand that is well outside isn't worth following. Without a zone, every region is near it.
        """
        if not self._zone:
            return True
        width = frame.shape[1] / len(frame)
        x, y = region.centre
        mirrored_x = width - x
        return self._zone.contains(mirrored_x, y, width, margin_in_sides * region.side)

    def _new_palms(self, frame: Image, window: Region, known: list[Skeleton], brighten: bool) -> list[Region]:
        """Run the palm detector, and return the palms that are near the zone and no known hand's, likeliest first."""
        self.runs += 1
        picture = window.crop(frame, PalmDetector.PIXELS, cv2.BORDER_CONSTANT)
        if brighten:
            picture = _with_gamma(picture, SEARCH_GAMMA)
        new_palms = []
        for palm in self._palm_detector(picture, window, MIN_PALM_SCORE):
            is_new = all(math.dist(palm.centre, skeleton.region.centre) > skeleton.size for skeleton in known)
            if is_new and self.is_near_zone(palm, frame, margin_in_sides=1 / 3):
                new_palms.append(palm)
        return new_palms


def _same_place(one: Region, other: Region) -> bool:
    """Return whether two regions have about the same centre and size."""
    return math.dist(one.centre, other.centre) < 0.15 * one.side and 0.7 < one.side / other.side < 1 / 0.7


def same_hand(one: Skeleton, other: Skeleton) -> bool:
    """Return whether two skeletons' palms are so close that they must be readings of one hand."""
    return math.dist(one.palm, other.palm) < 0.7 * max(one.size, other.size)


def palm_brightness(picture: Image) -> float:
    """Return the grey level of the middle of a hand's picture, where the palm is."""
    side = len(picture)
    rows = slice(side * 9 // 20, side * 7 // 10, 4)
    columns = slice(side * 2 // 5, side * 3 // 5, 4)
    return float(np.median(picture[rows, columns].mean(axis=2)))


def _exposed_for_hand(picture: Image) -> Image:
    """Brighten a hand's picture if the palm is dark. Cameras underexpose dark skin and anything before a window."""
    grey = max(palm_brightness(picture), 1)
    if grey >= WELL_LIT_GREY:
        return picture
    gamma = math.log(WELL_LIT_GREY / 255) / math.log(grey / 255)
    return _with_gamma(picture, max(gamma, MIN_GAMMA))


def _with_gamma(picture: Image, gamma: float) -> Image:
    """Apply a gamma curve to the picture. A gamma below 1 brightens it."""
    curve = (255 * np.linspace(0, 1, 256) ** gamma).astype(np.uint8)
    return cv2.LUT(picture, curve)
