"""Trackers: a camera frame in, a sample out."""
