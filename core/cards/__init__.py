"""Cards, dealing streams and hand ranking."""
