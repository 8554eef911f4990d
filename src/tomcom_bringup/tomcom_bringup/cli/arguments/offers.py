"""`offers`."""

from pathlib import Path

from tomcom_bringup.cli.arguments.shared import Commands, output, past_runs, settings


def add(commands: Commands) -> None:
    about = "work on the model behind offers of help"
    offers = commands.add_parser("offers", help=about).add_subparsers(required=True)

    show = offers.add_parser("show", parents=[output()], help="check a model, and print all of it")
    show.add_argument("model", nargs="?", type=Path, metavar="FILE", help="default: the built-in")
    show.set_defaults(run="offers.show")

    learn = offers.add_parser(
        "learn", parents=[settings(), past_runs()], help="learn a model from past runs"
    )
    learn.add_argument("--out", type=Path, required=True, metavar="FILE", help="a new file")
    learn.add_argument(
        "--same-person",
        action="store_true",
        help="the runs are of the person who comes next, so her replies keep their whole weight",
    )
    learn.set_defaults(run="offers.learn")
