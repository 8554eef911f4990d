"""Walks through a grid with doors."""
