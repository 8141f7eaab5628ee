"""Measures a method on labelled recordings."""
