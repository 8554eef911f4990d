"""Are the hints worth it to people who do not match the model? The people here are simulated.

Each part prints its claims, and the script exits with 1 unless all of them hold. An interrupted run
goes on where it was.
"""

import sys

from _verdict import verdict
from simulated.filters import filters
from simulated.learning import learning
from simulated.members import members, targets, tuning
from simulated.other_tasks import other_tasks
from simulated.roc import roc
from simulated.runs import make_parser, parse_options

PARTS = {
    "targets": targets,
    "members": members,
    "tasks": other_tasks,
    "roc": roc,
    "filters": filters,
    "learning": learning,
    "tuning": tuning,
}


def main() -> int:
    parser = make_parser(__doc__)
    parser.add_argument(
        "--part", action="append", choices=PARTS, help="may be repeated; default: all"
    )
    options = parse_options(parser)
    options.part = options.part or list(PARTS)
    checks: dict[str, bool] = {}
    for part in options.part:
        checks |= PARTS[part](options)
    return verdict(checks)


if __name__ == "__main__":
    sys.exit(main())
