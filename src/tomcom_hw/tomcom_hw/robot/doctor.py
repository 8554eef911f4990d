"""The arm's part of `tomcom doctor`. It only reads, and starts no program."""

import socket
from contextlib import closing
from pathlib import Path

from tomcom_hw.finding import Finding
from tomcom_hw.robot import controller, paths
from tomcom_hw.robot.link import DASHBOARD_PORT, RTDE_PORT, SCRIPT_PORT, LinkError, ask_dashboard
from tomcom_hw.robot.proposal import propose
from tomcom_hw.robot.settings import FILE, RobotSettings, check_driver, read_robot
from tomcom_hw.robot.state import ArmState, StateStream
from tomcom_ros.core.errors import InputError

PATIENCE_SECONDS = 6.0
TEACH = "Run: tomcom calibrate robot"
NETWORK = f"Switch the controller on, check the cable and the address in {FILE}"
SERVICES = {
    RTDE_PORT: "RTDE",
    SCRIPT_PORT: "Real-Time Client Interface",
    DASHBOARD_PORT: "Dashboard Server",
}


def check(lab: Path) -> list[Finding]:
    try:
        settings = read_robot(lab)
        check_driver(lab, settings, motion=False)
    except InputError as error:
        return [Finding("robot", "cannot be set up", str(error))]
    if namespace := settings.official_driver:
        return [Finding("robot state", f"from the official driver in {namespace}; a run checks it")]
    return [_buttons(settings), *_controller(settings)]


def _buttons(settings: RobotSettings) -> Finding:
    subject = "robot buttons"
    if not settings.taught():
        return Finding(subject, "none is taught", TEACH)
    if refused := paths.refusals(settings):
        (board, button), reason = next(iter(refused.items()))
        return Finding(subject, f"{len(refused)} refused, such as {board} {button}", reason)
    return Finding(subject, f"{len(settings.taught())} taught, all within the limits")


def _controller(settings: RobotSettings) -> list[Finding]:
    address = settings.address
    try:
        version = controller.read_version(address)
        controller.check_version(version)
    except LinkError as error:
        return [Finding("robot state", f"{address}: {error}", f"{NETWORK}. {_enable(RTDE_PORT)}")]
    except controller.UnsupportedError as error:
        return [Finding("robot control", f"PolyScope {controller.dotted(version)}", str(error))]
    with closing(StateStream(address)) as stream:
        stream.start()
        state, problem = stream.wait(PATIENCE_SECONDS), stream.problem
    if state is None:
        return [Finding("robot state", problem, f"{NETWORK}.")]
    dashboard = _dashboard(address)
    return [
        Finding("robot state", f"{address}, safety {state.safety}", state.trouble),
        _upload(address),
        dashboard,
        *([] if dashboard.cure == _enable(DASHBOARD_PORT) else [_setup(settings, state)]),
    ]


def _upload(address: str) -> Finding:
    subject = "robot program upload"
    try:
        socket.create_connection((address, SCRIPT_PORT), PATIENCE_SECONDS).close()
    except OSError as error:
        return Finding(subject, f"port {SCRIPT_PORT}: {error}", _enable(SCRIPT_PORT))
    return Finding(subject, f"port {SCRIPT_PORT} is open")


def _dashboard(address: str) -> Finding:
    subject = "robot control"
    try:
        version = ask_dashboard(address, "PolyscopeVersion")
        # A CB3 has no such mode, and does not understand the question.
        local = ask_dashboard(address, "is in remote control") == "false"
    except LinkError as error:
        return Finding(subject, str(error), _enable(DASHBOARD_PORT))
    if local:
        return Finding(subject, "local mode", "For motion, switch the pendant to Remote Control.")
    return Finding(subject, version)


def _setup(settings: RobotSettings, state: ArmState) -> Finding:
    """The checks that a confirmation makes before it starts a program."""
    subject = "robot tool"
    try:
        present = controller.read_controller(settings.address)
    except LinkError as error:
        return Finding(subject, str(error), f"{NETWORK}.")
    seen = controller.describe(present.setup)
    try:
        propose(settings, present, state)
    except (paths.LimitError, controller.UnsupportedError) as error:
        return Finding(subject, seen, str(error))
    if settings.taught_with is None:
        return Finding(subject, f"{seen}; the first confirmation will ask if it was taught so")
    return Finding(subject, f"{seen}, as taught")


def _enable(port: int) -> str:
    return (
        f"From PolyScope 5.10 on, enable '{SERVICES[port]}' (port {port}) on the pendant, "
        "under Settings > Security > Services."
    )
