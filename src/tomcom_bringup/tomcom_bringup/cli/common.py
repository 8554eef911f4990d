"""What several commands do alike."""

import errno
import os
import webbrowser
from argparse import Namespace
from pathlib import Path
from threading import Thread

from tomcom_bringup.runtime.run_folder import RECORDINGS, new_run
from tomcom_planner.policies.parameter_checks import check_parameter
from tomcom_ros.core.parameters import Parameters, parse_settings
from tomcom_ros.core.signals import drop_lost_output
from tomcom_ros.files.parameter_files import read_parameter_file
from tomcom_ros.install.environment import isolate, require_ros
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
    short = {key: getattr(options, key) for key in ("seed", "policy")}
    typed = {key: value for key, value in short.items() if value is not None}
    typed |= parse_settings(options.set) | dict.fromkeys(getattr(options, "without", ()), False)
    for key, value in typed.items():
        check_parameter(key, value)
    return (read_parameter_file(options.params, check_parameter) if options.params else {}) | typed


def begin_live_run(
    task: Task,
    parameters: Parameters,
    folder: Path | None,
    *,
    simulated: bool = False,
    within: str = RECORDINGS,
    domain: int | None = None,
) -> Path:
    """Check all that can be wrong, and only then make the run's folder."""
    isolate(domain)
    require_ros()
    if domain is not None:
        from tomcom_bringup.runtime.graph import refuse_busy_domain  # needs ROS

        refuse_busy_domain()
    return new_run(task, parameters, folder, simulated=simulated, within=within)
