"""Searches for a strategy's best parameters."""
