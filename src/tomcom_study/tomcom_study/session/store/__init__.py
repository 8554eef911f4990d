"""A study's folder: reading it, adding to it, and taking a person out of it."""
