"""Exact values of large tasks, as edge-valued decision diagrams."""
