"""Trains the network that `champion` plays poker with."""
