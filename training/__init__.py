"""Trains the learned matcher of poses and motions. docs/training.md says how, and how far it has got."""
