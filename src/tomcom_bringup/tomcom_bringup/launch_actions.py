"""A launch plan as actions of `ros2 launch`. Only the launch files import this module."""

import signal
from collections.abc import Iterator
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from tomcom_bringup.launch.arguments import ARGUMENTS, refuse_misspelt, refuse_unknown
from tomcom_bringup.launch.description import rviz_view
from tomcom_bringup.runtime.processes import as_arguments
from tomcom_ros.core.signals import drop_lost_output

RESPAWN_SECONDS = 1.0
STOP_SECONDS = "10"  # for the arm to stop and the bag to close, before a harder signal

# By name, since ROS's wheels lack these, and type checkers take the folder launch/ for the first.
launch = import_module("launch")
launch_ros = import_module("launch_ros")


def describe(name: str) -> Any:
    declared = [
        launch.actions.DeclareLaunchArgument(
            key,
            default_value=argument.default,
            description=argument.description,
            choices=list(argument.choices) or None,
        )
        for key, argument in ARGUMENTS[name].items()
    ]
    description = launch.LaunchDescription(declared)
    description.add_action(launch.actions.OpaqueFunction(function=_start, args=[name, description]))
    return description


def _start(context: Any, name: str, description: Any) -> list[Any]:
    # Here, so that --show-args need not load the numerical libraries.
    from ament_index_python import get_package_share_directory

    from tomcom_bringup.launch.plan import make_plan

    refuse_misspelt(name, [each.partition(":=")[0] for each in context.argv])
    refuse_unknown(name, _handed_to(description, context))
    values = {key: context.launch_configurations[key] for key in ARGUMENTS[name]}
    plan = make_plan(name, values, context.environment)
    _shut_down_at_hang_up(context)
    node = partial(
        launch_ros.actions.Node, namespace=plan.namespace, env=plan.environment, output="screen"
    )
    actions = [launch.actions.LogInfo(msg=note) for note in plan.notes]
    actions += [
        node(
            package=process.package,
            executable=process.executable,
            arguments=list(process.composed),
            ros_arguments=[*plan.ros_arguments, *as_arguments(process.parameters)],
            respawn=True,
            respawn_delay=RESPAWN_SECONDS,
            sigterm_timeout=STOP_SECONDS,
        )
        for process in plan.processes
    ]
    if plan.description:
        # As a text, or launch_ros would read the XML as YAML.
        urdf = launch_ros.parameter_descriptions.ParameterValue(plan.description, value_type=str)
        actions.append(
            node(
                package="robot_state_publisher",
                executable="robot_state_publisher",
                parameters=[{"robot_description": urdf}],
                ros_arguments=plan.ros_arguments,
                respawn=True,
                respawn_delay=RESPAWN_SECONDS,
            )
        )
    if plan.rviz:
        saved = Path(get_package_share_directory("tomcom_bringup"), "config", "tomcom.rviz")
        view = Path(launch.logging.launch_config.log_dir, f"tomcom{id(plan)}.rviz")
        view.write_text(rviz_view(saved.read_text(), plan.tf_prefix, plan.description_topic))
        # No respawn: closing its window is no crash.
        viewer = {"package": "rviz2", "executable": "rviz2", "arguments": ["-d", str(view)]}
        actions.append(node(**viewer, ros_arguments=plan.ros_arguments))
    return actions


def _handed_to(description: Any, context: Any) -> Iterator[str]:
    """The names of the arguments with which it was included, by `ros2 launch` or by another file.

    An include that is made only while launching, by a function or a timer, cannot be found.
    """
    root = getattr(context.locals.event, "launch_description", None)
    waiting = [root] if root else []
    while waiting:
        entity = waiting.pop()
        parts = entity.describe_sub_entities()
        waiting += parts
        if isinstance(entity, launch.actions.IncludeLaunchDescription) and description in parts:
            for name, _ in entity.launch_arguments:
                pieces = launch.utilities.normalize_to_list_of_substitutions(name)
                yield launch.utilities.perform_substitutions(context, pieces)


def _shut_down_at_hang_up(context: Any) -> None:
    """`ros2 launch` would die at once, and leave its nodes running."""

    def shut_down() -> None:
        drop_lost_output()
        context.emit_event_sync(launch.events.Shutdown(reason="SIGHUP"))

    if signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:
        signal.signal(
            signal.SIGHUP, lambda *_: context.asyncio_loop.call_soon_threadsafe(shut_down)
        )
