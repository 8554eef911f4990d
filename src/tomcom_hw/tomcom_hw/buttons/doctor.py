"""The button boards' part of `tomcom doctor`. It only says hello: lights and presses stay."""

import os
from contextlib import closing
from pathlib import Path

from tomcom_hw.buttons.protocol import Status
from tomcom_hw.buttons.settings import CALIBRATE, Board, Settings, identity_text, load
from tomcom_hw.finding import Finding
from tomcom_ros.core.errors import InputError
from tomcom_ros.install.extras import require

SUBJECT = "button boards"


def check(lab: Path) -> list[Finding]:
    try:
        settings = load(lab)
        require("buttons", "serial")
    except InputError as error:
        return [Finding(SUBJECT, "cannot be used", str(error))]
    from tomcom_hw.buttons.ports import Ports

    with closing(Ports(settings.ports)) as ports:
        ports.settle()
        found = {link.path: status for link, status in ports.answering.items()}
        troubles = ports.troubles()

    findings = [_board(settings, role, board, found) for role, board in settings.boards.items()]
    if not findings:
        findings.append(Finding(SUBJECT, "no board has a role", f"Run: {CALIBRATE}"))
    # A spare port is no fault while every board is there.
    missing = not settings.boards or bool(
        settings.boards.keys() - {settings.role_of(status.identity) for status in found.values()}
    )
    for path, trouble in troubles.items():
        findings.append(Finding(path, trouble.seen, trouble.cure if missing else ""))
    for path, status in found.items():
        if not settings.role_of(status.identity):
            seen = f"board {identity_text(status.identity)}, which has no role"
            findings.append(Finding(path, seen, f"Run: {CALIBRATE}" if missing else ""))
    if not os.access(lab, os.W_OK):
        cure = "Make it writable: the node keeps presses there across a restart."
        findings.append(Finding(SUBJECT, f"{lab} is read-only", cure))
    return findings


def _board(settings: Settings, role: str, board: Board, found: dict[str, Status]) -> Finding:
    subject = f"{role} board"
    paths = [path for path, status in found.items() if settings.role_of(status.identity) == role]
    if not paths:
        cure = f"Plug it in. If it is a new board, run: {CALIBRATE} --board {role}"
        return Finding(subject, f"{board.identity} does not answer", cure)
    seen = f"{board.identity} on {' and '.join(paths)}"
    if len(paths) > 1:
        return Finding(subject, seen, f"Two boards have one identity. Run: {CALIBRATE}")
    if held := ", ".join(map(str, board.buttons_in(found[paths[0]].held))):
        cure = "Let go of it, or check its switch and wires."
        return Finding(subject, f"{seen}, with button {held} down", cure)
    return Finding(subject, seen)
