"""Check that `tomcom fit` recovers known values from the recordings of simulated people.

See docs/results/checks.md.
Exits with 1 if a pooled estimate is more than a quarter off and its interval
misses the true value, or if under 85% of the personal intervals hold theirs.
"""

import argparse
import sys
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from sorting.people import GUESSING, LOOKING, Sorter, record

from tomcom_study import Estimate, Fit, fit, read_runs

SORTER = Sorter(rationality=1.5, lapse=0.08, again=0.7, gaze_width=0.12)
DRIFTER = Sorter(rationality=1, lapse=0.02, process_noise=0.3)
TOLERANCE, LEAST_COVERED = 0.25, 0.85


def fitted(
    text: str,
    sorter: Sorter,
    only: list[str],
    size: tuple[int, int, int],
    options: argparse.Namespace,
) -> Fit:
    """`size` is the number of people, of runs by each, and of presses in a run."""
    people, runs, presses = size
    with TemporaryDirectory() as folder:
        for i in range(people * runs):
            place = Path(folder, f"p{i // runs}", f"run{i}")
            record(place, text, sorter, presses, options.seed * 1000 + i)
        return fit(read_runs(folder), only=only, per_person=len(only) > 1, cores=options.cores)


def holds(estimate: Estimate, truth: float) -> bool:
    low, high = estimate.low, estimate.high
    return low is not None and high is not None and low <= truth <= high


def report(found: Fit, truths: Mapping[str, float]) -> bool:
    passed = {each.name for each in found.pooled} == truths.keys()
    for each in found.pooled:
        truth = truths[each.name]
        print(f"{each.name:<16}{each.given:<8g}{truth:<8g}{each.summary}", flush=True)
        near = each.value is not None and abs(each.value / truth - 1) <= TOLERANCE
        passed &= near or holds(each, truth)
    if own := [each for hers in found.people.values() for each in hers]:
        covered = sum(holds(each, truths[each.name]) for each in own)
        print(f"  {covered} of {len(own)} personal intervals hold the true value.")
        passed &= covered >= LEAST_COVERED * len(own)
    return passed


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1, metavar="N")
    parser.add_argument("--cores", type=int, metavar="N", help="default: all")
    options = parser.parse_args(arguments)
    print("The people are simulated, so this is no evidence about people.")
    print(f"{'parameter':<16}{'start':<8}{'true':<8}fitted, with its 95% interval")
    truths = {
        "rationality": SORTER.rationality,
        "lapse": SORTER.lapse,
        "habits.again": SORTER.again,
        "gaze_width": SORTER.gaze_width,
    }
    passed = report(fitted(LOOKING, SORTER, list(truths), (8, 1, 300), options), truths)
    truths = {"process_noise": DRIFTER.process_noise}
    print("People who believe what the linearised filter says:")
    filtered = replace(DRIFTER, filtered=True)
    passed &= report(fitted(GUESSING, filtered, list(truths), (8, 6, 50), options), truths)
    print("People whose belief makes a random walk. That filter is biased, so this is not judged:")
    report(fitted(GUESSING, DRIFTER, list(truths), (8, 6, 50), options), truths)
    if not passed:
        print("FAILED: the known values were not recovered.")
    return int(not passed)


if __name__ == "__main__":
    sys.exit(main())
