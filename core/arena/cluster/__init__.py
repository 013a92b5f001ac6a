"""Plays orders on a Dask cluster: a pool on the client, and a steward for each Dask thread."""
