"""Turning any result into files: HTML pages, figures and CSV tables. It computes nothing."""
