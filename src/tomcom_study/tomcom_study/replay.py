"""Deciding again, from a recording or from a log of actions.

Only hints that the person really saw count as evidence, whatever is decided now.
"""

import logging
from collections import deque
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Generic, TypeVar

from tomcom_inference import Situation
from tomcom_inference.evidence import EvidenceMaker
from tomcom_inference.gaze import GazePool
from tomcom_inference.warm_up import starting
from tomcom_planner import Assistant
from tomcom_planner.gate import Gate
from tomcom_ros import topics
from tomcom_ros.conversion import NANOSECONDS
from tomcom_ros.errors import InputError
from tomcom_ros.parameters import Parameters
from tomcom_ros.records import Decision, Evidence, ScreenGaze, Step
from tomcom_ros.topics import R
from tomcom_study.action_log import read_action_log
from tomcom_study.recording import Recording, recorded_parameters
from tomcom_tasks import Task, World, parse_task

# Further ticks in one pause tell nothing new, and a log may hold a pause of days.
MAX_IDLE_TICKS = 20

Numbered = TypeVar("Numbered", Evidence, Decision)


@dataclass(frozen=True)
class Replayed:
    situation: Situation
    decision: Decision
    recorded: Decision | None
    reaches_screen: bool  # it is a hint, and the gate let it pass or would have

    @property
    def differs(self) -> bool:
        return self.recorded is not None and choice(self.recorded) != choice(self.decision)


def choice(decision: Decision) -> str:
    said = f"{decision.hint} {decision.action}".strip() or "silence"
    return f"{said}, and the robot does {decision.takeover}" if decision.takeover else said


@dataclass(frozen=True)
class Source:
    """A past run, with the settings under which to decide again.

    Evidence, steps and decisions are in order. Each pass over them reads the file again, so a run
    of any length takes the same memory.
    """

    task: Task
    parameters: Parameters
    evidence: Iterable[Evidence]
    steps: Iterable[Step]
    decisions: Iterable[Decision] = ()
    shown: frozenset[str] = frozenset()  # ids of hints


@dataclass(frozen=True)
class _Stream(Generic[R]):
    read: Callable[[], Iterable[R]]

    def __iter__(self) -> Iterator[R]:
        return iter(self.read())


def replay(source: Source) -> Iterator[Replayed]:
    assistant = Assistant(source.task, source.parameters)
    gate = Gate(source.task, source.parameters)
    for evidence, recorded in with_recorded(source.evidence, source.decisions):
        situation, decision = assistant.update(evidence)
        reaches = False
        if evidence.answer:
            gate.offer_ended()
        if decision.hint:
            hint = assistant.request(situation, decision)
            reaches = not gate.submit(hint, evidence.step, evidence.stamp)
            if recorded is not None and choice(recorded) == choice(decision):
                reaches = hint.id in source.shown
        yield Replayed(situation, decision, recorded, reaches)


def with_recorded(
    numbered: Iterable[Numbered], decisions: Iterable[Decision]
) -> Iterator[tuple[Numbered, Decision | None]]:
    """Each with the decision of the same number, which `ros2 bag record` may have missed."""
    later = iter(decisions)
    decision = next(later, None)
    for each in numbered:
        while decision is not None and decision.number < each.number:
            decision = next(later, None)
        yield each, decision if decision is not None and decision.number == each.number else None


def from_recording(
    path: Path | Recording,
    changes: Mapping[str, object] | None = None,
    task: Task | None = None,
    namespace: str | None = None,
) -> Source:
    """`task` replaces the recorded one, say to try other priors; its names must be the same."""
    recording = path if isinstance(path, Recording) else Recording(path, namespace)
    path, changes = recording.path, changes or {}
    run = recording.run()
    recorded = recorded_parameters(run, path)
    parameters = recorded.changed(changes)
    own = parse_task(run.task, f"{path} (its task)")
    if task is not None and _names(task) != _names(own):
        raise InputError(
            f"{path}: it was recorded with {own.name}, whose aspects, actions, regions or hints "
            f"differ from those of {task.name}. Leave out --task."
        )
    rebuilt = [starting(World(own, recorded.seed), run.stamp)] if _lacks_start(recording) else []
    pool_again = task is not None or parameters.gaze_width != recorded.gaze_width

    def evidence() -> Iterator[Evidence]:
        whole = chain(rebuilt, recording.read(topics.EVIDENCE))
        kept = (without_changes(each, changes) for each in whole)
        if pool_again:
            return _pooled_again(recording, task or own, parameters.gaze_width, kept)
        return kept

    return Source(
        task=task or own,
        parameters=parameters,
        evidence=_Stream(evidence),
        steps=_Stream(partial(recording.read, topics.STEPS)),
        decisions=_Stream(partial(recording.read, topics.DECISIONS)),
        shown=frozenset(hint.id for hint in recording.read(topics.HINTS_SHOWN)),
    )


