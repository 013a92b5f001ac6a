"""From the text that names a strategy to the class that plays it."""
