"""Input that is within the limits, and costs as much as it can."""

import numpy as np

from spotting.design import Design
from spotting.formats.archive import write_archive
from spotting.track import Track
from spotting.vocabulary import Vocabulary
from webapp.wire import rows_of


def wandering(seconds, seed):
    t, (across, down) = np.arange(30 * seconds) / 30, np.random.default_rng(seed).uniform(0.8, 2, 2)
    return Track.through(t, (0.5 + 0.25 * np.column_stack([np.sin(across * t), np.cos(down * t)])).round(4))


def long_takes():
    """An export of ten gestures, with three of the longest takes each."""
    return write_archive(Design.of(Vocabulary({str(g): dict.fromkeys("123", wandering(30, g)) for g in range(10)})))


def long_replay(key, tables=10):
    lane = {"method": "cdp", "tables": [[str(g), 0] for g in range(tables)]}
    return {"vocabulary": key, "lane": lane, "samples": rows_of(wandering(83, 99)), "since": 0}
