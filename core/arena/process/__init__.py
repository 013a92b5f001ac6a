"""Starts, limits, watches and ends child processes. Only this code knows the operating system."""
