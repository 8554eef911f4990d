"""Which goal an observer credits to a moving actor."""
