"""Reading what people write, and saying clearly what is wrong with it."""
