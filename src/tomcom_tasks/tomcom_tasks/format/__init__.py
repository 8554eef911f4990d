"""The task file: its keys, and how it compiles to a `Task`."""
