"""What a recording lacks, in words, and how its other topics rebuild it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from tomcom_planner.gate.hints import make_hint
from tomcom_ros.core import topics
from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.parameters import Parameters, parse_settings
from tomcom_ros.core.records import (
    HELPER,
    NEXT_ACTION,
    OFFER,
    VOICE,
    WIZARD,
    Decision,
    Evidence,
    Hint,
    Pause,
    Step,
)
from tomcom_study.recording.reader import JOURNALLED, Recording
from tomcom_study.session.store.clock import FINISHED, TIME_UP
from tomcom_tasks import Task, World

LATE_SECONDS = 1  # by which an idle tick may be late


@dataclass(frozen=True)
class Extent:
    """How far a recording's evidence can be followed."""

    first: int  # the number of the first evidence
    count: int  # up to a gap, since each belief rests on all evidence before it
    last: Evidence | None
    gap: bool


def extent(recording: Recording) -> Extent:
    first, last, gap = 0, None, False
    for each in recording.read(topics.EVIDENCE):
        if last is None:
            first = each.number
        elif gap := each.number != last.number + 1:
            break
        last = each
    if first > 1:
        raise InputError(
            f"{recording.path}: recording began late, at evidence {first}, and beliefs rest on "
            "all from 0 on. Use the bag in the run's own folder, or start recording before the run."
        )
    return Extent(first, last.number + 1 - first if last else 0, last, gap)


def is_cut(recording: Recording, task: Task, found: Extent, idle_seconds: float) -> bool:
    """Whether the run may have gone on beyond what can be followed of it."""
    if found.gap:
        return True
    if found.last is None:
        steps = enumerate(recording.read(topics.STEPS), 1)
        return recording.bag.cut or any(each.step != number for number, each in steps)
    if task.done(task.encode(found.last.state)[None])[0]:
        return False
    if any(each.step > found.last.step + 1 for each in recording.read(topics.STEPS)):
        return True  # one step may be under way as a run is stopped
    if not recording.bag.cut:
        return False
    # A trial's end proves nothing if it came from one journal while another was lost.
    journalled = any(map(_ends_run, recording.restored(topics.PAUSE)))
    if journalled and not recording.journal(topics.EVIDENCE):
        return True
    marks = list(recording.read(topics.PAUSE))
    # Nor does it if the evidence, which comes at every idle tick, stops short of it.
    since, attempts = found.last.stamp, recording.read(topics.ATTEMPTS)
    if any(each.step == found.last.step + 1 for each in attempts) and any(map(_ends_run, marks)):
        return False  # none comes while a press waits for its outcome
    silence = sum(max(0, b.stamp - max(a.stamp, since)) for a, b in pairwise(marks) if not a.paused)
    return not any(map(_ends_run, marks)) or silence / NANOSECONDS > idle_seconds + LATE_SECONDS


def _ends_run(pause: Pause) -> bool:
    return pause.paused and pause.reason in (FINISHED, TIME_UP)


def describe(recording: Recording, found: Extent, cut: bool) -> Iterator[str]:
    """A sentence for each thing that is missing, or was mended."""
    step, bag = found.last.step if found.last else 0, recording.bag
    if not bag.files:
        yield "Its bag is missing, with the raw gaze."
    if bag.missing:
        yield f"Its metadata lists files that were not read: {', '.join(bag.missing)}."
    if found.gap:
        yield f"The recording is cut off after step {step}, where its evidence has a gap."
    elif cut and found.last:
        yield f"The recording is cut off after step {step}, and the run may have gone on."
    elif cut:
        yield "The recording is cut off, and the run may have gone on."
    elif bag.cut and bag.files and not bag.missing:
        yield "Its file is cut off or was not closed, but the run is there to its end."
    if restored := sum(len(recording.restored(topic)) for topic in JOURNALLED):
        yield f"Messages that the bag lacks, and that came from the journals: {restored}."
    if found.first:
        yield "Recording began after evidence 0. That is only the task's start, and was rebuilt."
    if not recording.has(topics.PAUSE):
        yield "It lacks the topic 'run/pause', so a short pause would count as time."
    if steps := recording.time.steps:
        sizes = ", ".join(f"{seconds:+.1f} s" for seconds in steps)
        yield f"The clock stepped, or the run stood still ({sizes}). All times leave that out."


def steps_of(
    evidence: Iterable[Evidence],
    task: Task,
    seed: int,
    pauses: Sequence[Pause],
    outcomes: Mapping[int, str],
) -> Iterator[Step]:
    """The same seed, presses and outcomes give the same steps."""
    world = World(task, seed)
    for each in evidence:
        if each.actor:
            yield world.retake(each, pauses, outcomes.get(each.step, ""))


def unrecorded_hints(
    shown: Sequence[Hint],
    evidence: Iterable[tuple[Evidence, Decision | None]],
    task: Task,
    parameters: Parameters,
) -> Iterator[Hint]:
    """The hints that she saw according to the evidence, but that `shown` lacks.

    Each is stamped like the last decision to give it, or else like the evidence before it.
    """
    left = Counter(hint.name for hint in shown)
    asked: dict[str, tuple[Evidence, Decision]] = {}
    before = None
    for each, decision in evidence:
        opened = each.offer and not (before and before.offer and not before.answer)
        named = [(name, "") for name in each.hints]
        named += [(NEXT_ACTION, each.dictated)] * bool(each.dictated)
        for name, action in named + [(OFFER, each.offer)] * bool(opened):
            left[name] -= 1
            at, chosen = asked.pop(name, None) or (before or each, None)
            if left[name] < 0:
                helps = name == OFFER or bool(chosen and chosen.helping)
                channel = VOICE if name in each.said else chosen.channel if chosen else ""
                speaker = WIZARD if parameters.speaker == WIZARD else "planner"
                yield replace(
                    make_hint(task, name, action, task.encode(at.state), parameters, channel),
                    stamp=(chosen or at).stamp,
                    id=f"{'planner' if chosen or speaker != WIZARD else WIZARD}-{at.number}",
                    source=HELPER if helps else speaker,
                    step=at.step,
                    reason=chosen.reason if chosen else "",
                )
        if each.changes:
            parameters = parameters.changed(parse_settings(each.changes))
        if decision and decision.hint:
            asked[decision.hint] = each, decision
        before = each
