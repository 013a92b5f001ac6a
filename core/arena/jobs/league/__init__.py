"""Leagues: standings that outlive one run."""
