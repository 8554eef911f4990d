"""What every node shares: records, topics, parameters, journals and diagnostics."""

from typing import TYPE_CHECKING

from tomcom_ros.core.lazy import exports

__all__ = [
    "Decision",
    "Evidence",
    "Hint",
    "InputError",
    "MistakeError",
    "Option",
    "Parameters",
    "Press",
    "Step",
]

if TYPE_CHECKING:
    from tomcom_ros.core.errors import InputError
    from tomcom_ros.core.parameters import Parameters
    from tomcom_ros.core.records import Decision, Evidence, Hint, Option, Press, Step
    from tomcom_ros.files.document import MistakeError
else:
    __getattr__, __dir__ = exports(__name__, __file__)
