"""Time and weigh `tomcom demo` on sushi: press to decision, idling, start-up, memory and cache.

Latency is taken with every node running and an observer's connection open. --task takes another
task, and plays it again and again. Exits with 1 if a target is missed.
"""

import argparse
import asyncio
import os
import re
import resource
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from time import perf_counter

import aiohttp
from _figures import Figure, report
from _graph import FRAME_MS, PACE, endless_sushi, idle_figure, latencies, latency_figures

SETTINGS = {"states": 256, "samples": 30, "planner_depth": 2}
LIMITS_MS = {"bank": FRAME_MS, "linearised": 50}
START_UP_SECONDS = 10  # the markers' process starts beside the first moves


def observe(url: str, seconds: float) -> None:
    """Read what the observer's page would, without a browser competing for the processor."""

    async def read() -> None:
        async with (
            aiohttp.ClientSession() as session,
            session.ws_connect(url.replace("/observer", "/observer/feed")) as feed,
        ):
            async for _ in feed:
                pass

    # A short task may be over already.
    with suppress(aiohttp.ClientError, asyncio.TimeoutError):
        asyncio.run(asyncio.wait_for(read(), seconds))


@contextmanager
def demo(out: Path, *arguments: str) -> Iterator[tuple[int, str]]:
    """A demo that has started: its process and the address of its observer's page."""
    command = [
        sys.executable,
        "-m",
        "tomcom_bringup.cli",
        "demo",
        "--headless",
        "--out",
        str(out),
    ]
    caches = {
        name: str(out.parent / "cache" / name) for name in ("TOMCOM_CACHE", "NUMBA_CACHE_DIR")
    }
    with subprocess.Popen(
        [*command, "--seconds=3600", *arguments],
        stdout=subprocess.PIPE,
        text=True,
        env={**os.environ, **caches},
    ) as process:
        try:
            assert process.stdout
            found = (re.search(r"http://\S+/observer\S+", line) for line in process.stdout)
            if not (url := next(filter(None, found), None)):
                sys.exit("The demo did not start.")
            yield process.pid, url[0]
        finally:
            process.send_signal(signal.SIGINT)
            process.communicate()


def start_up(folder: Path, task: str) -> list[Figure]:
    figures = []
    for name, limit in {"first": 180, "warm": 10}.items():
        began = perf_counter()
        with demo(folder / name, f"--task={task}"):
            figures.append(Figure(f"{name}_start_s", perf_counter() - began, limit))
    size = sum(file.stat().st_size for file in (folder / "cache").rglob("*"))
    return [*figures, Figure("cache_mb", size / 1e6, 500)]


def press_to_decision(folder: Path, seconds: float, task: str, name: str) -> list[Figure]:
    settings = [f"--set={k}={v}" for k, v in {**PACE, **SETTINGS, "filter": name}.items()]
    times: list[float] = []
    seed = 0
    while seconds > 0:
        out = folder / f"{name}{seed}"
        with demo(out, f"--task={task}", f"--seed={seed}", *settings) as (_, url):
            began = perf_counter()
            observe(url, seconds)
            seconds -= perf_counter() - began
        times += latencies(out)
        seed += 1
    return latency_figures(times, LIMITS_MS[name], f"{name}_")


def measure(folder: Path, seconds: float, task: str) -> list[Figure]:
    figures = start_up(folder, task)
    with demo(folder / "idle", f"--task={task}", "--play") as (process, url):
        observe(url, START_UP_SECONDS)
        figures.append(idle_figure([process]))
    if task == "sushi":
        task = str(endless_sushi(folder))
    for name in LIMITS_MS:
        figures += press_to_decision(folder, seconds, task, name)
    # The largest of all runs, which is the first, since it also compiles.
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    return [*figures, Figure("peak_memory_mb", peak * 1024 / 1e6, 1000)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60, help="of play for each filter")
    parser.add_argument("--task", default="sushi", help="a task file, or a bundled task")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        return report(measure(Path(folder), options.seconds, options.task), options.json)


if __name__ == "__main__":
    sys.exit(main())
