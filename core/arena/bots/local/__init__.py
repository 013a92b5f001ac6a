"""Imports a Python strategy into this process, which is a child, and describes it."""
