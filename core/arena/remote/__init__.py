"""Strategies in processes of their own: programs in any language, and isolated Python."""
