"""Watches a camera without a browser or a web server."""
