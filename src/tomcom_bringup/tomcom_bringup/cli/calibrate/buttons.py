"""`tomcom calibrate buttons`: find out which button board is which, and how each is wired."""

from argparse import ArgumentParser, Namespace
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

from tomcom_bringup.cli.common import Result, say
from tomcom_bringup.cli.options import lab, positive
from tomcom_hw.buttons.settings import FILE, load
from tomcom_hw.lab import write_settings
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.records import BOARDS
from tomcom_ros.install.extras import require


def add_buttons(parser: ArgumentParser) -> None:
    lab(parser)
    several = partial(parser.add_argument, action="extend", nargs="+")
    several("--port", metavar="PATH", help="ports or quoted patterns (default: buttons.yaml's)")
    several("--board", choices=BOARDS, help="map only these, and keep the others (default: all)")
    parser.add_argument("--seconds", type=positive, default=120.0, help="to wait for each press")


def do_buttons(options: Namespace) -> Result:
    path = options.lab / FILE
    roles: list[Any] = list(dict.fromkeys(options.board or BOARDS))
    patterns, boards = _ports_and_kept_boards(options, roles)
    require("buttons", "serial")
    from tomcom_hw.buttons.calibration import Calibration
    from tomcom_hw.buttons.ports import Ports

    ports = Ports(patterns)
    with closing(Calibration(ports, options.seconds, say)) as calibration:
        free = calibration.name_boards() - {int(board.identity, 16) for board in boards.values()}
        if len(free) < len(roles):
            reasons = "".join(f" {port}: {why}" for port, why in ports.troubles().items())
            raise InputError(
                f"{', '.join(patterns)}: boards to map: {len(roles)}; boards that answer and have "
                f"no other role in {path}: {len(free)}.{reasons} "
                "Plug in the others, or name those to map with --board."
            )
        for role in roles:
            boards[role] = calibration.map_board(role, free)
            free.remove(int(boards[role].identity, 16))
    mapped = {role: board.model_dump(mode="json") for role, board in boards.items()}
    write_settings(path, {"ports": patterns, "boards": mapped})
    say(f"Saved {path}.")
    return {"file": str(path), "ports": patterns, "boards": mapped}


def _ports_and_kept_boards(
    options: Namespace, roles: list[Any]
) -> tuple[list[str], dict[Any, Any]]:
    """The ports to open, and the boards that stay as they are."""
    ports = [str(Path(port).absolute()) for port in options.port or ()]
    path = options.lab / FILE
    if not ports and not path.exists():
        raise InputError(
            f"{path}: no ports are listed yet. Name them, such as: --port '/dev/tomcom/board-*'"
        )
    # Starting afresh also mends a file that cannot be read.
    if not path.exists() or (ports and len(roles) == len(BOARDS)):
        return ports, {}
    earlier = load(options.lab)
    kept = {role: board for role, board in earlier.boards.items() if role not in roles}
    if kept or not ports:
        ports = list(dict.fromkeys([*earlier.ports, *ports]))
    return ports, kept
