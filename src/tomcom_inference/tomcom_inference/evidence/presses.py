"""A run of which only the presses are known, as evidence."""

from collections.abc import Iterable

from tomcom_inference.evidence.maker import EvidenceMaker
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import Evidence, Press
from tomcom_tasks import Task, World


def evidence_of(task: Task, parameters: Parameters, presses: Iterable[Press]) -> list[Evidence]:
    """The task's start, and then one evidence for each press, with no gaze, hint or idle tick.

    Events come from the parameter `seed`. A press that is not offered raises `InputError`.
    """
    world = World(task, parameters.seed)
    maker = EvidenceMaker(task, parameters.gaze_width, start := world.first_evidence())
    return [start, *(maker.step(world.press(press)) for press in presses)]
