"""Time an old release and this checkout by turns, under `tomcom demo` and `ros2 launch`.

It measures the time from a press to its decision, from a press to the painted hint, and until a
warm start is ready. docs/results/speed.md has the method. Exits with 1 if a target is missed.
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from itertools import count, product
from math import ceil
from pathlib import Path

import numpy as np
from _figures import Figure, report
from _graph import NO_ROS2, ROOT, ROS2, WAYS, Checkout, endless_sushi
from _pages import cards, her_page, observe
from _release import OLD_RELEASE, check_out_old_release
from _timeline import Timeline

from tomcom_ros.install.environment import isolate

# Ten times the pace of a person, so that a short run has enough presses.
PACE = {"person_seconds": 0.21, "robot_seconds": 0.25, "idle_seconds": 0.3, "hint_seconds": 0.5}
# Free hints, so that most presses bring one, and no idle ticks, so that each hint follows a press.
MANY_HINTS = {**PACE, "hint_cost": 0, "idle_seconds": 600}
SETTLE_SECONDS = 3  # from the pages' address until the last process has started

MOST_RATIO = 0.5  # of the new median to the old
DECISION_MS = 16  # this and the next two are limits of the 99th percentile
LINEARISED_MS = 50
PAINT_MS = 50

Samples = dict[str, list[float]]


class Session:
    """Runs on one task, each with a recording of its own in `folder`."""

    def __init__(self, folder: Path, task: str) -> None:
        self._task = task
        self._runs = (folder / f"run{number}" for number in count())

    def warm_up(self, checkout: Checkout, way: str) -> None:
        with checkout.running(way, self._task, next(self._runs), PACE):
            time.sleep(SETTLE_SECONDS)

    def simulated(self, checkout: Checkout, way: str, seconds: float, **more: object) -> Samples:
        """A simulated person plays, and an observer watches."""
        run = next(self._runs)
        with checkout.running(way, self._task, run, PACE | more) as graph:
            nodes = len(graph.process.children())
            time.sleep(SETTLE_SECONDS)
            observe(graph.url, graph.observer_query, seconds)
        timeline = Timeline(run)
        ready = timeline.ready()
        if len(timeline.first_reports) < nodes or not (times := timeline.to_decisions(ready)):
            sys.exit(f"{checkout.root}: the {way} was not ready in time. Use an idle machine.")
        return {"ready_s": [(ready - graph.began) / 1e9], "decision_ms": times}

    def pressed(self, checkout: Checkout, way: str, hints: int, seed: int) -> Samples:
        """An outside node presses, and her page paints the hints."""
        run, settings = next(self._runs), MANY_HINTS | {"seed": seed}
        presser = [str(checkout.python), str(Path(__file__).with_name("_presser.py")), str(hints)]
        with (
            checkout.running(way, self._task, run, settings, simulated=False) as graph,
            her_page(graph.url) as page,
        ):
            time.sleep(SETTLE_SECONDS)
            since = time.time_ns()
            outside = json.loads(subprocess.check_output(presser, env=checkout.environment(graph)))
            until = time.time_ns()
            time.sleep(1)  # for the hints that are still under way
            noted = cards(page)
        return {"outside_ms": outside, "paint_ms": Timeline(run).to_paints(noted, since, until)}


def percentile(samples: list[float], percent: float) -> float:
    """One of the samples, since some may be infinite."""
    return float(np.percentile(samples, percent, method="inverted_cdf"))


def compare(way: str, old: Samples, new: Samples) -> Iterator[Figure]:
    limits = {"decision_ms": DECISION_MS, "paint_ms": PAINT_MS}
    halved = ("decision_ms", "ready_s") if way == "launch" else ("decision_ms",)
    for measure in new:
        what, unit = measure.split("_")
        for age, samples in {"old": old[measure], "new": new[measure]}.items():
            if not samples:
                sys.exit(f"The {age} {way} gave no sample of {measure}.")
            name, limit = f"{way}_{what}_{age}", limits.get(measure) if age == "new" else None
            yield Figure(f"{name}_count", len(samples))
            yield Figure(f"{name}_p50_{unit}", percentile(samples, 50))
            if unit == "ms":
                yield Figure(f"{name}_p99_ms", percentile(samples, 99), limit)
        ratio = percentile(new[measure], 50) / percentile(old[measure], 50)
        yield Figure(f"{way}_{what}_ratio", ratio, MOST_RATIO if measure in halved else None)


def measure(folder: Path, options: argparse.Namespace) -> list[Figure]:
    old, new = Checkout(options.old, folder / "old"), Checkout(ROOT, folder / "new")
    session = Session(folder, options.task or str(endless_sushi(folder)))
    turns = list(product(WAYS, (old, new)))
    for way, checkout in turns:
        session.warm_up(checkout, way)
    pooled: dict[tuple[str, Checkout], Samples] = {turn: defaultdict(list) for turn in turns}
    seconds, share = options.seconds / options.rounds, ceil(options.hints / options.rounds) + 2
    hints = {
        new: share,
        old: share // 3,
    }  # the old release needs three times the presses for a hint
    for seed, (way, checkout) in product(range(options.rounds), turns):
        print(f"Round {seed + 1}: {way} of {checkout.root}", file=sys.stderr)
        samples = session.simulated(checkout, way, seconds, seed=seed)
        for name, values in (
            samples | session.pressed(checkout, way, hints[checkout], seed)
        ).items():
            pooled[way, checkout][name] += values
    if any(len(pooled[way, new]["paint_ms"]) < options.hints for way in WAYS):
        sys.exit(f"Fewer than {options.hints} hints were given. Choose a longer task.")
    figures = [each for way in WAYS for each in compare(way, pooled[way, old], pooled[way, new])]
    times = session.simulated(new, "demo", options.seconds / 2, filter="linearised")["decision_ms"]
    return [
        *figures,
        Figure("linearised_decision_p50_ms", percentile(times, 50)),
        Figure("linearised_decision_p99_ms", percentile(times, 99), LINEARISED_MS),
    ]


def set_up_old_release() -> Path:
    folder = check_out_old_release()
    subprocess.run(["make", "-s", "-C", folder, "setup"], stdout=sys.stderr, check=True)
    return folder


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    old_help = f"a checkout on which `make setup` has run (default: {OLD_RELEASE}, in build/)"
    parser.add_argument("--old", type=Path, metavar="DIR", help=old_help)
    parser.add_argument("--task", help="a task file, or a bundled task (default: endless sushi)")
    parser.add_argument("--short", action="store_true", help="one brief round, too few for a p99")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    options = parser.parse_args()
    options.rounds, options.seconds, options.hints = (1, 10, 30) if options.short else (3, 36, 300)
    options.old = (options.old or set_up_old_release()).resolve()
    if not (options.old / ".venv/bin/tomcom").exists():
        parser.error(f"{options.old} is not set up. Run `make setup` there.")
    if not ROS2:
        print(NO_ROS2, file=sys.stderr)
    isolate()
    with tempfile.TemporaryDirectory() as folder:
        return report(measure(Path(folder), options), options.json)


if __name__ == "__main__":
    sys.exit(main())
