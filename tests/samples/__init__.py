"""A stored file of each version of each format. They never change."""

from pathlib import Path

SAMPLES = Path(__file__).parent
