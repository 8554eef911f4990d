"""What each launch file checks and starts. Needs neither `launch` nor ROS."""

import re
import shutil
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from tomcom_bringup.launch.arguments import refuse_idle, with_defaults
from tomcom_bringup.launch.description import lacking, robot_description
from tomcom_bringup.runtime.devices import check_devices, configured, lab_parameters
from tomcom_bringup.runtime.processes import (
    Process,
    as_arguments,
    device_processes,
    free_port,
    run_processes,
)
from tomcom_bringup.runtime.run_folder import new_run
from tomcom_display.server.tokens import new_token
from tomcom_display.voice.check import check_voice
from tomcom_hw.lab import default_lab
from tomcom_hw.robot.settings import read_robot
from tomcom_planner.policies.parameter_checks import check_parameter
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.parameters import Parameters, parse_settings
from tomcom_ros.files.parameter_files import read_parameter_file
from tomcom_ros.install.environment import confined, networked
from tomcom_ros.install.extras import require_lsl
from tomcom_sim.people.registry import check_participant
from tomcom_tasks import Task, load_task

Values = Mapping[str, str]

# The bag brings the recorded drawing, so that of the recomputed beliefs goes elsewhere.
REPLAY_REMAPS = (
    "markers:=replay/markers",
    "markers:belief:=replay/belief",
    "markers:awareness:=replay/awareness",
)

# The nodes that take `tf_prefix`.
FRAME_NODES = ("ur5", "gaze", "display", "participant")

# The nodes use one thread of BLAS. Its others would only spin while they start.
BLAS = {"OPENBLAS_NUM_THREADS": "1"}

# Of the lab launch, these concern only the nodes that `core` starts.
CORE_ARGUMENTS = (
    *("policy", "hint_cost", "offers", "seed", "legible", "settings", "params_file"),
    *("recording", "participant", "port", "model", "description", "inference", "planner", "lsl"),
)


@dataclass(frozen=True)
class Plan:
    namespace: str
    ros_arguments: list[str]  # for every node
    environment: dict[str, str]
    processes: list[Process]
    rviz: bool
    tf_prefix: str
    description: str  # the URDF for robot_state_publisher; without one, that is not started
    description_topic: str  # where rviz finds the arm's model, if anywhere
    notes: list[str]  # for the user


def make_plan(launch: str, given: Values, environment: Values) -> Plan:
    """Check all that can be wrong, and only then make the run's folder, if the launch has one."""
    values = with_defaults(launch, given)
    if not re.fullmatch(r"/|/?[A-Za-z_]\w*(/[A-Za-z_]\w*)*", values["namespace"], re.ASCII):
        raise InputError(f"'{values['namespace']}' is no namespace. Write one such as lab_2/left.")
    if values["rviz"] == "true" and not shutil.which("rviz2", path=environment.get("PATH")):
        package = f"ros-{environment.get('ROS_DISTRO', 'jazzy')}-rviz2"
        raise InputError(f"There is no rviz2. Install {package}, or leave out rviz:=true.")
    if values.get("lsl") == "true":
        if values["use_sim_time"] == "true":
            raise InputError(
                "Instruments keep real time. Leave out lsl:=true or use_sim_time:=true."
            )
        require_lsl()
    if not re.fullmatch(r"([A-Za-z][\w/-]*)?", prefix := values["tf_prefix"], re.ASCII):
        raise InputError(f"'{prefix}' cannot begin a frame's name. Write one such as left_.")
    description, description_topic = _description(launch, values, environment)
    processes, notes = {"lab": _lab, "sim": _sim, "replay": _replay}[launch](values)
    clock = as_arguments({"use_sim_time": values["use_sim_time"] == "true"})
    remaps = [part for rule in REPLAY_REMAPS for part in ("-r", rule)] if launch == "replay" else []
    return Plan(
        namespace=values["namespace"],
        ros_arguments=["--log-level", values["log_level"], *clock, *remaps],
        environment=(networked if values["network"] == "true" else confined)(
            {**BLAS, **environment}
        ),
        processes=[_framed(each, prefix, bool(description)) for each in processes],
        rviz=values["rviz"] == "true",
        tf_prefix=prefix,
        description=description,
        description_topic=description_topic,
        notes=notes,
    )


