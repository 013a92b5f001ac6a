"""Trains the networks that `expert` plays the bluffing games with. It is not installed."""
