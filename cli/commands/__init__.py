"""One file per command. Its first line is the summary that `commune --help` shows."""
