"""A lab's devices: which it has, and the processes of their nodes."""

from collections.abc import Collection
from pathlib import Path

from tomcom_bringup.runtime.processes import NODE_NAMES, device_processes, stop_all
from tomcom_hw.buttons import settings as buttons
from tomcom_hw.gaze import settings as gaze
from tomcom_hw.robot import settings as robot
from tomcom_planner.policies.parameter_checks import check_parameter
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import ROBOT
from tomcom_ros.core.topics import NAMESPACE
from tomcom_ros.files.parameter_files import read_parameter_file
from tomcom_ros.install.extras import require
from tomcom_tasks import Task
from tomcom_tasks.screen.buttons import actions_without_button, lights

STOP_SECONDS = 10


def configured(lab: Path) -> list[str]:
    return [device for device in NODE_NAMES if (lab / f"{device}.yaml").exists()]


def lab_parameters(lab: Path, parameters: Parameters, namespace: str = NAMESPACE) -> Parameters:
    """With the lab's own values on top, such as the gaze width that was measured there."""
    path = lab / "parameters.yaml"
    values = read_parameter_file(path, check_parameter, namespace) if path.exists() else {}
    return parameters.changed(values)


def check_room(task: Task, touch: bool = False) -> None:
    if left_over := actions_without_button(task, touch):
        raise InputError(
            f"{task.name}: the boards have no button left for {', '.join(left_over)}. "
            "Offer fewer actions at once, or play on the screen: with `tomcom demo --play`, "
            "or in the lab with the parameter touch."
        )


def check_devices(
    lab: Path, task: Task, devices: Collection[str], motion: bool, touch: bool
) -> None:
    """A mistake in a file shows now, and not when the participant is already seated."""
    if "buttons" in devices:
        buttons.load(lab)
        require("buttons", "serial")
        if motion or not touch:  # otherwise nobody has to press a board
            check_room(task, touch)
    if "gaze" in devices and gaze.load_settings(lab).model != "export":
        require("gaze", "cv2")
    if "robot" in devices:
        settings = robot.read_robot(lab)
        robot.check_driver(lab, settings, motion)
        taught = settings.taught().keys()
        needed = {(each.board, each.button) for each in lights(task, task.actions_of(ROBOT))}
        if motion and needed - taught:
            board, button = min(needed - taught)
            raise InputError(
                f"{lab / robot.FILE}: {task.name} needs button {button} of the {board} board, "
                "which is not taught. Run `tomcom calibrate robot`."
            )


class DeviceNodes:
    """Each in a process of its own, so that a driver can neither stall nor crash the others."""

    def __init__(self, lab: Path | None, motion: bool, video: Path | None = None) -> None:
        wanted = device_processes(lab, configured(lab), motion, video) if lab else []
        self._processes = {each.executable: each.start() for each in wanted}
        self.names = list(self._processes)

    def __enter__(self) -> "DeviceNodes":
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def ended(self) -> list[str]:
        return [name for name, process in self._processes.items() if process.poll() is not None]

    def stop(self) -> None:
        stop_all(self._processes.values(), STOP_SECONDS)
