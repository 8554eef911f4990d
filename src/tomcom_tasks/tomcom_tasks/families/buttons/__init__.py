"""The button task, in which she learns a hidden graph."""
