"""Worker processes: watching them, replacing them, and keeping their results in order."""
