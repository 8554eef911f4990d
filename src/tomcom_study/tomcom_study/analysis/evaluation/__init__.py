"""Errors and their causes, the ROC, wizard agreement, calibration and reward of past runs."""
