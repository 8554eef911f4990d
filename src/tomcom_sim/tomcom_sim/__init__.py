"""Simulated people, the closed loop without ROS, and stand-ins for the devices."""

from typing import TYPE_CHECKING

from tomcom_ros.lazy import exports

__all__ = ["Look", "Outcome", "Participant", "Trace", "simulate", "total"]

if TYPE_CHECKING:
    from tomcom_sim.interface import Look, Participant
    from tomcom_sim.simulation import simulate
    from tomcom_sim.trace import Outcome, Trace, total
else:
    __getattr__, __dir__ = exports(
        __name__,
        dict.fromkeys(("Look", "Participant"), "interface")
        | dict.fromkeys(("Outcome", "Trace", "total"), "trace")
        | {"simulate": "simulation"},
    )
