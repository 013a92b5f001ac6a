"""Plays orders on a Dask cluster."""
