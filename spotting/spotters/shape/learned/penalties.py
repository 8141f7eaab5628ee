"""The penalties that are taken off the verifier's odds.

The verifier lets a pose tilt without limit, and the loose labels that it learned from blur a motion's direction.
"""

import numpy as np

from spotting.spotters.shape.learned.matcher import LearnedMatches
from spotting.spotters.shape.learned.measure import MEASURES
from spotting.spotters.shape.learned.templates import LearnedTemplates

MOTION_PENALTY = 0.6  # log odds that every motion lacks, since most of a camera's day holds no gesture
POSE_PENALTY = 0.3  # log odds that every pose lacks, since a resting or slowly moving hand passes through many
MOST_BACKWARDS = 0.3  # how far a fingertip may go against its take's way, as a negative correlation of their paths
BACKWARDS_PENALTY = 10.0  # log odds for each unit beyond that
MOST_TILT = 1.0  # radians by which a pose may be tilted from its take
TILT_PENALTY = 25.0  # log odds for each radian beyond that


def penalised(matches: LearnedMatches, templates: LearnedTemplates) -> LearnedMatches:
    """Return the matches with lower odds, most of all for tilted poses and for motions that go backwards."""
    measures = matches.measures.view(MEASURES)[:, 0]
    tilt = measures["tilt"] / 2  # the measure is twice the angle
    pose_penalties = POSE_PENALTY + TILT_PENALTY * np.maximum(tilt - MOST_TILT, 0)
    _, fingertip_correlation = measures["form"].T
    motion_penalties = MOTION_PENALTY + BACKWARDS_PENALTY * np.maximum(-fingertip_correlation - MOST_BACKWARDS, 0)
    penalties = np.where(templates.is_pose[matches.takes], pose_penalties, motion_penalties)
    return matches._replace(odds=matches.odds - penalties)
