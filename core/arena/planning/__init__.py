"""From a config to a plan, and from a plan to each block's tables and cards."""
