"""The jobs that a user asks for, each put together from the parts of the arena."""
