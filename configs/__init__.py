"""Built-in variants and ready-made tournaments."""
