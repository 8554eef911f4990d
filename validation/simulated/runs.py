"""Paired episodes, in chunks that are kept on disk and spread over all cores."""

import argparse
from collections.abc import Callable, Iterable, Sequence
from dataclasses import astuple, dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np
from scipy import stats

from simulated.sharing import PlayedThresholds, SharedInference
from tomcom_ros.core.parameters import parse_settings
from tomcom_sim import Outcome, total
from tomcom_sim.episode.simulation import of_episode
from tomcom_study.analysis.sweep import sweep
from tomcom_tasks import load_task, parse_task

CHUNK = 5  # episodes
TUNING_SEED = 100
J = TypeVar("J")
R = TypeVar("R")


class Run(NamedTuple):
    participant: str
    settings: str  # KEY=VALUE pairs as for --set, separated by spaces
    task: str = "sushi"  # its name or path


class Job(NamedTuple):
    text: str  # of the task
    participant: str
    settings: list[dict[str, str]]  # each plays the same episodes
    first: int
    last: int


@dataclass(frozen=True)
class Mean:
    value: float
    margin: float  # half of the 95% interval

    @classmethod
    def of(cls, samples: Iterable[float]) -> "Mean":
        values = np.array(list(samples))
        return cls(float(values.mean()), stats.t.ppf(0.975, len(values) - 1) * stats.sem(values))

    @property
    def positive(self) -> bool:
        return self.value > self.margin

    @property
    def negative(self) -> bool:
        return self.value < -self.margin

    def __format__(self, digits: str) -> str:
        return f"{self.value:+{digits or '.2f'}} ± {self.margin:{digits or '.2f'}}"


def make_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--episodes", type=int, default=500, help="for each person and policy")
    parser.add_argument("--seed", type=int, default=1, help=f"all tuning uses {TUNING_SEED}")
    parser.add_argument("--keep", type=Path, default=Path("build/sweeps"), help="to resume from")
    parser.add_argument("--cores", type=int, help="default: all")
    parser.add_argument("--cluster", metavar="ADDRESS", help="work on this Dask scheduler")
    return parser


def parse_options(parser: argparse.ArgumentParser) -> argparse.Namespace:
    options = parser.parse_args()
    if options.episodes < 2 or options.seed < 0 or (options.cores or 1) < 1:
        parser.error("Give at least 2 episodes and 1 core, and a seed of at least 0.")
    if options.seed == TUNING_SEED:
        parser.error(f"The seed {TUNING_SEED} is for tuning. Report another.")
    return options


@cache
def _text(task: str) -> str:
    return load_task(task).text


_parsed = lru_cache(maxsize=4)(parse_task)  # a task keeps its tables from job to job


def jobs(runs: Sequence[Run], episodes: int, seed: int) -> list[Job]:
    """For runs with the same person and task."""
    settings = [parse_settings([*run.settings.split(), f"seed={seed}"]) for run in runs]
    return [
        Job(_text(runs[0].task), runs[0].participant, settings, first, min(first + CHUNK, episodes))
        for first in range(0, episodes, CHUNK)
    ]


def run_jobs(work: Callable[[J], R], all_jobs: list[J], options: argparse.Namespace) -> list[R]:
    return sweep(
        work,
        all_jobs,
        options.keep,
        title="Simulating",
        cores=options.cores,
        cluster=options.cluster,
    )


def play_job(job: Job) -> list[list[Outcome]]:
    """[settings, episode]."""
    task = _parsed(job.text)
    runs = [task.parameters.changed(each) for each in job.settings]
    outcomes: list[list[Outcome]] = [[] for _ in runs]
    for i in range(job.first, job.last):
        shared, thresholds = SharedInference(task, job.participant), PlayedThresholds()
        for parameters, own in zip(runs, outcomes, strict=True):
            if outcome := thresholds.outcome(parameters):
                own.append(outcome)
                continue
            thresholds.add(parameters, trace := shared.play(of_episode(parameters, i)))
            own.append(trace.outcome)
    return outcomes


def play(
    runs: Iterable[Run], episodes: int, seed: int, options: argparse.Namespace
) -> dict[Run, list[Outcome]]:
    groups: dict[tuple[str, str], list[Run]] = {}
    for run in dict.fromkeys(runs):
        groups.setdefault((run.participant, run.task), []).append(run)
    work = [(group, job) for group in groups.values() for job in jobs(group, episodes, seed)]
    work.sort(key=lambda each: each[1].first)  # so that a run with fewer episodes reuses the chunks
    chunks = run_jobs(play_job, [job for _, job in work], options)
    outcomes: dict[Run, list[Outcome]] = {}
    for (group, _), chunk in zip(work, chunks, strict=True):
        for run, own in zip(group, chunk, strict=True):
            outcomes.setdefault(run, []).extend(own)
    return outcomes


def averaged(people: list[list[Outcome]]) -> list[Outcome]:
    """Each episode over several people. They share its seed, so they are not independent."""
    sums = map(total, zip(*people, strict=True))
    return [Outcome(*(x / len(people) for x in astuple(each))) for each in sums]


def gain(these: list[Outcome], those: list[Outcome]) -> Mean:
    """The paired difference in net reward per episode."""
    return Mean.of(a.reward - b.reward for a, b in zip(these, those, strict=True))


def cut(these: list[Outcome], unassisted: list[Outcome], kind: str = "errors") -> float:
    """The share of the errors that the hints removed."""
    before = getattr(total(unassisted), kind)
    return float(1 - getattr(total(these), kind) / before) if before else 0.0


def per_100(outcomes: list[Outcome], kind: str) -> float:
    return float(100 * getattr(total(outcomes), kind) / max(total(outcomes).actions, 1))


def print_table(title: str, head: list[str], rows: Iterable[Iterable[object]]) -> None:
    """Prints Markdown, which also reads well in a terminal."""
    cells = [head, *([format(cell) for cell in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    cells.insert(1, ["-" * width for width in widths])
    lines = (" | ".join(map(str.ljust, row, widths)) for row in cells)
    print(f"\n{title}\n", *(f"| {line} |" for line in lines), sep="\n", flush=True)
