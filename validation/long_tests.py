"""Run the tests marked `long`, which `make test` leaves out to stay under 20 minutes."""

import os
import sys
from pathlib import Path

import pytest

if __name__ == "__main__":
    os.chdir(Path(__file__).resolve().parents[1])  # only there does pytest keep to `testpaths`
    sys.exit(pytest.main(["-m", "long", "--durations", "10"]))