def _description(launch: str, values: Values, environment: Values) -> tuple[str, str]:
    """The URDF to publish, and the topic of a model. Only one publisher may place the arm."""
    wanted, arm = values["description"], None
    if launch == "lab":
        lab = _lab_folder(values)
        arm = read_robot(lab) if values["robot"] != "false" and "robot" in configured(lab) else None
        if arm and (driver := arm.official_driver):
            if wanted == "true":
                raise InputError("The official driver has the arm's model. Leave out description.")
            return "", f"{driver.rstrip('/')}/robot_description" if wanted == "auto" else ""
        if wanted == "auto" and not (arm and values["core"] == "true"):
            return "", ""
    missing = lacking(environment)
    if missing and wanted == "true":
        raise InputError(
            f"The arm's model needs the ROS packages {', '.join(missing)}. "
            "Install them, or leave out description:=true."
        )
    if missing or wanted == "false":
        return "", ""
    model = values["model"].removeprefix("auto") or (arm.model if arm else "ur5")
    return robot_description(model, values["tf_prefix"], environment), "robot_description"


def _framed(process: Process, prefix: str, described: bool) -> Process:
    name, options = process.executable, dict(process.parameters)
    if prefix and name in FRAME_NODES:
        options["tf_prefix"] = prefix
    if prefix and name == "markers":
        options["frame"] = f"{prefix}base"
    if described and name == "participant":
        options["resting_arm"] = True
    return replace(process, parameters=options)


def _lab_folder(values: Values) -> Path:
    return (Path(values["lab"]).expanduser() if values["lab"] else default_lab()).resolve()


def _changes(values: Values) -> dict[str, object]:
    """An argument with the name of a parameter sets it."""
    file = values["params_file"]
    named = {
        key: value for key, value in values.items() if value and key in Parameters.model_fields
    }
    settings = parse_settings(filter(str.strip, values["settings"].split(",")))
    if twice := [key for key, value in named.items() if settings.get(key, value) != value]:
        raise InputError(f"'{twice[0]}' has another value in settings. Give it only once.")
    namespace = values["namespace"]
    filed = read_parameter_file(Path(file).expanduser(), check_parameter, namespace) if file else {}
    return {**filed, **named, **settings}


def _markers(values: Values, **options: object) -> Process:
    return Process("markers", {"model": values["model"].removeprefix("auto"), **options})


def _lsl(values: Values, folder: Path) -> list[Process]:
    return [Process("lsl", {"run": str(folder)})] if values["lsl"] == "true" else []


def _replay(values: Values) -> tuple[list[Process], list[str]]:
    from tomcom_study.replay.playback import Playback  # here, since it slows the other launches

    changes = {key: str(value) for key, value in _changes(values).items()}
    Playback(changes)  # refuses now what the node would refuse at every respawn
    settings = [f"{key}={value}" for key, value in changes.items()]
    # ROS cannot tell the type of an empty list.
    processes = [Process("replay", {"settings": settings} if settings else {}), _markers(values)]
    return processes, ["Now play a recording: ros2 bag play RUN --clock --delay 3"]


def _sim(values: Values) -> tuple[list[Process], list[str]]:
    task = load_task(Path(values["task"]).expanduser())
    parameters = task.parameters.changed(_changes(values))
    check_participant(values["participant"], task, parameters.seed)
    check_voice(parameters)
    display = _display(values)
    folder = _new_run(values, task, parameters, "sim", simulated=True)
    person = Process("participant", {"run": str(folder), "participant": values["participant"]})
    processes = [*run_processes(folder, parameters, display), person, _markers(values)]
    return processes + _lsl(values, folder), [f"Recording: {folder}"]


