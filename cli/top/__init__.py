"""Seeded tournaments for card-game bots. The public API is in `commune.core`."""
