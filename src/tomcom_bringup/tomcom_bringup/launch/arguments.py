"""The arguments of the three launch files."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from difflib import get_close_matches

from tomcom_ros.core.errors import InputError, suggest
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.topics import NAMESPACE

SWITCH = ("true", "false")
DEVICE = ("auto", *SWITCH)
# `ros2 launch` acts on these itself.
_LAUNCH_OWN = ("launch-prefix", "launch-prefix-filter", "emulate_tty", "sigkill_timeout")


@dataclass(frozen=True)
class Argument:
    default: str
    description: str
    choices: tuple[str, ...] = ()


# One with the name of a parameter sets it, and needs no other code.
_SHARED = {
    "policy": Argument("", "tomcom, threshold, deviation, none, or a plug-in."),
    "hint_cost": Argument("", "Cost of an interruption, in reward."),
    "offers": Argument("", "true offers help when she is stuck; by default the task decides."),
    "seed": Argument("", "All random numbers derive from it."),
    "settings": Argument("", "Any parameters, as KEY=VALUE,KEY=VALUE."),
    "params_file": Argument("", "A parameter file, such as a copy of config/parameters.yaml."),
    "namespace": Argument(NAMESPACE.lstrip("/"), "Of all nodes and topics; / for none."),
    "use_sim_time": Argument("false", "Take the time from /clock.", SWITCH),
    "rviz": Argument("false", "Start rviz2 with the saved view.", SWITCH),
    "model": Argument("auto", "The arm; auto goes by robot.yaml.", ("auto", "ur5", "ur5e")),
    "description": Argument("auto", "Start robot_state_publisher; auto if installed.", DEVICE),
    "tf_prefix": Argument("", "Goes into the names of frames and joints, as in ur_description."),
    "network": Argument("false", "Let ROS traffic leave this machine, unprotected.", SWITCH),
    "log_level": Argument("info", "Of all nodes.", ("debug", "info", "warn", "error", "fatal")),
}
_LIVE = {
    "task": Argument("sushi", "A task file, or a bundled task such as grid_world."),
    "recording": Argument("", "A new folder for the recording; by default one in recordings/."),
    "port": Argument("0", "Of the pages on 127.0.0.1; 0 takes a free one."),
    "inference": Argument("", "false if a node of yours publishes belief."),
    "planner": Argument("", "false if a node of yours publishes hints/requests."),
    "lsl": Argument("false", "Send markers to other instruments, by Lab Streaming Layer.", SWITCH),
    **_SHARED,
}
ARGUMENTS = {
    "lab": {
        **_LIVE,
        "participant": Argument("", "The person's code, for the name of the default recording."),
        "lab": Argument("", "The lab folder; by default TOMCOM_LAB or ~/.config/tomcom."),
        "core": Argument("true", "All but the devices; false is for a second computer.", SWITCH),
        "buttons": Argument("auto", "The boards; auto is on if buttons.yaml exists.", DEVICE),
        "gaze": Argument("auto", "The eye tracker; auto is on if gaze.yaml exists.", DEVICE),
        "publish_video": Argument("false", "Publish the eye tracker's scene video.", SWITCH),
        "robot": Argument("auto", "The UR5; auto is on if robot.yaml exists.", DEVICE),
        "display": Argument("true", "The pages; false if another node shows hints.", SWITCH),
        "legible": Argument("", "true bends a reach that she watches, to show its goal."),
        "motion": Argument("false", "Let the arm move once you confirm.", SWITCH),
    },
    "sim": {
        **_LIVE,
        "participant": Argument("muddled", "informed, mistaken, muddled, or a plug-in."),
    },
    "replay": {**_SHARED, "use_sim_time": replace(_SHARED["use_sim_time"], default="true")},
}


def with_defaults(launch: str, given: Mapping[str, str]) -> dict[str, str]:
    refuse_unknown(launch, given)
    values = {name: given.get(name, each.default) for name, each in ARGUMENTS[launch].items()}
    for name, each in ARGUMENTS[launch].items():
        if each.choices and values[name] not in each.choices:
            choices = ", ".join(each.choices)
            raise InputError(f"'{name}' cannot be '{values[name]}'. Use one of: {choices}.")
    return values


def refuse_unknown(launch: str, names: Iterable[str]) -> None:
    """For names that were given to this very file. `ros2 launch` takes any name silently."""
    for name in names:
        if name not in (*ARGUMENTS[launch], *_LAUNCH_OWN):
            if homes := [f"{each}.launch.py" for each in ARGUMENTS if name in ARGUMENTS[each]]:
                raise InputError(f"Only {' and '.join(homes)} can take the argument '{name}'.")
            refuse_misspelt(launch, [name])
            raise InputError(f"There is no argument '{name}'. {suggest(name, ARGUMENTS[launch])}")


def refuse_misspelt(launch: str, typed: Iterable[str]) -> None:
    """For names that were typed for a file that includes this one, and may be its own."""
    known = [*ARGUMENTS[launch], *Parameters.model_fields]
    for name in typed:
        if name not in ARGUMENTS[launch] and (near := get_close_matches(name, known, 1, 0.8)):
            meant = f"{near[0]}:=" if near[0] in ARGUMENTS[launch] else f"settings:={near[0]}="
            raise InputError(f"There is no argument '{name}'. Did you mean '{meant}...'?")


def refuse_idle(launch: str, values: Mapping[str, str], names: Iterable[str], why: str) -> None:
    """Refuse any of these that is set, since it would have no effect."""
    for name in names:
        if values[name] != ARGUMENTS[launch][name].default:
            raise InputError(f"{name}:={values[name]} has no effect {why}. Leave it out.")
