"""`replay`."""

from pathlib import Path

from tomcom_bringup.cli.arguments.shared import TASK_HELP, Commands, positive, settings


def add(commands: Commands) -> None:
    replay = commands.add_parser("replay", parents=[settings()], help="decide again on a past run")
    replay.add_argument("source", type=Path, metavar="BAG|CSV", help="a CSV has time,actor,action")
    replay.add_argument("--task", help=f"{TASK_HELP} (default: the recording's, or sushi)")
    replay.add_argument("--namespace", metavar="NS", help="for a bag with runs in several")
    replay.add_argument("--live", action="store_true", help="play it through the ROS graph")
    replay.add_argument("--rate", type=positive, default=1.0, help="with --live: speed factor")
    replay.add_argument(
        "--out",
        type=Path,
        metavar="DIR",
        help="with --live: where to record; by default in replays/",
    )
    replay.set_defaults(run="replay.replay")
