"""Lets `python -m commune` stand in for `commune`. This folder installs as `commune/` itself."""

from commune.cli.main import main

if __name__ == "__main__":
    main(prog_name="commune")
