"""Time one step of inference and planning on sushi, against the NumPy oracle's planning alone.

Exits with 1 if a decision differs or a target is missed. The default filter must take at most 5 ms
at the 99th percentile and be 10 times faster than the oracle, and any other 5 times.

The default filter is also timed on the gearbox, as a procedure and in the explicit form, against
the same 5 ms, and on the medication round, which has no target. Those times are the processor's.
"""

import argparse
import json
import sys
from dataclasses import asdict, dataclass
from importlib import import_module
from pathlib import Path
from time import perf_counter, process_time

import numpy as np
from threadpoolctl import threadpool_limits

from tomcom_inference.filters import FILTERS
from tomcom_planner import Assistant
from tomcom_planner.chain import warm_up_assistant
from tomcom_planner.policies.lookahead.policy import Lookahead
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import Evidence
from tomcom_sim.episode.loop import Episode
from tomcom_tasks import Task, load_task, parse_task

SOURCE = Path(__file__).resolve().parents[1] / "src"
sys.path.append(str(SOURCE / "tomcom_planner/test"))
oracle = import_module("numpy_oracle")

SETTINGS = {"states": 256, "samples": 30, "planner_depth": 2}
WARM_UP_STEPS = 10
STEPS_ONLY = {"glance_seconds": 0}  # glances are cheaper, and would flatter the time of a step
MOST_MS = 5
GEARBOXES = {
    "gearbox": "gearbox",
    "explicit_gearbox": str(SOURCE / "tomcom_tasks/test/explicit_gearbox.yaml"),
}
OTHERS = GEARBOXES | {"medication": "medication"}
OTHER_EPISODES = 5  # for each of sushi's, which are longer


@dataclass(frozen=True)
class Figures:
    p50_ms: float
    p99_ms: float
    planning_p50_ms: float  # the part of a step that the oracle also does
    oracle_p50_ms: float
    speedup: float  # the oracle's median over the whole step's
    steps: int
    agree: bool
    largest_difference: float  # in any option's value


def measure(task: Task, parameters: Parameters, episodes: list[list[Evidence]]) -> Figures:
    ours, planning, theirs, differences, agree = [], [], [], [], True
    for episode in episodes:
        # One pass for each, so that none evicts another's data from the processor's cache.
        assistant, results = Assistant(task, parameters), []
        for evidence in episode:
            start = perf_counter()
            situation, decision = assistant.update(evidence)
            if not situation.done:
                ours.append(perf_counter() - start)
                results.append((situation, decision))
        for situation, _ in results:
            start = perf_counter()
            Lookahead().decide(situation, parameters)
            planning.append(perf_counter() - start)
        for situation, decision in results:
            start = perf_counter()
            values = oracle.option_values(situation, parameters)
            theirs.append(perf_counter() - start)
            agree &= oracle.decision(values) == decision.hint
            differences += [abs(values[each.name] - each.value) for each in decision.options]
    p50, p99 = np.percentile(ours, [50, 99]).tolist()
    baseline = float(np.median(theirs))
    return Figures(
        p50_ms=1e3 * p50,
        p99_ms=1e3 * p99,
        planning_p50_ms=1e3 * float(np.median(planning)),
        oracle_p50_ms=1e3 * baseline,
        speedup=baseline / p50,
        steps=len(ours),
        agree=agree,
        largest_difference=max(differences),
    )


def played(task: Task, seed: int) -> list[Evidence]:
    """On another instance of the task, since a task remembers answers."""
    parameters = task.parameters.changed({"seed": seed} | STEPS_ONLY)
    return list(Episode(parse_task(task.text, "played"), parameters, "mistaken").evidence())


def time_alone(source: str, episodes: int) -> dict[str, float]:
    """Each step of assisted episodes, with the task's own parameters."""
    task, seconds = load_task(source), []
    warm_up_assistant(task, task.parameters)
    for seed in range(episodes):
        assistant = Assistant(task, task.parameters.changed({"seed": seed} | STEPS_ONLY))
        for evidence in played(task, seed):
            start = process_time()
            assistant.update(evidence)
            seconds.append(process_time() - start)
    p50, p99 = (1e3 * np.percentile(seconds, [50, 99])).tolist()
    return {"p50_ms": p50, "p99_ms": p99, "steps": len(seconds)}


def on_target(figures: Figures, default: bool) -> bool:
    fast = figures.speedup >= 10 and figures.p99_ms <= MOST_MS if default else figures.speedup >= 5
    return figures.agree and fast


def describe(name: str, figures: Figures) -> str:
    return (
        f"{name}: {figures.p50_ms:.1f} ms at the median and {figures.p99_ms:.1f} ms at the 99th "
        f"percentile of {figures.steps} steps; planning alone {figures.planning_p50_ms:.1f} ms. "
        f"The oracle takes {figures.oracle_p50_ms:.1f} ms, "
        f"{figures.speedup:.1f} times a whole step. "
        f"{'All decisions agree' if figures.agree else 'DECISIONS DIFFER'}."
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--filter",
        action="append",
        choices=FILTERS,
        help="may be repeated; by default the task's own filter and linearised",
    )
    parser.add_argument("--episodes", type=int, default=3, help="recorded episodes to decide on")
    parser.add_argument(
        "--json", action="store_true", help="print one object, the first filter's figures on top"
    )
    arguments = parser.parse_args()
    if arguments.episodes < 1:
        parser.error("--episodes must be at least 1.")

    task = load_task("sushi")
    names = arguments.filter or [task.parameters.filter, "linearised"]
    episodes = [played(task, seed) for seed in range(arguments.episodes)]
    results, others, out = {}, {}, sys.stderr if arguments.json else sys.stdout
    with threadpool_limits(1):
        for name in names:
            parameters = task.parameters.changed({**SETTINGS, "filter": name})
            warm_up_assistant(task, parameters)
            measure(task, parameters, [episodes[0][:WARM_UP_STEPS]])
            results[name] = measure(task, parameters, episodes)
            print(describe(name, results[name]), file=out)
        for name, source in OTHERS.items():
            others[name] = time_alone(source, OTHER_EPISODES * arguments.episodes)
            line = "{p50_ms:.1f} ms at the median and {p99_ms:.1f} ms at the 99th percentile"
            print(f"{name}: {line} of {{steps}} steps.".format(**others[name]), file=out)
    if arguments.json:
        filters = {name: asdict(figures) for name, figures in results.items()}
        print(json.dumps({"filter": names[0], **filters[names[0]], "filters": filters, **others}))
    default = task.parameters.filter
    met = [on_target(figures, name == default) for name, figures in results.items()]
    return int(not all(met) or any(others[name]["p99_ms"] > MOST_MS for name in GEARBOXES))


if __name__ == "__main__":
    sys.exit(main())
