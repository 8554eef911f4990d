"""Time a step of inference and planning on sushi, in an old release and this checkout by turns.

Both get the same evidence, use their own defaults, and run on this Python with its libraries.
A step's time is the processor's, and the least of some rounds. Exits with 1 unless the median is
at most half the old one.
"""

import argparse
import json
import os
import sys
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from subprocess import PIPE, Popen

import numpy as np
from _figures import Figure, report
from _release import OLD_RELEASE, ROOT, check_out_old_release

from tomcom_sim.episode.loop import Episode
from tomcom_tasks import load_task

MOST_RATIO = 0.5
ROUNDS = 5


def played(count: int) -> str:
    """Assisted episodes as a line of JSON. Glances, which are cheaper than steps, are off."""
    task = load_task("sushi")
    runs = (task.parameters.changed({"seed": seed, "glance_seconds": 0}) for seed in range(count))
    episodes = (Episode(task, each, "mistaken").evidence() for each in runs)
    return json.dumps([[asdict(evidence) for evidence in each] for each in episodes])


def start(checkout: Path) -> "Popen[str]":
    packages = os.pathsep.join(str(each.parent) for each in checkout.glob("src/*/setup.py"))
    command = [sys.executable, str(ROOT / "benchmarks/_steps.py")]
    environment = os.environ | {"PYTHONPATH": packages}
    return Popen(command, env=environment, stdin=PIPE, stdout=PIPE, text=True)


def time_steps(side: "Popen[str]", episodes: str) -> list[float]:
    assert side.stdin
    assert side.stdout
    print(episodes, file=side.stdin, flush=True)
    if not (answer := side.stdout.readline()):
        sys.exit("One side has failed, with the error above.")
    return list(json.loads(answer))


def measure(old: Path, count: int) -> list[Figure]:
    episodes = played(1 + count)  # the first warms up
    with ExitStack() as stack:
        sides = [stack.enter_context(start(each)) for each in (old, ROOT)]
        rounds = [[time_steps(side, episodes) for side in sides] for _ in range(ROUNDS)]
    times = 1e3 * np.min(rounds, axis=0)
    figures = [Figure("steps", times.shape[1])]
    for age, own in zip(("old", "new"), times, strict=True):
        figures += [Figure(f"{age}_p{p}_ms", float(np.percentile(own, p))) for p in (50, 99)]
        figures.append(Figure(f"{age}_mean_ms", float(own.mean())))
    before, now = np.median(times, axis=1).tolist()
    return [*figures, Figure("p50_ratio", now / before, MOST_RATIO)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    old_help = f"a checkout, which need not be set up (default: {OLD_RELEASE}, in build/)"
    parser.add_argument("--old", type=Path, metavar="DIR", help=old_help)
    parser.add_argument("--episodes", type=int, default=5, help="how many are timed")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    options = parser.parse_args()
    if options.episodes < 1:
        parser.error("--episodes must be at least 1.")
    old = (options.old or check_out_old_release()).resolve()
    if not (old / "src/tomcom_planner/setup.py").exists():
        parser.error(f"{old} is no checkout of tomcom.")
    return report(measure(old, options.episodes), options.json)


if __name__ == "__main__":
    sys.exit(main())
