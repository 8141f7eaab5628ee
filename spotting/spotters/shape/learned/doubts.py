"""What is taken off the verifier's odds. It lets a pose tilt without limit, and loose labels blur a motion's way."""

import numpy as np

from spotting.spotters.shape.learned.matcher import Matches
from spotting.spotters.shape.learned.measure import MEASURES
from spotting.spotters.shape.learned.templates import Templates

MOTION_DOUBT = 0.6  # log odds that a motion lacks, since most of a camera's day holds no gesture
BACKWARDS_DOUBT = 10.0  # likewise, for a fingertip that goes against its take's way
ASKEW = 0.3  # how far against that it may go
# radians from a pose's take; and log odds for each further one
MOST_TILT = 1.0
TILT_DOUBT = 25.0


def doubted(matches: Matches, templates: Templates) -> Matches:
    measures = matches.measures.view(MEASURES)[:, 0]
    of_poses = TILT_DOUBT * np.maximum(measures["tilt"] / 2 - MOST_TILT, 0)
    of_motions = MOTION_DOUBT + BACKWARDS_DOUBT * np.maximum(-measures["form"][:, 1] - ASKEW, 0)
    return matches._replace(odds=matches.odds - np.where(templates.is_pose[matches.takes], of_poses, of_motions))
