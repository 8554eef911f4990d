"""The default policy: a search over hints and her next actions."""
