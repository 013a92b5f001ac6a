"""Hands work to local workers or to a Dask cluster, and recovers from their deaths."""
