"""Solving tasks of real size: the gearbox against Storm's symbolic engine, and tasks of 30 steps.

Both get the same model and every setting of its rules, on the same one core. Storm solves the
states that a run can reach, to its default precision, and tomcom solves all. Times are the
processor's, from the file's text to the value, with an empty cache and compiled code. Storm needs
Python 3.11 or later and is installed into build/storm; otherwise the comparison is skipped.
Exits with 1 if a target is missed.
"""

import argparse
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from itertools import product
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time
from unittest.mock import patch

import numpy as np
from _figures import Figure, report
from _peers import ROOT, peer_python
from _prism import prism_model

from tomcom_tasks import parse_task

TESTS = ROOT / "src/tomcom_tasks/test"
sys.path.append(str(TESTS))
samples = import_module("step_tasks")

GEARBOX = (TESTS / "explicit_gearbox.yaml").read_text(encoding="utf-8")
MOST_SHARE, MOST_MEGABYTES, MOST_ERROR = 0.5, 1000, 1e-9
LOOK_UPS = 100_000


def solve(text: str, expected: float) -> dict[str, float]:
    """Call it in a new process, so that the memory is its own."""
    with TemporaryDirectory() as cache, patch.dict(os.environ, TOMCOM_CACHE=cache):
        small = parse_task(samples.step_task("chains", "buried", "wrong", 12, 2)[0])
        small.value(small.start[None])  # loads the compiled code
        figures = {}
        for name in ("s", "cached_s"):
            began = process_time()
            task = parse_task(text, name)
            error = abs(float(task.value(task.start[None])[0]) - expected)
            figures[name] = process_time() - began
    sizes = np.diff(task.offsets)
    states = np.random.default_rng(0).integers(sizes, size=(LOOK_UPS, len(sizes)), dtype=np.int16)
    began = process_time()
    task.value(states)
    look_up = 1e6 * (process_time() - began) / LOOK_UPS
    (kilobytes,) = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    return figures | {"look_up_us": look_up, "mb": int(kilobytes) / 1e3, "error": error}


def measure(name: str, tasks: list[tuple[str, float]]) -> list[Figure]:
    """The worst figures among these tasks."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        rows = list(process.map(solve, *zip(*tasks, strict=True)))
    limits = {"mb": MOST_MEGABYTES, "error": MOST_ERROR}
    return [Figure(f"{name}_{k}", max(row[k] for row in rows), limits.get(k)) for k in rows[0]]


def with_storm(python: Path, seconds: float) -> list[Figure]:
    model, prize = prism_model(parse_task(GEARBOX))
    with TemporaryDirectory() as folder:
        (file := Path(folder) / "gearbox.prism").write_text(model)
        command = [str(python), "-I", str(ROOT / "benchmarks/storm_side/solve.py"), str(file)]
        storm = json.loads(subprocess.check_output(command, text=True).splitlines()[-1])
    return [
        Figure("storm_s", storm["seconds"]),
        Figure("storm_mb", storm["megabytes"]),
        Figure("storm_error", max(abs(prize - cost - 7 / 9) for cost in storm["costs"]), 1e-3),
        Figure("share_of_storms_time", seconds / storm["seconds"], MOST_SHARE),
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["gearbox", "steps"], help="measure one of the two")
    parser.add_argument("--python", default=">=3.11", help="Storm's Python")
    parser.add_argument("--json", action="store_true", help="print one object")
    arguments = parser.parse_args()
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})  # which the other processes inherit
    figures = []
    if arguments.only != "steps":
        figures += measure("gearbox", [(GEARBOX, 7 / 9)])
        if python := peer_python("storm", arguments.python):
            figures += with_storm(python, figures[0].value)
        else:
            print("Skipped: Storm needs Python 3.11. Name one with --python.", file=sys.stderr)
    for mistake in samples.MISTAKES if arguments.only != "gearbox" else ():
        kinds = product(samples.SHAPES, samples.FAILURES)
        figures += measure(mistake, [samples.step_task(s, mistake, f) for s, f in kinds])
    return report(figures, arguments.json)


if __name__ == "__main__":
    sys.exit(main())
