"""Finding the flaws of a task that loads."""
