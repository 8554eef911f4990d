"""The parts of recipes.py."""
