"""Turns results into tables and paragraphs for people."""
