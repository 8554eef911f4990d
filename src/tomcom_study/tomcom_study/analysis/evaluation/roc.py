"""Errors that a policy would have prevented in an unassisted run, and its needless messages."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from tomcom_ros.core.records import GUESS_CAUSE, SLIP_CAUSE
from tomcom_study.analysis.evaluation.analysis import Analysis
from tomcom_study.analysis.evaluation.labels import Error

STRICT, LENIENT = COUNTS = ("strict", "lenient")
DICTATIONS = range(1, 6)
LEAD = 2  # a message may come this many presses ahead of a sequence


class Tally(NamedTuple):
    policy: str
    setting: float
    counting: str
    errors: int
    optimal: int
    prevented: int
    messages: int
    needless: int
    needless_once: int  # without those that repeat the message of the turn before


class ErrorSequence(NamedTuple):
    """An error sequence. Turn t lies between her presses t - 1 and t, counted from 0."""

    cause: str
    turns: list[int]


def in_turns(presses: Sequence[int], messages: Iterable[tuple[int, str]]) -> list[tuple[int, str]]:
    """Each (step, hint) as (turn, hint). A hint that is repeated within a turn counts once."""
    return sorted({(bisect_right(presses, step), hint) for step, hint in messages})


def tallies(run: Analysis, errors: Sequence[Error]) -> Iterator[Tally]:
    presses, turns = run.presses, defaultdict(list)
    for error in errors:
        # A hint about what she did not know would have prevented a guess.
        guessed = run.labels[error.step].guessed if error.cause == GUESS_CAUSE else ""
        turns[error.sequence, guessed or error.cause].append(presses.index(error.step))
    sequences = [ErrorSequence(cause, each) for (_, cause), each in turns.items()]
    totals = len(errors), len(presses) - len(errors)
    for counting in COUNTS:
        for said in run.said:
            messages = [each for each in in_turns(presses, said.messages) if each[0] < len(presses)]
            counts = credit_messages(sequences, messages, run.tells if counting == STRICT else None)
            yield Tally(said.policy, said.setting, counting, *totals, *counts)
        for k in DICTATIONS:
            yield Tally(
                "deviation", k, counting, *totals, *credit_dictation(sequences, k, sum(totals))
            )


def credit_messages(
    sequences: Sequence[ErrorSequence],
    messages: Sequence[tuple[int, str]],
    tells: Mapping[str, Sequence[str]] | None,
) -> tuple[int, int, int, int]:
    """A message prevents all later errors of its sequence; with `tells`, if it names the cause."""
    prevented: set[int] = set()
    needless = []
    for turn, hint in messages:
        later = {
            each
            for sequence in sequences
            if sequence.cause != SLIP_CAUSE
            and turn > sequence.turns[0] - LEAD
            and (tells is None or sequence.cause in tells.get(hint, ()))
            for each in sequence.turns
            if each >= turn
        }
        prevented |= later
        if not later:
            needless.append((turn, hint))
    said = set(messages)
    once = sum((turn - 1, hint) not in said for turn, hint in needless)
    return len(prevented), len(messages), len(needless), once


def credit_dictation(
    sequences: Sequence[ErrorSequence], k: int, presses: int
) -> tuple[int, int, int, int]:
    """After an error that it did not prevent, k dictated steps prevent up to k errors.

    Those are the next of the same sequence, or any that falls among her next k presses.
    """
    errors = sorted((turn, i) for i, sequence in enumerate(sequences) for turn in sequence.turns)
    prevented: set[int] = set()
    dictated = 0
    for turn, sequence in errors:
        if turn not in prevented:
            later = [t for t, c in errors if t > turn and (c == sequence or t <= turn + k)]
            prevented.update([each for each in later if each not in prevented][:k])
            dictated += min(k, presses - 1 - turn)
    needless = dictated - len(prevented)
    return len(prevented), dictated, needless, needless
