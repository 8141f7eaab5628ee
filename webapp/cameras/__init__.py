"""Watches cameras without a browser: for `handspot run`, and for the server's saved cameras."""
