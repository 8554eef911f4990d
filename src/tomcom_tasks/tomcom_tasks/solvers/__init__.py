"""Optimal values, and their cache."""
