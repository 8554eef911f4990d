"""The observer's token. A launch makes it without loading the web server, which is slow."""

import secrets


def new_token() -> str:
    return secrets.token_hex(16)
