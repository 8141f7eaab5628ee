"""Runs the app in a web server."""
