"""Cooking to order, as in the sushi task."""
