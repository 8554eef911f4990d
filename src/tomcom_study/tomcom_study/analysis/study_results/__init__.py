"""The results of a study's folder: its export, statistics, report and timelines."""
