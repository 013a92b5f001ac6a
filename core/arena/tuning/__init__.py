"""The parts of a search for a strategy's best parameters."""
