"""The arm's part of `tomcom doctor`. It reads state and asks the dashboard, and nothing more."""

from contextlib import closing
from pathlib import Path

from tomcom_hw.finding import Finding
from tomcom_hw.robot import paths
from tomcom_hw.robot.link import LinkError, ask_dashboard
from tomcom_hw.robot.settings import FILE, RobotSettings, read_robot
from tomcom_hw.robot.state import StateStream
from tomcom_ros.errors import InputError
from tomcom_ros.extras import require

PATIENCE_SECONDS = 6.0
TEACH = "Run: tomcom calibrate robot"
NETWORK = f"Switch the controller on, check the cable and the address in {FILE}"


def check(lab: Path) -> list[Finding]:
    try:
        settings = read_robot(lab)
        require("robot", "rtde_receive", "rtde_control")
    except InputError as error:
        return [Finding("robot", "cannot be set up", str(error))]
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
    with closing(StateStream(settings.address)) as stream:
        stream.start()
        state, problem = stream.wait(PATIENCE_SECONDS), stream.problem
    if state is None:
        return [Finding("robot state", problem, f"{NETWORK}, and enable its RTDE service.")]
    findings = [Finding("robot state", f"{settings.address}, safety {state.safety}", state.trouble)]
    if settings.limits.workspace:
        try:
            paths.check_inside(settings, state.pose, "The tool", paths.SLACK)
        except paths.LimitError as error:
            findings.append(Finding("robot tool", "outside the workspace", str(error)))
    return [*findings, _dashboard(settings.address)]


def _dashboard(address: str) -> Finding:
    subject = "robot control"
    try:
        version = ask_dashboard(address, "PolyscopeVersion")
        # A CB3 has no such mode, and does not understand the question.
        local = ask_dashboard(address, "is in remote control") == "false"
    except LinkError as error:
        return Finding(subject, str(error), "Enable the dashboard service on the pendant.")
    if local:
        return Finding(subject, "local mode", "For motion, switch the pendant to Remote Control.")
    return Finding(subject, version)
