"""The views that answer in HTML."""
