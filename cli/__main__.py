"""Lets `python -m commune.cli` stand in for `commune`."""

from commune.cli.main import main

if __name__ == "__main__":
    main(prog_name="commune")