def _lab(values: Values) -> tuple[list[Process], list[str]]:
    lab = _lab_folder(values)
    task, motion = load_task(Path(values["task"]).expanduser()), values["motion"] == "true"
    parameters = lab_parameters(lab, task.parameters, values["namespace"]).changed(_changes(values))
    if not re.fullmatch(r"[\w-]*", values["participant"]):
        raise InputError(f"'{values['participant']}' cannot name a folder. Use a code such as P07.")
    if motion and values["use_sim_time"] == "true":
        raise InputError("The arm must not move by a bag's clock. Leave out use_sim_time:=true.")
    devices = _devices(values, lab, motion, parameters.touch)
    check_devices(lab, task, devices, motion, parameters.touch)
    _refuse_idle(values, devices)
    processes = device_processes(
        lab, devices, motion, publish_video=values["publish_video"] == "true"
    )
    notes = [f"Devices: {', '.join(devices) or 'none'}"]
    if values["core"] == "true":
        if values["display"] == "true":
            check_voice(parameters)
        display = {"lab": str(lab), "watched": True, **_display(values)}
        folder = _new_run(values, task, parameters, values["participant"])
        shown = display if values["display"] == "true" else None
        processes += run_processes(folder, parameters, shown, arm=motion) + _lsl(values, folder)
        processes.append(_markers(values, lab=str(lab)))
        notes.append(f"Recording: {folder}")
    if values["legible"] and parameters.legible and not motion:
        notes.append("Without motion:=true no arm moves, so 'legible' has no effect.")
    if motion:
        service = "/" + f"{values['namespace']}/robot/confirm".lstrip("/")
        notes.append(
            "The node ur5 prints what the arm would do. If its way is clear, let it with: "
            f"ros2 service call {service} std_srvs/srv/Trigger"
        )
    return processes, notes


def _devices(values: Values, lab: Path, motion: bool, touch: bool) -> list[str]:
    """A needed device must be configured, unless the user says that it runs elsewhere."""
    present, core = configured(lab), values["core"] == "true"
    boards = core and (motion or not touch)
    for device, needed in {"buttons": boards, "robot": core and motion, "gaze": False}.items():
        wanted = values[device] == "true" or (needed and values[device] == "auto")
        if wanted and device not in present:
            raise InputError(
                f"{lab}: there is no {device}.yaml. Set the device up with "
                f"`tomcom calibrate {device}`, or give {device}:=false if another node serves."
            )
    devices = [device for device in present if values[device] != "false"]
    if not (core or devices):
        raise InputError(f"{lab}: no device is on, so core:=false leaves nothing to start.")
    return devices


def _refuse_idle(values: Values, devices: list[str]) -> None:
    if values["core"] == "false":
        refuse_idle("lab", values, CORE_ARGUMENTS, "with core:=false")
    if values["display"] == "false":
        refuse_idle("lab", values, ["port"], "with display:=false")
    if "gaze" not in devices:
        refuse_idle("lab", values, ["publish_video"], "where no eye tracker is started")


def _new_run(
    values: Values, task: Task, parameters: Parameters, label: str, *, simulated: bool = False
) -> Path:
    folder = Path(values["recording"]).expanduser() if values["recording"] else None
    by_clock_topic = values["use_sim_time"] == "true"
    return new_run(
        task,
        parameters,
        folder,
        label,
        simulated=simulated,
        simulated_time=by_clock_topic,
        launched=True,
    ).resolve()


def _display(values: Values) -> dict[str, object]:
    """Fixed here, so that open pages find a respawned display again."""
    port = values["port"]
    if not port.isdecimal() or int(port) > 65535:
        raise InputError(f"'{port}' is not a port. Give a number from 0 to 65535.")
    return {"port": free_port(int(port)), "token": new_token()}
