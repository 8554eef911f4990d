"""The eye-tracked walks down a tree of rewards, for eye_tracking.py."""
