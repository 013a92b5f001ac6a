"""Lets `python -m commune` stand in for `commune`. This folder installs as `commune/` itself."""

from commune.cli.start import start

if __name__ == "__main__":
    start()
