"""What is computed from past runs."""
