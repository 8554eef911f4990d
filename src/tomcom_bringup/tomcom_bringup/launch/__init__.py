"""The launch files' arguments, and what each launch starts."""
