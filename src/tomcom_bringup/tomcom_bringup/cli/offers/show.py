"""`tomcom offers show`: print the model behind offers of help."""

from argparse import Namespace
from pathlib import Path

from tomcom_bringup.cli.common import Result, say
from tomcom_bringup.cli.options import Commands, output
from tomcom_ros.files.text import read_text


def add_command(commands: Commands) -> None:
    about = "check a model, and print all of it"
    parser = commands.add_parser("show", parents=[output()], help=about)
    parser.set_defaults(run=_run)
    parser.add_argument("model", nargs="?", type=Path, metavar="FILE", help="default: the built-in")


def _run(options: Namespace) -> Result:
    from tomcom_inference.action_states.model import parse_model

    path: Path | None = options.model
    text = parse_model(read_text(path) + "\n" if path else "", str(path)).text()
    say(text.rstrip())
    return {"model": text}
