"""Probes in a simulated trial. She answers from her own belief, with some noise."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from tomcom_inference import Tracker
from tomcom_ros.core import topics
from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import HUMAN, PROBE_END, PROBE_START, Evidence, Pause, Probe
from tomcom_ros.core.seeds import Stream, generator
from tomcom_study.session.protocol.plants import aspect_numbers
from tomcom_study.session.protocol.probes import DONT_KNOW, Cue, asked, options
from tomcom_study.session.protocol.stages import Stage
from tomcom_study.session.store.bags import Message
from tomcom_study.session.store.clock import PROBE
from tomcom_study.session.store.entries import Event
from tomcom_study.session.store.probing import BELIEF, SURE, Question, questions
from tomcom_study.session.store.session import Session

# The chances that she picks another value than she holds, and that she says she does not know.
MISREPORTS, PASSES = 0.04, 0.03
QUESTION = 5 * NANOSECONDS
# What answers the evidence at a freeze belongs before it. A hint waits until the trial goes on.
_PROMPT = (topics.BELIEF, topics.AWARENESS, topics.CAUSES, topics.VARIANTS, topics.DECISIONS)


def with_probes(
    session: Session,
    stage: Stage,
    parameters: Parameters,
    played: Sequence[Message],
    beliefs: Sequence[Sequence[str]],
) -> Iterator[Message]:
    """The trial's messages, put off by each probe. `beliefs` are hers after each evidence.

    She takes in a hint at once, so a probe comes right at the first evidence after its moment.
    If that ends the trial, it comes at the one before.
    """
    task, start = session.task(stage), played[0][1].stamp
    cues = [(number, Cue(each)) for number, each in enumerate(session.probes(stage), 1)]
    tracker, presses, delay, paused = Tracker(task, parameters), 0, 0, 0
    random = generator(session.seed_for(stage.id), Stream.PROBE_ANSWERS)
    frozen: list[Message] = []
    evidences = [r for _, r in played if isinstance(r, Evidence)]
    last, length = evidences[-2:][0], (evidences[-1].stamp - start) / NANOSECONDS
    for topic, record in played:
        if frozen and topic not in _PROMPT:
            yield from frozen
            paused = frozen[-1][1].stamp - frozen[0][1].stamp
            frozen, delay = [], delay + paused
        seconds, now = (record.stamp - start) / NANOSECONDS, record.stamp + delay
        if not isinstance(record, Evidence):
            yield topic, replace(record, stamp=now)
            continue
        evidence, paused = replace(record, stamp=now, paused=paused / NANOSECONDS), 0
        yield topic, evidence
        presses += evidence.actor == HUMAN
        if not cues or (situation := tracker.update(evidence)).done:
            continue
        cue = cues[0][1]
        if cue.due(seconds, presses) or (record is last and cue.due(length, presses)):
            number, _ = cues.pop(0)
            begun = Probe(stamp=now, number=number, phase=PROBE_START, aspects=cue.probe.aspects)
            fixed = asked(begun, situation, end := now + NANOSECONDS)
            for question in questions(stage.id, [fixed], []):
                held = beliefs[evidence.number][aspect_numbers(task)[question.aspect]]
                _answer(session, stage, question, held, end := end + QUESTION, random)
            frozen = [
                (topics.PAUSE, Pause(stamp=now, paused=True, reason=PROBE)),
                (topics.PROBES, begun),
                (topics.PROBES, fixed),
                (topics.PROBES, replace(fixed, stamp=end, phase=PROBE_END)),
                (topics.PAUSE, Pause(stamp=end, paused=False)),
            ]


def _answer(
    session: Session,
    stage: Stage,
    question: Question,
    held: str,
    stamp: int,
    random: np.random.Generator,
) -> None:
    probes, values = session.study.form.probes, options(session.task(stage), question.aspect, 0)
    assert probes is not None
    others, steps = [each for each in values[:-1] if each != held], len(probes.sureness)
    answer, sure, luck = held, random.integers(steps // 2, steps) + 1, random.random()
    if luck < PASSES or held not in values:
        answer = DONT_KNOW
    elif luck < PASSES + MISREPORTS and others:
        answer, sure = others[random.integers(len(others))], random.integers(steps) + 1
    session.add(Event(stamp=stamp, kind="answer", stage=question.id, item=BELIEF, value=answer))
    if answer != DONT_KNOW:
        step = float(sure)
        session.add(Event(stamp=stamp, kind="answer", stage=question.id, item=SURE, value=step))
    session.add(Event(stamp=stamp, kind="done", stage=question.id))
