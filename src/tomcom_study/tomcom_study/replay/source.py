"""Deciding again, from a recording or from a log of actions.

Only hints that the person really saw count as evidence, whatever is decided now.
"""

from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Generic

from tomcom_inference import Situation
from tomcom_inference.evidence.offline import evidence_along
from tomcom_planner.chain import Chain
from tomcom_planner.gate.channels import SPOKEN
from tomcom_planner.planner import request_id
from tomcom_ros.core import topics
from tomcom_ros.core.chances import parse_chances
from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.parameters import Parameters, check_own_chain
from tomcom_ros.core.records import SEED, Belief, Decision, Evidence, Hint, Speech, Step
from tomcom_ros.core.topics import R
from tomcom_study.recording import gaps
from tomcom_study.recording.action_log import check_unit, read_action_log, read_rows, time_origin
from tomcom_study.recording.gaze_log import GazeLog, read_gaze_log
from tomcom_study.recording.reader import Recording, identity, recorded_parameters
from tomcom_study.replay.differences import Departures, Explainer, Reason, departures_of
from tomcom_study.replay.numbers import ByNumber
from tomcom_study.replay.repooling import pooled_again, with_facing
from tomcom_tasks import Task, World, parse_task
from tomcom_tasks.model.knowledge import with_checks


@dataclass(frozen=True)
class Replayed:
    situation: Situation
    decision: Decision
    recorded: Decision | None
    reaches_screen: bool  # it is a hint, and the gate let it pass or would have
    why: Sequence[Reason] = ()  # it differs

    @property
    def differs(self) -> bool:
        return self.recorded is not None and choice(self.recorded) != choice(self.decision)


def choice(decision: Decision) -> str:
    said = f"{decision.hint} {decision.action}".strip() or "silence"
    said += f" ({decision.channel})" * (decision.channel in SPOKEN)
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
    hints: Sequence[Hint] = ()  # those that she saw
    lacks: Sequence[str] = ()  # a sentence on each thing that is missing or was mended
    cut: bool = False  # the run may have gone on
    # With the recorded settings, the decisions are made on the stamps that the run's nodes heard.
    as_stamped: Iterable[Evidence] | None = None
    beliefs: Iterable[Belief] = ()
    used_beliefs: Iterable[Belief] = ()  # where they reached the planner by topic
    departures: Departures = field(default_factory=Departures)
    outcomes: Mapping[int, str] = field(default_factory=dict)  # the name of each step's
    start_time: float = 0.0  # of the first evidence, in seconds on a log's own clock
    speech: Sequence[Speech] = ()


@dataclass(frozen=True)
class _Stream(Generic[R]):
    read: Callable[[], Iterable[R]]

    def __iter__(self) -> Iterator[R]:
        return iter(self.read())


