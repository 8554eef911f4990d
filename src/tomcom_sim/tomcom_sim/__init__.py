"""Simulated people, the closed loop without ROS, and stand-ins for the devices."""

from typing import TYPE_CHECKING

from tomcom_ros.core.lazy import exports

__all__ = ["Look", "Outcome", "Participant", "Trace", "simulate", "total"]

if TYPE_CHECKING:
    from tomcom_sim.episode.simulation import simulate
    from tomcom_sim.episode.trace import Outcome, Trace, total
    from tomcom_sim.people.interface import Look, Participant
else:
    __getattr__, __dir__ = exports(__name__, __file__)
