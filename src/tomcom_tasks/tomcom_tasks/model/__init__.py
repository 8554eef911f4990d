"""The `Task` interface, its rules, and the `World` of one run."""
