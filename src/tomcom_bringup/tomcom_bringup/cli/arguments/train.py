"""`train` and `rules`."""

from pathlib import Path

from tomcom_bringup.cli.arguments.shared import TASK_HELP, Commands, count, output, settings


def add(commands: Commands) -> None:
    train = commands.add_parser("train", parents=[settings()], help="learn when to speak")
    train.add_argument(
        "recordings",
        nargs="*",
        type=Path,
        metavar="BAG",
        help="go on from the first one's table, through each in turn; none: simulate",
    )
    train.add_argument("--task", help=f"{TASK_HELP} (default: sushi)")
    train.add_argument(
        "--participant",
        action="append",
        help="whom to simulate; may be repeated (default: mistaken)",
    )
    train.add_argument("--episodes", type=count, help="to simulate (default: 500)")
    train.add_argument(
        "--out",
        type=Path,
        default=Path("learned.yaml"),
        metavar="FILE",
        help="a new file for the table; the learning curve goes beside it (default: %(default)s)",
    )
    train.set_defaults(run="train.train")

    rules = commands.add_parser("rules", parents=[output()], help="print a learned table as rules")
    rules.add_argument("table", nargs="?", type=Path, metavar="FILE", help="default: sushi's")
    rules.set_defaults(run="train.show_rules")
