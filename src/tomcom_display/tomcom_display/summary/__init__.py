"""The summary of a task that `tomcom task show` prints and draws."""
