"""What deciding between presses costs a live run on sushi, with gaze at 200 Hz.

All of the run's processes count, with her page open and the observer's feed read. Exits with 1 if
glances take over a tenth of a core.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from _figures import Figure, report
from _graph import ROOT, START_SECONDS, Checkout, Graph, Settings, endless_sushi
from _pages import her_page, observe

from tomcom_ros.core import topics
from tomcom_ros.core.journal import Journal
from tomcom_ros.core.records import HUMAN, Evidence
from tomcom_ros.install.environment import isolate

SETTLE_SECONDS = 6
MOST_CORES = 0.1


class Cost(NamedTuple):
    cores: float
    evidence: float  # a second
    kilobytes: float  # a second, in the run's folder


def await_gaze(journal: Journal[Evidence], tracker: subprocess.Popen[bytes]) -> None:
    """Until a press has come with gaze. A run that gets neither would seem to cost nothing."""
    deadline = time.monotonic() + START_SECONDS
    while not any(each.actor == HUMAN and any(each.attention) for each in journal.read_new()):
        if tracker.poll() is not None or time.monotonic() > deadline:
            sys.exit("The tracker's gaze and presses did not reach the run.")
        time.sleep(0.5)


def cost(checkout: Checkout, run: Path, settings: Settings, seconds: float) -> Cost:
    journal = Journal(run, topics.EVIDENCE)

    def totals(graph: Graph) -> Cost:
        return Cost(
            sum(sum(process.cpu_times()[:2]) for process in graph.processes),
            len(journal.path.read_bytes().splitlines()),
            sum(file.stat().st_size for file in run.rglob("*")) / 1000,
        )

    task = str(endless_sushi(run.parent))
    gazer = [str(checkout.python), str(Path(__file__).with_name("_gazer.py"))]
    with (
        checkout.running("demo", task, run, settings, simulated=False) as graph,
        her_page(graph.url),
        subprocess.Popen(gazer, env=checkout.environment(graph)) as tracker,
        ThreadPoolExecutor(1) as thread,  # the browser's driver has this one's event loop
    ):
        try:
            await_gaze(journal, tracker)
            time.sleep(SETTLE_SECONDS)
            before, began = totals(graph), time.monotonic()
            thread.submit(observe, graph.url, graph.observer_query, seconds).result()
            after, passed = totals(graph), time.monotonic() - began
        finally:
            tracker.kill()
    return Cost(*((b - a) / passed for a, b in zip(before, after, strict=True)))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=30, help="of each of the two runs")
    parser.add_argument("--baseline", type=Path, help="a checkout; default: this, without glances")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    isolate()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        other = Checkout((options.baseline or ROOT).resolve(), folder / "baseline")
        settings = {} if options.baseline else {"glance_seconds": 0}
        old = cost(other, folder / "without", settings, options.seconds)
        new = cost(Checkout(ROOT, folder / "own"), folder / "with", {}, options.seconds)
    figures = [
        Figure(f"{which}_{unit}", value)
        for which, each in (("without", old), ("with", new))
        for unit, value in zip(("cores", "evidence_per_s", "kb_per_s"), each, strict=True)
    ]
    return report([*figures, Figure("more_cores", new.cores - old.cores, MOST_CORES)], options.json)


if __name__ == "__main__":
    sys.exit(main())
