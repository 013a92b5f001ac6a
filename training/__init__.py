"""Trains the networks of `expert` and `champion`. It is not installed."""
