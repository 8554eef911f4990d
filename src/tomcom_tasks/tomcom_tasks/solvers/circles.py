"""Find a circle of actions that earns reward, on which value iteration would never end."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tomcom_ros.files.document import MistakeError
from tomcom_tasks.model.arrays import TIE, States
from tomcom_tasks.model.task import Task, Values


class _Choice(NamedTuple):
    reward: float  # of its best outcome
    action: int
    state: bytes
    reached: set[bytes]
    gains: bool


def refuse_circle(task: Task, state: States, values: Values, active: Values, most: int) -> None:
    """Raises `MistakeError` if a circle is found among `most` states around one whose value rises.

    It follows the actions that lose nothing by the present values. If some of them keep to a set of
    states, and from all of these lead to an action that gains, then they gain for ever.
    """
    if task.action_rules.result.max(initial=0) <= 0:
        return
    choices = list(_without_loss(task, state, values, active, most))
    while choices:
        inside = _leading_to_gains(choices)
        kept = [choice for choice in choices if choice.reached <= inside]
        if len(kept) == len(choices):
            raise MistakeError(
                ("actions", task.actions[max(kept).action].name),
                "This is part of a circle of actions that earns reward, so no plan is best. "
                "Make every circle cost something.",
            )
        choices = kept


def _without_loss(
    task: Task, state: States, values: Values, active: Values, most: int
) -> Iterator[_Choice]:
    """Breadth first from the state."""
    seen, batch = {state.tobytes()}, state[None]
    while len(seen) <= most and len(batch := batch[active(batch) + values(batch) > -np.inf]):
        own, found = values(batch), []
        for action in np.flatnonzero(task.offered(batch).any(axis=0)).tolist():
            rows, chances, after, rewards = task.outcomes(batch, action)
            gains = np.bincount(rows, chances * (rewards + values(after))) - own
            ends = np.searchsorted(rows, np.arange(len(batch) + 1))
            for row in np.flatnonzero(gains >= -TIE):
                part = slice(*ends[row : row + 2])
                reached = {each.tobytes(): each for each in after[part]}
                found += [each for key, each in reached.items() if key not in seen]
                seen.update(reached)
                here = batch[row].tobytes()
                yield _Choice(rewards[part].max(), action, here, set(reached), gains[row] > TIE)
        batch = np.array(found, np.int16).reshape(-1, len(state))


def _leading_to_gains(choices: list[_Choice]) -> set[bytes]:
    sources = defaultdict(set)
    for choice in choices:
        for state in choice.reached:
            sources[state].add(choice.state)
    found = {choice.state for choice in choices if choice.gains}
    for state in (queue := list(found)):
        queue += sources[state] - found
        found |= sources[state]
    return found
