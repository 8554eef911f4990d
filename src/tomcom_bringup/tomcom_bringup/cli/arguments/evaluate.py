"""`evaluate`."""

from pathlib import Path

from tomcom_bringup.cli.arguments.shared import Commands, count, past_runs, settings, workers


def add(commands: Commands) -> None:
    evaluate = commands.add_parser(
        "evaluate",
        parents=[settings(), workers(), past_runs("; none: simulate")],
        help="errors, ROC, calibration and reward",
    )
    evaluate.add_argument(
        "--out", type=Path, default=Path("evaluation"), metavar="DIR", help="default: %(default)s"
    )
    evaluate.add_argument("--participant", help="whom to simulate (default: mistaken)")
    evaluate.add_argument("--episodes", type=count, help="to simulate per policy (default: 30)")
    evaluate.set_defaults(run="evaluate.evaluate")
