"""Steps that run again only when their inputs have changed or they did not finish."""

from __future__ import annotations

import hashlib
import shutil
import sys
from collections.abc import Callable, Iterable
from pathlib import Path


class SetupError(Exception):
    """Something that the user must mend. The message says how."""


class Steps:
    """Remembers, in one stamp file for each step, the inputs with which it last finished."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def run(self, name: str, inputs: Iterable[str | Path], action: Callable[[], None]) -> str:
        """Run the action if it is due, and return a fingerprint for the steps that depend on it."""
        digest = hashlib.sha256()
        for item in inputs:
            digest.update(repr(item).encode())
            if isinstance(item, Path):
                digest.update(item.read_bytes())
        fingerprint = digest.hexdigest()
        stamp = self._folder / name
        if not stamp.exists() or stamp.read_text() != fingerprint:
            print(f"Setting up: {name}", file=sys.stderr)
            stamp.unlink(missing_ok=True)
            action()
            self._folder.mkdir(parents=True, exist_ok=True)
            stamp.write_text(fingerprint)
        return fingerprint

    def repeat(self, name: str) -> None:
        """Make this step due."""
        (self._folder / name).unlink(missing_ok=True)

    def forget(self) -> None:
        """Make every step due."""
        shutil.rmtree(self._folder, ignore_errors=True)
