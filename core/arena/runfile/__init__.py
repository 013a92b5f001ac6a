"""The run file: its stored shapes, their versions and their migrations."""
