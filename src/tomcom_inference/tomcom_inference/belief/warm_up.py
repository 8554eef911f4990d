"""Solving and compiling before the first press, so that no participant waits for either."""

from collections.abc import Callable
from typing import Any, NoReturn

from numba.core.event import Listener, install_listener
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from tomcom_inference.evidence.maker import EvidenceMaker
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import Evidence, Press
from tomcom_tasks import Task, World

STEPS = 4
USUAL_COMPILATIONS = 45


def warm_up(task: Task, parameters: Parameters, update: Callable[[Evidence], object]) -> None:
    """Rehearse a few steps on a filter or assistant that is thrown away afterwards."""
    # More threads would be slower on matrices this small, and would sum in an unforeseen order.
    threadpool_limits(1, "blas")
    world = World(task, parameters.seed)
    task.value(world.state[None])
    maker = EvidenceMaker(task, parameters.gaze_width, world.first_evidence())
    with _CompileProgress() as progress, install_listener("numba:compile", progress):
        for _ in range(STEPS):
            update(maker.latest)
            if not (offered := world.offered()):
                break
            for left, top, width, height in (region.box for region in task.regions[:1]):
                maker.gaze.add_look(left + width / 2, top + height / 2, 0.1)
            action = task.actions[offered[0]]
            maker.step(world.press(Press(actor=action.actor, action=action.name)))


class _CompileProgress(Listener):
    """A bar that appears only if something is compiled, which is the first time."""

    def __init__(self) -> None:
        self._bar: tqdm[NoReturn] | None = None

    def __enter__(self) -> "_CompileProgress":
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.total = self._bar.n
            self._bar.close()

    def on_start(self, event: Any) -> None:
        if self._bar is None:
            self._bar = tqdm(desc="Compiling, once", total=USUAL_COMPILATIONS, unit="function")

    def on_end(self, event: Any) -> None:
        if self._bar is not None and event.data["dispatcher"].__module__.startswith("tomcom_"):
            self._bar.total = max(self._bar.total or 0, self._bar.n + 2)
            self._bar.update()
