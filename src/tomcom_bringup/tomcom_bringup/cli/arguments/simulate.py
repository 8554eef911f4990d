"""`simulate`."""

from tomcom_bringup.cli.arguments.shared import TASK_HELP, Commands, count, settings


def add(commands: Commands) -> None:
    simulate = commands.add_parser("simulate", parents=[settings()], help="closed loop without ROS")
    simulate.add_argument("--task", default="sushi", help=TASK_HELP)
    simulate.add_argument("--participant", default="mistaken", help="informed, mistaken, and more")
    simulate.add_argument("--episodes", type=count, default=100)
    simulate.set_defaults(run="simulate.simulate")
