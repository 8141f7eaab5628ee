"""Names for the rows of MediaPipe's 21 hand landmarks. `INDEX_TIP`, `KNUCKLES` and `PALM` are in `spotting.track`."""

WRIST = 0
THUMB_TIP = 4
MIDDLE_KNUCKLE = 9
MIDDLE_TIP = 12
RING_TIP = 16
LITTLE_TIP = 20
