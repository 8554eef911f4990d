"""`fit`."""

from pathlib import Path

from tomcom_bringup.cli.arguments.shared import Commands, past_runs, settings, workers


def add(commands: Commands) -> None:
    fit = commands.add_parser(
        "fit",
        parents=[settings(), workers(), past_runs()],
        help="fit the model of the person to past runs",
    )
    fit.add_argument(
        "--out",
        type=Path,
        default=Path("fitted.yaml"),
        metavar="FILE",
        help="the parameter file, for --params (default: %(default)s)",
    )
    fit.add_argument(
        "--labels",
        type=Path,
        metavar="FILE",
        help="an evaluation's labels.csv (default: that of any evaluation near the runs)",
    )
    fit.add_argument(
        "--report", type=Path, metavar="DIR", help="for a page and tables; a fit resumes from there"
    )
    fit.add_argument(
        "--only",
        metavar="NAME,...",
        help="of rationality, lapse, habits, habits.NAME, process_noise, gaze_width (default: all)",
    )
    fit.add_argument("--pooled", action="store_true", help="skip the fit to each participant")
    fit.set_defaults(run="fit.fit")
