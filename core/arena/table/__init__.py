"""Plays games: whole blocks at speed, or one move at a time."""
