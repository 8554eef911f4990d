"""`tomcom task solve` on classic POMDP files, against bounds that SARSOP measured.

    python validation/pomdp_files.py FOLDER

The folder holds the files of Cassandra's collection (pomdp.org/examples) under the names below.
The seconds are those of the whole command.
"""

import argparse
import json
import subprocess
import sys
import time
from pathlib import Path
from typing import NamedTuple

from tomcom_ros import InputError

SOLVE = [str(Path(sys.executable).with_name("tomcom")), "task", "solve", "--json"]
PRECISION = 1e-6  # the relative precision of the bounds, which have six digits


class Reference(NamedTuple):
    lower: float
    upper: float
    within: float  # of the lower bound
    seconds: float


REFERENCES = {
    "tiger.95": Reference(19.3713, 19.3714, 0.01, 10),
    "tiger.aaai": Reference(1.93339, 1.93349, 0.01, 10),
    "4x3.95": Reference(1.88988, 1.88998, 0.01, 10),
    "shuttle.95": Reference(32.8896, 32.8897, 0.01, 10),
    "hallway": Reference(0.977, 1.219, 0.1, 60),
    "tag_avoid": Reference(-6.319, -1.488, 0.1, 60),
}


def check(path: Path, reference: Reference) -> bool:
    began = time.monotonic()
    solved = subprocess.run([*SOLVE, path], capture_output=True, text=True)
    if solved.returncode:
        raise InputError(solved.stderr.strip())
    value, seconds = float(json.loads(solved.stdout)["value"]), time.monotonic() - began
    lower, upper, within, allowed = reference
    near = value >= lower - within * abs(lower)
    passed = near and value <= upper + PRECISION * abs(upper) and seconds < allowed
    print(
        f"{path.stem:12}{value:10.5f}{lower:10g}{upper:10g}{seconds:9.1f}  "
        f"{'ok' if passed else 'FAILED'}"
    )
    return passed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    if (folder / "pomdp_files").is_dir():
        folder /= "pomdp_files"
    print(f"{'file':12}{'value':>10}{'lower':>10}{'upper':>10}{'seconds':>9}")
    try:
        passed = [check(folder / f"{name}.pomdp", each) for name, each in REFERENCES.items()]
    except InputError as error:
        print(error, file=sys.stderr)
        return 2
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(main())