def replay(source: Source) -> Iterator[Replayed]:
    chain = Chain(source.task, source.parameters)
    explainer = Explainer(chain.assistant, source.task, source.departures, source.beliefs)
    shown = {hint.id for hint in source.hints}
    decisions, beliefs = ByNumber(source.decisions), ByNumber(source.used_beliefs)
    for evidence in source.as_stamped or source.evidence:
        recorded = decisions.get(evidence.number)
        situation, decision, hint = chain.update(evidence, beliefs.get(evidence.number))
        explainer.follow(situation)
        replayed = Replayed(situation, decision, recorded, hint is not None)
        if recorded and replayed.differs:
            replayed = replace(replayed, why=explainer.why(situation, recorded))
        elif recorded and decision.hint:
            replayed = replace(replayed, reaches_screen=request_id(decision) in shown)
        yield replayed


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
    parameters = replay_parameters(recorded, changes)
    own = parse_task(run.task, f"{path} (its task)")
    if task is not None and _names(task) != _names(own):
        raise InputError(
            f"{path}: it was recorded with {own.name}, whose aspects, actions, regions or hints "
            f"differ from those of {task.name}. Leave out --task."
        )
    found = gaps.extent(recording)
    cut = gaps.is_cut(recording, own, found, recorded.idle_seconds)
    lacks = list(gaps.describe(recording, found, cut))
    hints = list({hint.id: hint for hint in recording.read(topics.HINTS_SHOWN)}.values())
    speech = list({identity(each): each for each in recording.read(topics.SPEECH)}.values())
    world = World(own, recorded.seed)
    steps: Iterable[Step] = _Stream(
        lambda: with_checks(world.knowledge, recording.read(topics.STEPS))
    )
    outcomes = {each.step: each.name for each in recording.read(topics.OUTCOMES)}
    start = world.first_evidence(run.stamp)
    if found.last is None:
        if not _are_whole(steps, 1):
            raise InputError(
                f"{path}: it holds no evidence, and no steps from the first on. Unless the run "
                "ended before its task began, use the bag in the run's own folder."
            )
        parameters = parameters.changed({"inference": True})  # beliefs go by the evidence's numbers
        lacks.append(
            "It lacks the topic 'evidence'. The steps stand in for it, with gaze unknown, "
            "so no decision can be compared."
        )
        made = _Stream(
            partial(evidence_along, task or own, parameters, steps, run.stamp, hints, speech=speech)
        )
        return Source(
            task or own,
            parameters,
            made,
            steps,
            (),
            hints,
            lacks,
            cut,
            outcomes=outcomes,
            speech=speech,
        )

    def followed(records: Callable[..., Iterable[Evidence]]) -> Iterator[Evidence]:
        unbroken = islice(records(topics.EVIDENCE), found.count)
        return chain([start] * found.first, unbroken)

    if not _are_whole(steps, found.last.step):
        lacks.append("It lacks messages on 'task/steps'. They were rebuilt from the evidence.")
        run_of = own, recorded.seed, list(recording.read(topics.PAUSE)), outcomes
        steps = _Stream(lambda: gaps.steps_of(followed(recording.read), *run_of))
    decisions = _Stream(partial(recording.read, topics.DECISIONS))
    if recording.bag.cut or not hints:
        decided = ByNumber(decisions)
        pairs = ((each, decided.get(each.number)) for each in followed(recording.read))
        rebuilt = list(gaps.unrecorded_hints(hints, pairs, own, recorded))
        if rebuilt or not recording.has(topics.HINTS_SHOWN):
            hints += rebuilt
            lacks.append(
                "It lacks messages on 'hints/shown'. The evidence names the hints that she saw, "
                "but not when, and none after the last evidence."
            )
    pool_again = task is not None or "gaze_width" in changes
    if pool_again and not recording.has(topics.GAZE):
        lacks.append("It lacks the topic 'gaze/screen', so gaze stays as it was pooled in the run.")
        pool_again = False

    def evidence() -> Iterator[Evidence]:
        kept: Iterator[Evidence] = (
            without_changes(each, changes) for each in followed(recording.read)
        )
        if parameters.hint_channel == "gaze" != recorded.hint_channel:
            kept = with_facing(recording, own, kept)
        if pool_again:
            return pooled_again(recording, task or own, parameters.gaze_width, kept)
        return kept

    used = _Stream(partial(recording.read, topics.USED_BELIEF))
    if not parameters.inference and next(iter(used), None) is None:
        lacks.append("It holds no beliefs to decide from. Add --set inference=true to infer them.")
    if changes and not parameters.inference:
        lacks.append("Its beliefs are a lab's own. No setting alters them, but for inference=true.")
    stamped = None if changes or task else _Stream(partial(followed, recording.read_as_stamped))
    return replace(
        Source(task or own, parameters, _Stream(evidence), steps, decisions, hints, lacks, cut),
        as_stamped=stamped,
        speech=speech,
        outcomes=outcomes,
        beliefs=_Stream(partial(recording.read, topics.BELIEF)) if recorded.inference else used,
        used_beliefs=used if parameters.inference == recorded.inference else (),
        departures=departures_of(run, recorded, parameters, changes, task, pooled_again=pool_again),
    )


def replay_parameters(recorded: Parameters, changes: Mapping[str, object]) -> Parameters:
    """A replay always has tomcom's planner. It infers anew if the run did, or a filter is named."""
    own_filter = {"inference": True} if "filter" in changes else {}
    parameters = recorded.changed({"planner": True, **own_filter, **changes})
    if new := parse_chances(parameters.priors):  # the other aspects keep theirs, as a plant must
        named = {key.rpartition("/")[2] for key in new}
        old = parse_chances(recorded.priors).items()
        kept = {key: own for key, own in old if key.rpartition("/")[2] not in named}
        parameters = parameters.changed({"priors": kept | new})
    if not parameters.planner or (recorded.inference and not parameters.inference):
        check_own_chain(parameters, "A replay")
    return parameters


def _are_whole(steps: Iterable[Step], count: int) -> bool:
    """Whether the first `count` are there."""
    return sum(step.step == n for n, step in enumerate(islice(steps, count), 1)) == count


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


def from_action_log(
    path: Path, task: Task, changes: Mapping[str, object] | None = None, gaze: Path | None = None
) -> Source:
    """Events, such as new orders, and outcomes that it does not name are drawn from the seed.

    Without a file of `gaze`, that is unknown. With one, the run begins no later than her gaze.
    """
    parameters = task.parameters.changed(changes or {})
    check_own_chain(parameters, "A replay")
    outcomes: dict[int, str] = {}
    read = partial(read_action_log, clock=parameters.clock, reported=parameters.outcomes != SEED)
    steps: Iterable[Step] = _Stream(partial(read, path, task, parameters.seed, outcomes=outcomes))
    if not path.is_file():
        steps = list(steps)  # a pipe can be read only once
    check_unit(path, steps, parameters.idle_seconds)  # and any bad row, before anything is decided
    origin, looks = time_origin(path, task, clock=parameters.clock), GazeLog()
    if gaze:
        times = [row.seconds for row in read_rows(path)]
        looks = read_gaze_log(gaze, origin, times[0], times[-1])
    start = min([0, *looks.stamps[:1]])
    return Source(
        task,
        parameters,
        _Stream(partial(evidence_along, task, parameters, steps, start, gaze=looks)),
        steps,
        lacks=looks.remarks,
        outcomes=outcomes,
        start_time=origin + start / NANOSECONDS,
    )
