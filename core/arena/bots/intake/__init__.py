"""Takes a contest's submissions as they come, and makes one entrant of each."""
