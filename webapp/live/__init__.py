"""Streams from the browser: frames or pointer samples in, the hand, tables and detections out."""
