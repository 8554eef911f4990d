"""`tomcom calibrate`: set a device up."""

from tomcom_bringup.cli.calibrate import buttons, gaze, markers, robot, screen
from tomcom_bringup.cli.options import Commands


def add_command(commands: Commands) -> None:
    group = commands.add_parser("calibrate", help="set a device up").add_subparsers(required=True)
    for command in (buttons, gaze, markers, robot, screen):
        command.add_command(group)
