"""Finding users' plug-ins, and calling them in isolation."""
