"""Finds gestures in a hand's continuous motion. This library knows nothing of the web app."""
