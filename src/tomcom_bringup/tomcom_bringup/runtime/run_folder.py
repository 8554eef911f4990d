"""Making the folder of a new run."""

import time
from datetime import datetime
from itertools import count
from pathlib import Path

from tomcom_planner.chain import Assistant, uses_plugin, warm_up_assistant
from tomcom_planner.policies.learning.task_table import with_table
from tomcom_ros.core.journal import create_run
from tomcom_ros.core.parameters import Parameters
from tomcom_tasks import Task, World

RECORDINGS = "recordings"


def new_run(
    task: Task,
    parameters: Parameters,
    folder: Path | None,
    label: str = "",
    *,
    simulated: bool = False,
    simulated_time: bool = False,
    within: str = RECORDINGS,
    launched: bool = False,
) -> Path:
    """Without `folder`, a new one in `within` is named after the time and `label`.

    `simulated` is said of the person. A `launched` run has its nodes in other processes.
    """
    parameters = with_table(task, parameters)
    # Either refuses a wrong policy or filter, and a task that cannot be solved.
    if launched and not uses_plugin(parameters):
        Assistant(task, parameters)
        task.value(World(task, parameters.seed).state[None])
    else:
        warm_up_assistant(task, parameters)
    if folder is None:
        name = f"{datetime.now():%Y-%m-%d_%H-%M-%S}{label and '_'}{label}"
        folders = (Path(within, f"{name}_{n}" if n > 1 else name) for n in count(1))
        folder = next(each for each in folders if not each.exists())
    # Nodes drop what is older than the run, and simulated time may begin anywhere.
    stamp = 0 if simulated_time else time.time_ns()
    create_run(folder, task.text, parameters, stamp, simulated=simulated)
    return folder
