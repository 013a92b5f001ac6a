"""What each command does. The command line imports nothing else of the arena."""
