"""A spoken hint: how long it takes, when it goes stale, and what is reported of it."""

from dataclasses import replace

import numpy as np

from tomcom_planner.gate.hints import told
from tomcom_ros.core.records import (
    NEXT_ACTION,
    ROBOT,
    SPEECH_CUT,
    SPEECH_SAID,
    SPEECH_START,
    VOICE,
    WORLD,
    Hint,
    Speech,
    Step,
)
from tomcom_tasks.model.arrays import States
from tomcom_tasks.model.task import Task

CHARACTERS_PER_WORD = 5.5  # with its space, at espeak-ng's nominal rate in English
OVER = "The task is over."
ANSWERED = "The offer had its answer."
REPLACED = "A newer hint came."
ENDED = "The run ended."


def speaking_seconds(text: str, words_per_minute: float) -> float:
    """An estimate, for where no sound is made."""
    return 60 * len(text) / CHARACTERS_PER_WORD / words_per_minute


def why_stale(task: Task, hint: Hint, before: States, step: Step) -> str:
    """Why this step ends the sentence, or "". `before` is the state that it has changed."""
    after = task.encode(step.state)
    if step.step <= hint.step:
        return ""
    if task.done(after[None])[0]:
        return OVER
    if hint.name == NEXT_ACTION and step.actor != ROBOT:
        return "An event came." if step.actor == WORLD else "She acted."
    if not (parts := told(task, hint.name, before)):
        return ""
    about = np.concatenate([part.aspects for part in parts])
    if (before[about] != after[about]).any():
        return "What it tells has changed."
    if task.matters(before)[about].any() and not task.matters(after)[about].any():
        return "What it tells no longer matters."
    return ""


def speech_of(hint: Hint, stamp: int, length: float = 0.0) -> Speech:
    """The report of its start."""
    return Speech(
        stamp=stamp,
        id=hint.id,
        step=hint.step,
        name=hint.name,
        action=hint.action,
        text=hint.text,
        channel=hint.channel,
        cost=hint.cost,
        phase=SPEECH_START,
        length=length,
    )


def cut_off(start: Speech, stamp: int, seconds: float, reason: str) -> Speech:
    """The report of its early end, after `seconds` of sound."""
    seconds = min(seconds, start.length)
    return replace(start, stamp=stamp, phase=SPEECH_CUT, seconds=seconds, reason=reason)


def said_whole(start: Speech, stamp: int) -> Speech:
    return replace(start, stamp=stamp, phase=SPEECH_SAID, seconds=start.length)


def wasted_cost(speech: Speech) -> float:
    """A sentence that was begun has interrupted her, though no shown hint bears its cost."""
    wasted = speech.phase == SPEECH_CUT and speech.channel == VOICE and speech.length > 0
    return speech.cost if wasted else 0.0
