"""Solving and compiling before the first press, so that no participant waits for either."""

import sys
from collections.abc import Callable
from copy import copy
from typing import Any, NoReturn

import numpy as np
from numba.core.event import Listener, install_listener
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from tomcom_inference.belief.tracker import Tracker
from tomcom_inference.evidence.maker import EvidenceMaker
from tomcom_inference.human.model import FEW_RULES
from tomcom_inference.human.priors import with_priors
from tomcom_inference.variants.search import prepare
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import Evidence, Press
from tomcom_tasks import Task, World
from tomcom_tasks.model.rules import Case, pack

STEPS = 4
USUAL_COMPILATIONS = 45


Update = Callable[[Evidence], object]


def warm_up(task: Task, parameters: Parameters, make: Callable[[Task, Parameters], Update]) -> None:
    """Rehearse a few steps on filters or assistants that are thrown away afterwards."""
    # More threads would be slower on matrices this small, and would sum in an unforeseen order.
    threadpool_limits(1, "blas")
    task.value(World(task, parameters.seed).state[None])
    with _CompileProgress() as progress, install_listener("numba:compile", progress):
        _rehearse(task, parameters, make(task, parameters))
        if parameters.filter == "bank" and parameters.variants:
            prepare(task, World(task, parameters.seed).state)
        if parameters.filter == "bank" and _may_become_many(task, parameters):
            # The bank may split in the middle of the run, so rehearse that too.
            wide, cramped = copy(task), parameters.changed({"hypotheses": 2})
            always = pack([[Case({})]] * len(task.aspects), np.diff(task.offsets).tolist())
            vars(wide).update(relevance_rules=always, memo={})
            _rehearse(wide, cramped, make(wide, cramped))


def _may_become_many(task: Task, parameters: Parameters) -> bool:
    """Whether many aspects in doubt may ever matter at once. It errs towards yes."""
    rules, counts = task.relevance_rules, np.zeros(task.offsets[-1] + 1)
    for j, aspect in enumerate(with_priors(task, parameters.priors)):
        if aspect.known or not (aspect.fixed or aspect.prior[task.start[j]] < 1):
            continue
        values = np.zeros(len(counts), np.bool_)  # on which it waits; the last stands for none
        for case in range(*rules.first_case[j : j + 2]):
            test, end = rules.first_test[case : case + 2]
            if test == end or not aspect.fixed:
                values[-1] = True
            else:
                first = task.offsets[rules.test_aspect[test]]
                values[first + np.flatnonzero(rules.test_allows[test])] = True
        counts += values
    return bool(np.maximum.reduceat(counts, task.offsets).sum() > FEW_RULES)


def _rehearse(task: Task, parameters: Parameters, update: Update) -> None:
    world = World(task, parameters.seed)
    maker = EvidenceMaker(task, parameters.gaze_width, world.first_evidence())
    if parameters.filter == "bank":
        _predict(task, parameters, maker.latest)
    for _ in range(STEPS):
        update(maker.latest)
        if not (offered := world.offered()):
            break
        for left, top, width, height in (region.box for region in task.regions[:1]):
            maker.gaze.add_look(left + width / 2, top + height / 2, 0.1)
        action = task.actions[offered[0]]
        maker.step(world.press(Press(actor=action.actor, action=action.name)))


def _predict(task: Task, parameters: Parameters, first: Evidence) -> None:
    """A run may first ask for her next action in its middle: after a glance, or for a variant."""
    situation = Tracker(task, parameters).update(first)
    _ = situation.prediction, situation.model.predict(situation.posterior, situation.truth)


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
            # A whole line, since a launch shows nothing of a bar before its end.
            print("Compiling, once. This takes a minute or two.", file=sys.stderr, flush=True)
            self._bar = tqdm(total=USUAL_COMPILATIONS, unit="function")

    def on_end(self, event: Any) -> None:
        if self._bar is not None and event.data["dispatcher"].__module__.startswith("tomcom_"):
            self._bar.total = max(self._bar.total or 0, self._bar.n + 2)
            self._bar.update()
