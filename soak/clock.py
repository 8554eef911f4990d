"""A wall clock that can be set for some processes, while the machine's own stays as it is.

Simulated time would not do: ROS tells its timers of a jump in that, and of none in the wall clock.
Debian's libfaketime 0.9.10 makes `time.sleep` fail from Python 3.11 on.
"""

import shutil
import subprocess
from pathlib import Path

import numpy as np

from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.errors import InputError


class SteppedClock:
    """The ROS clock of each process that has `environment`."""

    def __init__(self, folder: Path) -> None:
        if not shutil.which("cc"):
            raise InputError("Stepping the clock needs a C compiler. Run: sudo apt install gcc")
        source, library = Path(__file__).with_name("stepped_clock.c"), folder / "stepped_clock.so"
        subprocess.run(["cc", "-shared", "-fPIC", "-o", library, source], check=True)
        self._offset = np.memmap(folder / "offset", np.int64, "w+", shape=1)
        self.environment = {"LD_PRELOAD": str(library), "OFFSET_FILE": str(folder / "offset")}

    @property
    def offset(self) -> int:
        """Its lead over the machine's clock, in nanoseconds."""
        return int(self._offset[0])

    def step(self, seconds: float) -> None:
        self._offset[0] += round(seconds * NANOSECONDS)
