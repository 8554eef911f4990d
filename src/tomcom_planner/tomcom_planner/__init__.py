"""What to do about it: the hint policies, the hint gate and the robot's moves."""

from tomcom_planner.chain import Assistant
from tomcom_planner.policies.interface import HintPolicy

__all__ = ["Assistant", "HintPolicy"]
