"""How the last console was started, so that `resume` can do just the same."""

import os
import secrets
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from tomcom_ros.core.errors import InputError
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
    """For its owner's eyes only, since the token can release the arm."""
    partial = folder / "console.partial"
    try:
        with open(partial, "w", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(address.model_dump_json())
            file.flush()
            os.fsync(file.fileno())
        partial.replace(folder / FILE_NAME)
    except OSError as error:
        raise InputError(f"{folder}: {error.strerror}. Make the folder writable.") from None
