"""Finds poses: hand shapes that are held still."""
