"""Names for the rows of MediaPipe's 21 hand landmarks."""

import numpy as np

WRIST = 0
THUMB_TIP = 4
INDEX_TIP = 8
MIDDLE_KNUCKLE = 9
MIDDLE_TIP = 12
RING_TIP = 16
LITTLE_TIP = 20

KNUCKLES = [5, 9, 13, 17]
PALM = np.array([WRIST, *KNUCKLES])
