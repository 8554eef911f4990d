"""Learning from reward when to speak, after van Zoelen (2019)."""
