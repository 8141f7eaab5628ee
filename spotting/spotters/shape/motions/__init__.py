"""Finds motions of the fingers and the wrist, by all the features of `motion/hands.py`."""