def _lacks_start(recording: Recording) -> bool:
    """Whether evidence 0 is missing. A recording that lacks any other is refused."""
    path, numbers = recording.path, (each.number for each in recording.read(topics.EVIDENCE))
    first = next(numbers, None)
    if first is None:
        if any(recording.read(topics.DECISIONS)):
            raise InputError(f"{path}: the topic 'evidence' is missing. Record it too.")
        return False
    if first > 1:
        raise InputError(
            f"{path}: recording began late, at evidence {first}, and beliefs rest on "
            "all from 0 on. Use the bag in the run's own folder, or start recording before the run."
        )
    if any(number != expected for expected, number in enumerate(numbers, first + 1)):
        raise InputError(f"{path}: its evidence has a gap. Use the bag in the run's own folder.")
    if first:
        logging.getLogger(__name__).warning(
            "%s: recording began after evidence 0. That is only the task's start, and was rebuilt.",
            path,
        )
    return bool(first)


def without_changes(evidence: Evidence, keys: Container[str]) -> Evidence:
    """A setting of the replay holds throughout, whatever the operator changed during the run."""
    kept = tuple(change for change in evidence.changes if change.split("=")[0] not in keys)
    return replace(evidence, changes=kept)


def _names(task: Task) -> tuple[object, ...]:
    return (
        [(aspect.name, aspect.values) for aspect in task.aspects],
        [(action.actor, action.name) for action in task.actions],
        [region.name for region in task.regions],
        [hint.name for hint in task.hints],
    )


def _pooled_again(
    recording: Recording, task: Task, width: float, evidence: Iterator[Evidence]
) -> Iterator[Evidence]:
    if (start := next(evidence, None)) is None:
        return
    yield start
    pool = GazePool(task, width, start.stamp)
    for each in with_gaze(pool, recording, evidence):
        attention, blind = pool.take(each.stamp)
        yield replace(each, attention=tuple(attention.tolist()), blind=blind)


def with_gaze(
    pool: GazePool, recording: Recording, evidence: Iterable[Evidence]
) -> Iterator[Evidence]:
    """Each evidence, once `pool` holds the raw gaze before it. The caller takes that."""
    samples = recording.read(topics.GAZE)
    sample = next(samples, None)

    def until(stamp: int) -> Iterator[ScreenGaze]:
        nonlocal sample
        while sample is not None and sample.stamp <= stamp:
            yield sample
            sample = next(samples, None)

    resumed = deque(each.stamp for each in recording.read(topics.PAUSE) if not each.paused)
    latest = 0
    for each in evidence:
        if each.stamp < latest - NANOSECONDS and sample is not None:
            logging.getLogger(__name__).warning(
                "%s: time goes back at evidence %d. Gaze is pooled again by its stamps, "
                "so it counts as unknown until the earlier time is reached again.",
                recording.path,
                each.number,
            )
        latest = each.stamp
        while resumed and resumed[0] <= each.stamp:
            # She did not see the task during a pause. Its last sample only sets the pool's clock.
            for gaze in deque(until(resumed[0]), maxlen=1):
                pool.add(gaze)
            pool.take(resumed.popleft())
        for gaze in until(each.stamp):
            pool.add(gaze)
        yield each


def from_action_log(path: Path, task: Task, changes: Mapping[str, object] | None = None) -> Source:
    """A CSV has no gaze. Events, such as new orders, come from the parameter `seed`."""
    parameters = task.parameters.changed(changes or {})
    steps: Iterable[Step] = _Stream(partial(read_action_log, path, task, parameters.seed))
    if path.is_file():
        deque(steps, maxlen=0)  # a bad row is refused before anything is decided
    else:
        steps = list(steps)  # a pipe can be read only once
    return Source(task, parameters, _Stream(partial(_evidence_of, task, parameters, steps)), steps)


def _evidence_of(task: Task, parameters: Parameters, steps: Iterable[Step]) -> Iterator[Evidence]:
    maker = EvidenceMaker(task, parameters.gaze_width, starting(World(task, parameters.seed)))
    period = round(parameters.idle_seconds * NANOSECONDS)
    yield maker.latest
    for step in steps:
        for stamp in range(maker.latest.stamp + period, step.stamp, period)[:MAX_IDLE_TICKS]:
            yield maker.idle(stamp)
        yield maker.step(step)
