"""A study's results: tidy tables, statistics, the report and timelines."""
