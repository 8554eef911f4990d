"""`demo` and `run`."""

from argparse import ArgumentParser
from pathlib import Path

from tomcom_bringup.cli.arguments.shared import (
    TASK_HELP,
    Commands,
    domain,
    lab,
    port,
    positive,
    settings,
)


def add(commands: Commands) -> None:
    recorded = settings()
    recorded.add_argument("--task", default="sushi", help=TASK_HELP)
    recorded.add_argument("--out", type=Path, metavar="DIR", help="a new folder for the recording")

    live = ArgumentParser(add_help=False, parents=[recorded])
    live.add_argument("--headless", action="store_true", help="do not open a browser")
    live.add_argument("--port", type=port, default=0, help="of the pages (default: a free one)")
    live.add_argument("--seconds", type=positive, help="default: 60 for a simulated person")
    live.add_argument(
        "--without",
        action="append",
        default=[],
        choices=("inference", "planner"),
        help="leave this node to one of your own",
    )
    live.add_argument("--domain", type=domain, metavar="N", help="ROS domain (default: a free one)")

    demo = commands.add_parser("demo", parents=[live], help="run the live graph")
    who = demo.add_mutually_exclusive_group()
    who.add_argument("--play", action="store_true", help="play yourself, by mouse or keys")
    who.add_argument("--devices", action="store_true", help="use the drivers, against stand-ins")
    demo.add_argument("--participant", default="muddled", help="the simulated person")
    demo.set_defaults(run="demo.demo")

    run = commands.add_parser("run", parents=[live, lab()], help="run with the lab's devices")
    run.add_argument("--motion", action="store_true", help="let the arm move once you confirm")
    run.set_defaults(run="run.run")
