"""How a task appears on her screen and her buttons."""
