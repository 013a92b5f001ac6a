"""Lets `python -m commune.cli` stand in for `commune`."""

from commune.cli.start import start

if __name__ == "__main__":
    start()
