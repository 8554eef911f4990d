"""Work for the sweep's tests, in a module that worker processes can import."""

import os
import signal
from dataclasses import dataclass
from pathlib import Path

import numpy as np

calls = []


@dataclass(frozen=True)
class Square:
    value: int
    ratio: float
    process: int


def square(job: tuple[int, str]) -> Square:
    """Is interrupted if the job names a file that exists."""
    number, stop = job
    if stop and Path(stop).exists():
        raise KeyboardInterrupt
    calls.append(number)
    return Square(np.int64(number) ** 2, float("nan"), os.getpid())


def die(job: int) -> int:
    signal.raise_signal(signal.SIGKILL)


def hang_up(job: int) -> int:
    """As a terminal that is closed does, and then it waits to be ended."""
    os.killpg(0, signal.SIGHUP)
    signal.pause()
