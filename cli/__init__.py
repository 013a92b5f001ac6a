"""The command line: one short file per command, and the tables and reports they print."""
