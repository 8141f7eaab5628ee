"""Finds gestures in a hand's continuous motion. This library knows nothing of the web app.

docs/python.md describes what is exported here.
"""

from spotting.design import Design
from spotting.errors import InputError
from spotting.files import read_samples
from spotting.loading import load
from spotting.methods import make_spotter
from spotting.spotter import Detection, Spotter, spot
from spotting.track import Sample, Track
from spotting.tracking import Tracking
from spotting.vocabulary import Vocabulary

__all__ = [
    "Design",
    "Detection",
    "InputError",
    "Sample",
    "Spotter",
    "Track",
    "Tracking",
    "Vocabulary",
    "load",
    "make_spotter",
    "read_samples",
    "spot",
]
