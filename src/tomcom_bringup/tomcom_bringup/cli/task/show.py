"""`tomcom task show`: draw a task."""

from __future__ import annotations

import re
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from tomcom_bringup.cli.common import Result, changes, say
from tomcom_bringup.cli.options import Commands, task_file
from tomcom_ros.core.errors import InputError, os_errors

if TYPE_CHECKING:
    from tomcom_display.summary.page import TaskSummary

PAGES, FIGURES = (".html", ".htm"), (".svg", ".pdf", ".png")


def add_command(commands: Commands) -> None:
    parser = commands.add_parser("show", parents=[task_file()], help="draw it")
    parser.set_defaults(run=_run)
    parser.add_argument(
        "--out",
        type=Path,
        metavar="FILE",
        help="a page, or one figure as .svg, .pdf or .png; default: NAME.task.html",
    )


def _run(options: Namespace) -> Result:
    from tomcom_display.summary.page import TaskSummary
    from tomcom_tasks import load_task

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
