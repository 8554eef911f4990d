"""How the last console was started, so that `resume` can do just the same."""

import secrets
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from tomcom_ros.core.errors import os_errors
from tomcom_ros.files.writing import write_atomically
from tomcom_study.session.console.wire import Setup

FILE_NAME = "console.json"


class Address(BaseModel):
    setup: Setup
    port: int
    screen_port: int
    token: str = Field(default_factory=lambda: secrets.token_urlsafe(24), min_length=16)

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}/?token={self.token}"

    @property
    def screen_url(self) -> str:
        return f"http://127.0.0.1:{self.screen_port}/"


def read_address(folder: Path) -> Address | None:
    try:
        return Address.model_validate_json((folder / FILE_NAME).read_bytes())
    except (OSError, ValidationError):
        return None


def write_address(folder: Path, address: Address) -> None:
    """Only its owner can read the file, since the token can release the arm."""
    data, partial = address.model_dump_json().encode(), folder / "console.partial"
    with os_errors(folder, "Make the folder writable."):
        write_atomically(folder / FILE_NAME, data, partial, durable=True, mode=0o600)
