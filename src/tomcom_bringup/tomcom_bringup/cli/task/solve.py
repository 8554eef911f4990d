"""`tomcom task solve`: a task's value at its start."""

from argparse import Namespace

from tomcom_bringup.cli.common import Result, changes, say
from tomcom_bringup.cli.options import Commands, positive, task_file


def add_command(commands: Commands) -> None:
    parser = commands.add_parser("solve", parents=[task_file()], help="give its value at the start")
    parser.set_defaults(run=_run)
    parser.add_argument(
        "--seconds",
        type=positive,
        default=5.0,
        metavar="N",
        help="time limit for a POMDP file; default: %(default)s",
    )


def _run(options: Namespace) -> Result:
    from tomcom_tasks import World, load_task

    task = load_task(options.task)
    start = World(task, task.parameters.changed(changes(options)).seed).state
    text, figures = task.optimum(start, options.seconds, options.task)
    say(text)
    return figures
