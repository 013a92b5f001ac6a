"""Pinning a strategy's decisions in a file, and finding out which of them have changed."""
