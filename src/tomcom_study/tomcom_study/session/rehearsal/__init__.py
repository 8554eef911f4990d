"""A whole study with simulated people."""
