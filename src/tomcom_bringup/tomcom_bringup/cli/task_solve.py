"""`tomcom task solve`: a task's value at its start."""

from argparse import Namespace

from tomcom_bringup.cli.common import Result, changes, say
from tomcom_tasks import World, load_task


def solve(options: Namespace) -> Result:
    task = load_task(options.task)
    start = World(task, task.parameters.changed(changes(options)).seed).state
    text, figures = task.optimum(start, options.seconds, options.task)
    say(text)
    return figures
