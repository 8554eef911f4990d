"""Deciding again on a past run."""
