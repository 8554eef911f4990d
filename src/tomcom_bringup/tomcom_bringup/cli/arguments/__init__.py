"""The arguments of each command, apart from `commands` so that `--help` imports little.

Each module but `shared` has `add(commands)`, and names the function that runs it as `run`.
"""
