"""Run the tests marked `long`, which `make test` leaves out to stay under 20 minutes."""

import sys
from pathlib import Path

import pytest

if __name__ == "__main__":
    sys.exit(pytest.main(["-m", "long", str(Path(__file__).resolve().parents[1])]))
