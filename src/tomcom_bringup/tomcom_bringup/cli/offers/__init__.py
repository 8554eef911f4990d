"""`tomcom offers`: work on the model behind offers of help."""

from tomcom_bringup.cli.offers import learn, show
from tomcom_bringup.cli.options import Commands


def add_command(commands: Commands) -> None:
    group = commands.add_parser(
        "offers", help="work on the model behind offers of help"
    ).add_subparsers(required=True)
    for command in (show, learn):
        command.add_command(group)
