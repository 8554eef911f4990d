"""Running a filter along the evidence, and reading its result."""
