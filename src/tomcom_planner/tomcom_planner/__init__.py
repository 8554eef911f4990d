"""What to do about it: the hint policies, the hint gate and the robot's moves."""

from typing import TYPE_CHECKING

from tomcom_ros.core.lazy import exports

__all__ = ["Assistant", "HintPolicy"]

if TYPE_CHECKING:
    from tomcom_planner.chain import Assistant
    from tomcom_planner.policies.interface import HintPolicy
else:
    __getattr__, __dir__ = exports(__name__, __file__)
