"""Games as numbers, for reinforcement learning: the environment and its way back to the table."""
