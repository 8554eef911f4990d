"""The hint policies."""
