"""The operator's console and the participant's screen."""
