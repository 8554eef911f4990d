"""What ten times the aspects, the rules, the recipes and a recording's length cost.

A step is inference and planning for one evidence, on average over 300 of a simulated person.
Loading is reading a task and solving all that its first run needs, with an empty cache. Both are
the processor's time. Each replay is `tomcom replay` on sushi in a process of its own: its growth is
timed after start-up, and the hour by the clock with it. Exits with 1 if a target is missed.
"""

import argparse
import io
import json
import os
import re
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stderr, redirect_stdout
from importlib import import_module
from itertools import chain, count, islice
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, process_time
from unittest.mock import patch

from _figures import Figure, report
from _graph import endless_sushi
from _grown_tasks import assembly, kitchen

from tomcom_bringup import cli
from tomcom_planner import Assistant
from tomcom_planner.chain import warm_up_assistant
from tomcom_sim.episode.loop import Episode
from tomcom_tasks import Task, World, load_task, parse_task

sys.path.append(str(Path(__file__).resolve().parents[1] / "src/tomcom_inference/test"))
line_text = import_module("many_rules").line_text

MOST_GROWTH = 15
MOST_MEGABYTES = 10  # that an hour may take beyond six minutes
HOUR, MOST_SECONDS = 3600, 60
STEPS = 300
# The smaller size of each is about sushi's.
TASKS: dict[str, tuple[Callable[[int], str], int]] = {
    "aspects": (assembly, 16),
    # A step for each rule, with a hidden fault. Up to ten are open at a time.
    "rules": (lambda rules: line_text(rules, min(rules // 2, 10), hidden=True), 6),
    "recipes": (kitchen, 6),
}


def warm(task: Task) -> None:
    warm_up_assistant(task, task.parameters)


def time_task(text: str) -> tuple[float, float]:
    """Milliseconds to load, and for a step."""
    with TemporaryDirectory() as cache, patch.dict(os.environ, TOMCOM_CACHE=cache):
        began = process_time()
        task = parse_task(text)
        task.value(World(task, task.parameters.seed).state[None])
        loading = process_time() - began
    warm(task)
    steps_only = task.parameters.changed({"policy": "none", "glance_seconds": 0})
    unaided = (steps_only.changed({"seed": seed}) for seed in count())
    episodes = (Episode(task, parameters, "mistaken").evidence() for parameters in unaided)
    evidence, seconds = list(islice(chain.from_iterable(episodes), STEPS)), 0.0
    for each in evidence:
        if each.number == 0:
            assistant = Assistant(task, task.parameters)
        began = process_time()
        assistant.update(each)
        seconds += process_time() - began
    return 1e3 * loading, 1e3 * seconds / STEPS


def growth(name: str, unit: str, small: float, large: float) -> list[Figure]:
    return [
        Figure(f"{name}_small_{unit}", small),
        Figure(f"{name}_large_{unit}", large),
        Figure(f"{name}_growth", large / small, MOST_GROWTH),
    ]


def task_figures(name: str) -> list[Figure]:
    make, size = TASKS[name]
    warm(parse_task(make(size - 1)))  # so that no size pays for compiling or importing
    loading, step = zip(time_task(make(size)), time_task(make(10 * size)), strict=True)
    return growth(f"{name}_step", "ms", *step) + growth(f"{name}_loading", "ms", *loading)


def replay(task_file: Path, arguments: list[str]) -> tuple[float, float, int]:
    """Seconds after start-up, the most megabytes that this process held, and the differences."""
    warm(load_task(str(task_file)))
    began = process_time()
    with redirect_stdout(io.StringIO()) as result, redirect_stderr(io.StringIO()) as said:
        if cli.main(["replay", *arguments, "--json"]):
            raise RuntimeError(said.getvalue())
    # getrusage would count the parent's memory too.
    (kilobytes,) = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())
    return (
        process_time() - began,
        int(kilobytes) / 1e3,
        json.loads(result.getvalue())["differences"],
    )


def replay_figures(name: str, task_file: Path, runs: list[Path], *options: str) -> list[Figure]:
    results = []
    for run in runs:
        began = perf_counter()
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            results.append(process.submit(replay, task_file, [str(run), *options]).result())
    seconds, (less, more), differences = zip(*results, strict=True)
    if any(differences) and not options:
        raise SystemExit("The replay differs from its recording.")
    return [
        *growth(name, "s", *seconds),
        Figure(f"{name}_hour_s", perf_counter() - began, MOST_SECONDS),
        Figure(f"{name}_peak_mb", more),
        Figure(f"{name}_added_mb", more - less, MOST_MEGABYTES),
    ]


def length_figures(home: Path) -> list[Figure]:
    # This loads ROS, which the processes that replay must not pay for.
    from _long_run import play, write_run

    file = endless_sushi(home)
    warm(task := load_task(str(file)))
    played, runs = play(task, HOUR), [home / "short", home / "long"]
    for run, seconds in zip(runs, (HOUR // 10, HOUR), strict=True):
        write_run(run, task, played, seconds)
    return [
        Figure("hour_file_mb", sum(each.stat().st_size for each in runs[1].glob("*.mcap")) / 1e6),
        *replay_figures("replay", file, runs),
        *replay_figures("pooled_again", file, runs, "--set=gaze_width=0.1"),
        *replay_figures("csv", file, [run / "log.csv" for run in runs], f"--task={file}"),
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=[*TASKS, "length"], help="measure only this")
    parser.add_argument("--json", action="store_true", help="print one object")
    arguments = parser.parse_args()
    figures = []
    for name in [arguments.only] if arguments.only else [*TASKS, "length"]:
        with TemporaryDirectory() as home:
            figures += task_figures(name) if name in TASKS else length_figures(Path(home))
    return report(figures, arguments.json)


if __name__ == "__main__":
    sys.exit(main())
