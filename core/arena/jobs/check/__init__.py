"""Checks a strategy for faults, slowness, unseeded randomness and memory between games."""
