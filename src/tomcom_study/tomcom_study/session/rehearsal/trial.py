"""One trial with a simulated person, and a simulated wizard where the condition has one."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from tomcom_ros.core import topics
from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.journal import Journal, create_run, read_run
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import HUMAN, WIZARD, Lights, Pause, ScreenGaze, Step
from tomcom_ros.core.topics import Topic
from tomcom_sim.episode.loop import Episode
from tomcom_sim.people.interface import Participant
from tomcom_study.session.protocol.wizard import wizard_hint
from tomcom_study.session.rehearsal.reaches import with_reaches
from tomcom_study.session.store.bags import Message, write_bag
from tomcom_study.session.store.clock import FINISHED, TIME_UP, TrialClock
from tomcom_tasks import Task, World
from tomcom_tasks.screen.buttons import lights

GAZE_PERIOD = NANOSECONDS // 20
WIZARD_NOTICES = 0.7  # the chance that an error tells the wizard of a false belief behind it

Enter = Callable[[Participant], None]
Beliefs = Sequence[Sequence[str]]  # hers, after each evidence
Freeze = Callable[[list[Message], Beliefs], Iterable[Message]]


def rehearse_trial(
    folder: Path,
    task: Task,
    parameters: Parameters,
    person: str,
    seconds: float,
    start: int,
    enter: Enter = lambda _: None,
    *,
    arm: bool = False,
    freeze: Freeze = lambda messages, _: messages,
) -> int:
    """Leaves what a live trial leaves, and gives the stamp of its end.

    `enter` is given the simulated person before she begins. `arm` adds the plans of its reaches.
    `freeze` adds the probes.
    """
    played: list[Message] = []
    episode = Episode(task, parameters, person, lambda *message: played.append(message))
    enter(episode.person)
    ending, length = _play(episode, task, parameters, round(seconds * NANOSECONDS))
    if ending == TIME_UP:
        played = [each for each in played if each[1].stamp <= length]
    create_run(folder, task.text, parameters, start, simulated=True)
    marks = Pause(stamp=0, paused=False), Pause(stamp=length, paused=True, reason=ending)
    filled = _filled(task, parameters, played)
    filled = with_reaches(filled, parameters) if arm else filled
    timed = [(topics.PAUSE, marks[0]), *filled, (topics.PAUSE, marks[1])]
    messages: list[Message] = [(topics.RUN, read_run(folder))]
    messages += [(topic, replace(each, stamp=start + each.stamp)) for topic, each in timed]
    messages = list(freeze(messages, episode.trace.beliefs))
    kept = (topics.STEPS, topics.EVIDENCE, topics.PROBES)
    journals: dict[Topic[Any], Journal[Any]] = {each: Journal(folder, each) for each in kept}
    clock = TrialClock(folder)
    for topic, each in messages:
        if topic in journals:
            journals[topic].append(each)
        elif isinstance(each, Pause):
            clock.mark(each)
    write_bag(folder, messages)
    return messages[-1][1].stamp


def _play(episode: Episode, task: Task, parameters: Parameters, limit: int) -> tuple[str, int]:
    """How and when the trial ended."""
    random = np.random.default_rng(parameters.seed)
    for evidence in episode.evidence():
        if evidence.stamp > limit:
            break
        truth = task.encode(evidence.state)
        if task.done(truth[None])[0]:
            return FINISHED, evidence.stamp
        erred = evidence.actor == HUMAN and episode.trace.steps[-1].loss > 0
        if parameters.speaker == WIZARD and erred and random.random() < WIZARD_NOTICES:
            # The belief behind the press. Nobody can see whether the outcome has changed her mind.
            cause = episode.trace.causes[evidence.step]
            wrong = np.array([aspect.name == cause for aspect in task.aspects])
            if fitting := [hint.name for hint in task.hints if wrong[hint.aspects].any()]:
                name = fitting[random.integers(len(fitting))]
                episode.submit(
                    wizard_hint(task, parameters, name, truth, evidence.step, evidence.stamp)
                )
    return TIME_UP, min(limit, evidence.stamp)


def _filled(task: Task, parameters: Parameters, played: list[Message]) -> Iterator[Message]:
    """With what the task node would publish, and with each look as a tracker's samples."""
    world, looked = World(task, parameters.seed), 0

    def shown(stamp: int) -> Iterator[Message]:
        lit = lights(task, world.offered())
        yield topics.STATE, world.describe(stamp)
        yield topics.LIGHTS, Lights(stamp=stamp, step=world.step, lights=lit)

    yield from shown(0)
    for topic, each in played:
        if isinstance(each, ScreenGaze):
            for stamp in range(looked + GAZE_PERIOD, each.stamp + 1, GAZE_PERIOD):
                looked = stamp
                yield topic, replace(each, stamp=stamp)
        else:
            yield topic, each
        if isinstance(each, Step):
            world.retake(each)
            yield from shown(each.stamp)
