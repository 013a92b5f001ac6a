"""One game between a person and strategies."""
