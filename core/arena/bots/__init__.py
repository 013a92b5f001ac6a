"""Finds, loads and fingerprints a strategy, and calls it through a Seat."""
