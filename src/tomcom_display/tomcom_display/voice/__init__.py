"""Hints that are spoken: their sound, its playing, and the report of what was said."""
