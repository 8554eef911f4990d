"""`tomcom task check`: find the mistakes of a task file, and give its size and time per step."""

from __future__ import annotations

from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from math import prod
from statistics import median
from time import process_time
from typing import TYPE_CHECKING

from tomcom_bringup.cli.common import Result, changes, counted, say
from tomcom_bringup.cli.options import Commands, task_file
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.files.document import MistakeError, at

if TYPE_CHECKING:
    from tomcom_tasks import Task


TIMED_STEPS = 30
LIVE_MS = 50


def add_command(commands: Commands) -> None:
    about = "find its mistakes, and give its size and time per step"
    parser = commands.add_parser("check", parents=[task_file()], help=about)
    parser.set_defaults(run=_run)
    parser.add_argument("--strict", action="store_true", help="treat a warning as a mistake")


def _run(options: Namespace) -> Result:
    from tomcom_planner.policies.parameter_checks import check_parameter
    from tomcom_tasks import load_task
    from tomcom_tasks.checks import review
    from tomcom_tasks.checks.reachability import explore
    from tomcom_tasks.checks.review import covered_regions, revealing_buttons

    task = load_task(options.task)
    parameters = task.parameters.changed(changes(options))
    # These may name plug-ins, which `load_task` cannot check.
    with _locating(task, options.task):
        for key in ("filter", "policy"):
            with at("parameters", key):
                check_parameter(key, getattr(parameters, key))
    task.value(task.start[None])  # refuses a task that cannot be solved
    sizes = [len(aspect.values) for aspect in task.aspects]
    states = prod(sizes)
    result: Result = {
        "name": task.name,
        "aspects": len(sizes),
        "belief_entries": sum(sizes),
        "states": states,
        "actions": len(task.actions),
        "hints": len(task.hints),
    }
    lines = [
        f"{task.name} is valid: {counted(len(sizes), 'aspect')}, {sum(sizes)} belief entries, "
        f"{counted(len(task.actions), 'action')}, {counted(len(task.hints), 'hint')}, "
        f"and {Decimal(states):{',' if states < 10**9 else '.2g'}} combinations of values."
    ]
    flaws = [*review.button_flaws(task), *covered_regions(task)]
    if reach := explore(task):
        with _locating(task, options.task):
            review.check_ways(reach)
        flaws += [*review.uncorrectable_beliefs(task), *revealing_buttons(reach)]
        result |= {"reached": len(reach.states), "search_complete": reach.complete}
        lines.append(
            f"A run can reach {counted(len(reach.states), 'state')}, and none is a dead end."
            if reach.complete
            else f"There is no dead end among the {reach.opened:,} states nearest the start."
        )
    warnings = [task.locate(flaw, options.task) for flaw in flaws]
    if warnings and options.strict:
        raise InputError(warnings[0])
    times = _step_ms(task, parameters)
    lines.append(f"Time per step: {median(times):.1f} ms, and {max(times):.1f} ms at most.")
    if median(times) > LIVE_MS:
        lines.append(
            f"A live run should stay under {LIVE_MS} ms. "
            "Lower the parameters states, samples or planner_depth."
        )
    say("\n".join([*lines, *(f"Warning: {warning}" for warning in warnings)]))
    return result | {"step_ms": median(times), "slowest_step_ms": max(times), "warnings": warnings}


@contextmanager
def _locating(task: Task, source: str) -> Iterator[None]:
    try:
        yield
    except MistakeError as mistake:
        raise InputError(task.locate(mistake, source)) from None


def _step_ms(task: Task, parameters: Parameters) -> list[float]:
    """The CPU times of filter and policy on each evidence of a best run."""
    from tomcom_inference.evidence.maker import EvidenceMaker
    from tomcom_planner import Assistant
    from tomcom_planner.chain import warm_up_assistant
    from tomcom_planner.planner import ORACLE
    from tomcom_tasks import World
    from tomcom_tasks.checks.reachability import best_run

    if parameters.policy == ORACLE:
        parameters = parameters.changed({"policy": "none"})
    warm_up_assistant(task, parameters)
    assistant, start = Assistant(task, parameters), World(task, parameters.seed).first_evidence()
    maker = EvidenceMaker(task, parameters.gaze_width, start)
    times = []
    for evidence in [start, *map(maker.step, best_run(task, parameters.seed, TIMED_STEPS))]:
        began = process_time()
        assistant.update(evidence)
        times.append(1000 * (process_time() - began))
    return times
