"""Finds strokes, by the path of the followed point."""
