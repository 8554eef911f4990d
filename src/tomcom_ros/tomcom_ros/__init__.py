"""What every node shares: records, topics, parameters, journals and diagnostics."""

from typing import TYPE_CHECKING

from tomcom_ros.lazy import exports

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
    from tomcom_ros.document import MistakeError
    from tomcom_ros.errors import InputError
    from tomcom_ros.parameters import Parameters
    from tomcom_ros.records import Decision, Evidence, Hint, Option, Press, Step
else:
    _OTHERS = {"InputError": "errors", "MistakeError": "document", "Parameters": "parameters"}
    __getattr__, __dir__ = exports(
        __name__, {name: _OTHERS.get(name, "records") for name in __all__}
    )
