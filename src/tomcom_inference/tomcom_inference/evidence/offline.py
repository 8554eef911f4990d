"""The evidence of a run that is known only by its steps, and perhaps by its gaze and hints."""

from collections import deque
from collections.abc import Iterable, Iterator

from tomcom_inference.evidence.maker import EvidenceMaker
from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import Evidence, Hint, ScreenGaze, Speech, Step
from tomcom_tasks import Task, World

# Further ticks in one pause tell nothing new, and a log may hold a pause of days.
MAX_IDLE_TICKS = 20


def evidence_along(
    task: Task,
    parameters: Parameters,
    steps: Iterable[Step],
    start: int = 0,
    hints: Iterable[Hint] = (),
    gaze: Iterable[ScreenGaze] | None = None,
    speech: Iterable[Speech] = (),
) -> Iterator[Evidence]:
    """With the idle ticks and glances of a live run. All is in the order of its stamps.

    `start` is the stamp at which the run began. It ends where a step is missing.
    """
    first = World(task, parameters.seed).first_evidence(start)
    if gaze is None:
        parameters = parameters.changed({"glance_seconds": 0})
    maker = EvidenceMaker.of_run(task, parameters, first)
    idle, period = round(parameters.idle_seconds * NANOSECONDS), maker.glance_period
    samples, unseen, unheard = iter(gaze or ()), deque(hints), deque(speech)
    sample = next(samples, None)

    def go_to(stamp: int) -> None:
        nonlocal sample
        while unseen and unseen[0].stamp <= stamp:
            maker.shown(unseen.popleft())
        while unheard and unheard[0].stamp <= stamp:
            maker.spoke(unheard.popleft())
        while sample and sample.stamp <= stamp:
            maker.gaze.add(sample)
            sample = next(samples, None)

    def glances_before(end: int) -> Iterator[Evidence]:
        stamp = maker.latest.stamp
        while period:
            stamp += period
            if not maker.latest.awaited:  # only gaze can bring a glance
                stamp = max(stamp, sample.stamp if sample else end)
            if stamp >= end:
                return
            go_to(stamp)
            if evidence := maker.glance(stamp):
                yield evidence

    yield maker.latest
    for step in steps:
        if step.step != maker.latest.step + 1:
            return
        for stamp in range(maker.latest.stamp + idle, step.stamp, idle)[:MAX_IDLE_TICKS]:
            yield from glances_before(stamp)
            go_to(stamp)
            yield maker.idle(stamp)
        yield from glances_before(step.stamp)
        go_to(step.stamp)
        yield maker.step(step)
