"""The base of the one node that offers a run's parameters to `ros2 param`."""

from itertools import count
from pathlib import Path
from typing import Any

from rcl_interfaces.msg import (
    FloatingPointRange,
    IntegerRange,
    ParameterDescriptor,
    SetParametersResult,
)
from rclpy.parameter import Parameter

from tomcom_ros.core import topics
from tomcom_ros.core.custom import PREFIX
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.journal import Journal
from tomcom_ros.core.parameters import CHANGEABLE, Definition, Parameters, definitions
from tomcom_ros.core.records import Change
from tomcom_ros.node.links import Links
from tomcom_ros.node.run import RunNode


class ParameterNode(RunNode):
    """`settings` stay those of the run's start; `wanted` has every accepted change."""

    def __init__(self, name: str, folder: Path | None, links: Links | None) -> None:
        super().__init__(name, folder, links)
        self._changes = Journal(self.folder, topics.CHANGES)
        self._send_change = self.sender(topics.CHANGES)
        earlier = self._changes.read_new()
        self._stamps = {change.stamp for change in earlier}
        self.wanted = self.settings.changed({change.key: change.value for change in earlier})
        for each in definitions():
            value = getattr(self.wanted, each.name)
            self.declare_parameter(each.name, value, _descriptor(each), ignore_override=True)
        for key, value in self.settings.custom.plain().items():
            about = ParameterDescriptor(description="A setting of a plug-in.", read_only=True)
            self.declare_parameter(PREFIX + key, value, about, ignore_override=True)
        self.add_on_set_parameters_callback(self._on_set)

    def set_parameters_atomically(self, parameter_list: Any) -> Any:
        """Both of ROS's services for setting parameters end here."""
        return super().set_parameters_atomically(_with_whole_numbers_as_floats(parameter_list))

    def prepare(self, wanted: Parameters) -> None:
        """Get ready for a change, or refuse it with an `InputError`."""

    def _on_set(self, parameters: list[Any]) -> Any:
        changes = {each.name: each.value for each in parameters if each.name in CHANGEABLE}
        try:
            wanted = self.wanted.changed(changes)
            self.prepare(wanted)
            for key, value in changes.items():
                # Stamps tell changes apart, so they differ even while simulated time stands still.
                stamp = next(each for each in count(self.now()) if each not in self._stamps)
                self._stamps.add(stamp)
                change = Change(stamp=stamp, key=key, value=str(value))
                self._changes.append(change, durable=True)
                self._send_change(change)
        except InputError as error:
            return SetParametersResult(successful=False, reason=str(error))
        except OSError as error:
            reason = f"Cannot write {self._changes.path}: {error.strerror}"
            return SetParametersResult(successful=False, reason=reason)
        self.wanted = wanted
        return SetParametersResult(successful=True)


def _descriptor(definition: Definition) -> Any:
    about = ParameterDescriptor(
        description=definition.description,
        additional_constraints=definition.unit and f"Unit: {definition.unit}",
        read_only=definition.name not in CHANGEABLE,
    )
    if definition.limits and isinstance(definition.default, int):
        low, high = definition.limits
        about.integer_range = [IntegerRange(from_value=int(low), to_value=int(high))]
    elif definition.limits:
        low, high = definition.limits
        about.floating_point_range = [
            FloatingPointRange(from_value=float(low), to_value=float(high))
        ]
    return about


def _with_whole_numbers_as_floats(parameters: list[Any]) -> list[Any]:
    """ROS would take `hint_cost 3.0` but refuse `hint_cost 3`."""
    floats = {each.name for each in definitions() if isinstance(each.default, float)}
    return [
        Parameter(each.name, value=float(each.value))
        if each.name in floats and type(each.value) is int
        else each
        for each in parameters
    ]
