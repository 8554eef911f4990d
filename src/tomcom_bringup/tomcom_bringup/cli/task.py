"""`tomcom task`: check, draw or solve a task file, or print the schema of such files."""

import json
import re
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from math import prod
from pathlib import Path
from statistics import median
from time import process_time

from tomcom_bringup.cli.common import Result, changes, counted, say
from tomcom_bringup.cli.options import TASK_HELP, positive, settings
from tomcom_display.summary.page import TaskSummary
from tomcom_inference.evidence.maker import EvidenceMaker
from tomcom_planner import Assistant
from tomcom_planner.chain import warm_up_assistant
from tomcom_planner.planner import ORACLE
from tomcom_planner.policies.parameter_checks import check_parameter
from tomcom_ros.core.errors import InputError, os_errors
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.files.document import MistakeError, at
from tomcom_tasks import Task, World, load_task
from tomcom_tasks.checks import review
from tomcom_tasks.checks.reachability import best_run, explore
from tomcom_tasks.checks.review import covered_regions, revealing_buttons
from tomcom_tasks.format.schema import task_schema

TIMED_STEPS = 30
LIVE_MS = 50
PAGES, FIGURES = (".html", ".htm"), (".svg", ".pdf", ".png")


def _task_file(parser: ArgumentParser) -> None:
    settings(parser)
    parser.add_argument("task", metavar="FILE", help=TASK_HELP)


def add_check(parser: ArgumentParser) -> None:
    _task_file(parser)
    parser.add_argument("--strict", action="store_true", help="treat a warning as a mistake")


def do_check(options: Namespace) -> Result:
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
            certain = review.check_ways(reach)
        flaws += [*review.uncorrectable_beliefs(task), *revealing_buttons(reach)]
        result |= {"reached": len(reach.states), "search_complete": reach.complete}
        result["dead_ends_ruled_out"] = certain
        reached = (
            counted(len(reach.states), "state") if reach.complete else "too many states to list"
        )
        lines.append(
            f"A run can reach {reached}, and none is a dead end."
            if certain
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


def add_show(parser: ArgumentParser) -> None:
    _task_file(parser)
    parser.add_argument(
        "--out",
        type=Path,
        metavar="FILE",
        help="a page, or one figure as .svg, .pdf or .png; default: NAME.task.html",
    )


def do_show(options: Namespace) -> Result:
    task = load_task(options.task)
    summary = TaskSummary(task, task.parameters.changed(changes(options)).seed)
    out = options.out or Path(re.sub(r"\W+", "_", task.name)[:60] + ".task.html")
    files = _drawings(summary, out)
    for path, data in files.items():
        with os_errors(path, "Choose another place with --out."):
            path.write_bytes(data)
    figures = [str(path) for path in files if path.suffix.lower() not in PAGES]
    say(f"{summary.text()}\nDrawing: {out}\nFigures: {', '.join(figures)}")
    return {"name": task.name, "drawing": str(out), "figures": figures}


def _drawings(summary: TaskSummary, out: Path) -> dict[Path, bytes]:
    """The page with its figures beside it, or only the first figure."""
    # Imported here, so that the other commands do not wait for Matplotlib.
    from tomcom_study.analysis.rendering.style import rendered
    from tomcom_study.analysis.rendering.task_figures import task_figures

    if (suffix := out.suffix.lower()) not in PAGES + FIGURES:
        raise InputError(f"{out}: give a name that ends in .html, or in {', '.join(FIGURES)}.")
    figures = task_figures(summary)
    if suffix in FIGURES:
        kind = suffix.lstrip(".")
        if not (data := rendered(next(iter(figures.values())), False, [kind]).get(kind)):
            raise InputError(f"{out}: no installed font has its letters. Give a name with .svg.")
        return {out: data}
    return {out: summary.page().encode()} | {
        out.with_suffix(f".{name}.{kind}"): data
        for name, figure in figures.items()
        for kind, data in rendered(figure, simulated=False).items()
    }


def add_solve(parser: ArgumentParser) -> None:
    _task_file(parser)
    parser.add_argument(
        "--seconds",
        type=positive,
        default=5.0,
        metavar="N",
        help="time limit for a POMDP file; default: %(default)s",
    )


def do_solve(options: Namespace) -> Result:
    task = load_task(options.task)
    world = World(task, task.parameters.changed(changes(options)).seed)
    text, figures = world.plans.optimum(world.state, options.seconds, options.task)
    say(text)
    return figures


def add_schema(parser: ArgumentParser) -> None:
    """It has no arguments of its own."""


def do_schema(options: Namespace) -> Result:
    whole = task_schema()
    if not options.json:
        say(json.dumps(whole, indent=1))
    return whole
