"""What several commands do alike."""

from __future__ import annotations

import errno
import os
import webbrowser
from argparse import Namespace
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING

from tomcom_ros.core.errors import InputError, os_errors
from tomcom_ros.core.parameters import Parameters, parse_settings
from tomcom_ros.core.signals import drop_lost_output
from tomcom_ros.files.parameter_files import read_parameter_file
from tomcom_ros.files.writing import write_file
from tomcom_ros.install.environment import isolate, require_ros
from tomcom_ros.install.extras import require_lsl

if TYPE_CHECKING:
    from tomcom_study.analysis.evaluation.runs import PastRun
    from tomcom_tasks import Task


Result = dict[str, object]


def say(text: str) -> None:
    try:
        print(text, flush=True)
    except OSError as error:
        if error.errno != errno.EIO:
            raise
        drop_lost_output()  # the terminal is gone, and SIGHUP decides whether to go on


def open_browser(url: str) -> None:
    # Without a desktop, Python would start a text browser in this terminal.
    if {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys():
        Thread(target=webbrowser.open, args=(url,), daemon=True).start()


def counted(number: object, thing: str) -> str:
    return f"{number} {thing}{'' if number == 1 else 's'}"


def changes(options: Namespace) -> dict[str, object]:
    """The parameters from `--params`, overridden by `--seed`, `--policy`, `--set`, `--without`."""
    from tomcom_planner.policies.parameter_checks import check_parameter

    short = {key: getattr(options, key) for key in ("seed", "policy")}
    typed = {key: value for key, value in short.items() if value is not None}
    typed |= parse_settings(options.set) | dict.fromkeys(getattr(options, "without", ()), False)
    for key, value in typed.items():
        check_parameter(key, value)
    return (read_parameter_file(options.params, check_parameter) if options.params else {}) | typed


def enter_domain(domain: int | None) -> None:
    """That ROS domain, unless a run is up in it, or else a free one. Import ROS only after this."""
    isolate(domain)
    require_ros()
    if domain is not None:
        from tomcom_bringup.runtime.graph import refuse_busy_domain  # needs ROS

        refuse_busy_domain()


def begin_live_run(
    task: Task,
    parameters: Parameters,
    folder: Path | None,
    *,
    simulated: bool = False,
    within: str | None = None,
    domain: int | None = None,
    lsl: bool = False,
) -> Path:
    """Make the run's folder, once ROS is known to be there. Import ROS only after this."""
    from tomcom_bringup.runtime.run_folder import RECORDINGS, new_run

    if lsl:
        require_lsl()
    enter_domain(domain)
    return new_run(task, parameters, folder, simulated=simulated, within=within or RECORDINGS)


def given_runs(options: Namespace) -> list[PastRun]:
    from tomcom_study.analysis.evaluation.runs import read_runs
    from tomcom_tasks import load_task

    task = load_task(options.task) if options.task else None
    return read_runs(options.sources, changes=changes(options), task=task)


def check_new(path: Path, *, replaces: str = "") -> None:
    """Refuse, before any long work, a file that exists or cannot be written.

    An existing file is allowed if it contains `replaces`, the mark of an earlier result.
    """
    with os_errors(path, "Choose another name with --out."):
        if path.is_dir():
            raise InputError(f"{path}: this is a folder. Name a new file with --out.")
        if not path.exists():
            write_file(path, b"")
            path.unlink()
        elif not replaces:
            raise InputError(f"{path}: the file exists. Choose a new name with --out.")
        elif replaces.encode() not in path.read_bytes():
            raise InputError(
                f"{path}: the file exists, and is no earlier result. Choose a new name with --out."
            )
