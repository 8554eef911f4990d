"""The markers of a run whose other nodes share one process."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tomcom_bringup.processes import Process, stop_all

STOP_SECONDS = 1


@contextmanager
def drawing_markers(lab: Path | None) -> Iterator[None]:
    """In a process of their own, so that drawing can neither hold up a decision nor end a run."""
    process = Process("markers", {"lab": str(lab)} if lab else {}).start()
    try:
        yield
    finally:
        stop_all([process], STOP_SECONDS)
