"""The search for false beliefs that the task file does not list."""
