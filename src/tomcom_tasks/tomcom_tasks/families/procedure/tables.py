"""A procedure as arrays, for the compiled loops. Sets of steps and of tools are bits."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np

from tomcom_ros.core.records import HUMAN, ROBOT
from tomcom_tasks.families.procedure.handovers import NEVER, ToolUse, tool_use
from tomcom_tasks.families.procedure.structure import Kind, Move, Procedure
from tomcom_tasks.format.cases import numbered
from tomcom_tasks.model.arrays import Floats, Ints
from tomcom_tasks.model.task import Task

ABSENT = -1  # in place of an aspect
# The rows of `Tables.steps`: three aspects, two sets of steps, and a switch.
PROGRESS, FAULT, NEED, AFTER, UNDONE_WITH, OBVIOUS = range(6)
# The rows of `Tables.prices`. EXPECTED is the cost of all tries until one succeeds.
COST, MISTAKE, REPAIR, FAILS, EXPECTED = range(5)
# The columns of `Tables.moves`. The last is followed by pairs of a choice's aspect and a variant.
KIND, SUBJECT, ACTOR, CHOICES = range(4)


class Tables(NamedTuple):
    steps: Ints  # [row, step]
    prices: Floats  # [row, step]
    orderings: Ints  # [ordering that she may miss, its aspect / step / earlier step]
    tools: Ints  # [tool]: its aspect
    moves: Ints  # [action, column]
    mistake: float
    reward: float
    use: ToolUse


def tabulate(procedure: Procedure, task: Task) -> Tables:
    steps = procedure.steps.values()
    aspect = numbered(each.name for each in task.aspects)
    step, tool = numbered(procedure.steps), numbered(procedure.tools)
    widest = max(len(s.choices) for s in steps)

    def move(kind: Kind, subject: str, variants: tuple[str, ...], actor: str) -> list[int]:
        row = [kind, (step | tool).get(subject, 0), actor == ROBOT, len(variants)]
        for i, variant in enumerate(variants):
            choice = procedure.steps[subject].choices[i]
            row += [aspect[choice.aspect], choice.variants.index(variant)]
        return row + [0, 0] * (widest - len(variants))

    structure = [
        (
            *(aspect.get(name, ABSENT) for name in (s.name, s.fault, s.need)),
            _bits(s.after, step),
            _bits(procedure.undone_with(s.name), step),
            s.obvious,
        )
        for s in steps
    ]
    prices = [
        (s.cost, s.mistake, s.repair, s.fails, (s.cost + s.fails * s.repair) / (1 - s.fails))
        for s in steps
    ]
    orderings = [(aspect[s.ordering(e)], step[s.name], step[e]) for s in steps for e in s.early]
    moves = [move(*procedure.moves.get(a.name, Move(Kind.PASS))[:3], a.actor) for a in task.actions]
    return Tables(
        steps=np.array(structure, np.int64).T.copy(),
        prices=np.array(prices, np.float64).T.copy(),
        orderings=np.array(orderings, np.int64).reshape(-1, 3),
        tools=np.array([aspect[name] for name in tool], np.int64),
        moves=np.array(moves, np.int64),
        mistake=procedure.form.mistake,
        reward=procedure.form.reward,
        use=tool_use_of(procedure),
    )


def tool_use_of(procedure: Procedure) -> ToolUse:
    steps = procedure.steps.values()
    step, tool = numbered(procedure.steps), numbered(procedure.tools)
    after = [_bits(s.after, step) for s in steps]
    needs = [
        [_bits(s.tools, tool) if a in s.actors else NEVER for s in steps] for a in (HUMAN, ROBOT)
    ]
    return tool_use(np.array(after, np.int64), np.array(needs, np.int64), len(tool))


def _bits(names: Iterable[str], numbers: Mapping[str, int]) -> int:
    return sum({1 << numbers[name] for name in names})
