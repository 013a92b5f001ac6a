"""Loading strategies, scheduling and playing games, and keeping the results."""
