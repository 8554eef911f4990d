"""Find a circle of actions that earns reward, on which value iteration would never end."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from tomcom_ros.files.document import MistakeError
from tomcom_tasks.model.arrays import TIE, States
from tomcom_tasks.model.rules import expand, returns, successors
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
    # One action a state gets far quickly, but may get stuck on a circle that earns nothing.
    for greedy in (True, False):
        choices = list(_without_loss(task, state, values, active, most, greedy))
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
    task: Task, state: States, values: Values, active: Values, most: int, greedy: bool
) -> Iterator[_Choice]:
    """Breadth first from the state."""
    rules, seen, batch = task.action_rules, {state.tobytes()}, state[None]
    while len(seen) <= most and len(batch := batch[active(batch) + values(batch) > -np.inf]):
        cases, ends = successors(rules, batch, 0, len(task.actions))
        q = returns(rules, cases, values(ends), np.zeros(len(batch), np.bool_), np.inf, False)
        gains, found = q - values(batch)[:, None], []
        rows, actions = np.nonzero(gains >= -TIE)
        if greedy:
            best = actions == gains.argmax(axis=1)[rows]
            rows, actions = rows[best], actions[best]
        places, outcomes, after = expand(rules, batch, rows.copy(), cases[rows, actions])
        for i, span in enumerate(pairwise(np.searchsorted(places, np.arange(len(rows) + 1)))):
            reached = {each.tobytes(): each for each in after[slice(*span)]}
            found += [each for key, each in reached.items() if key not in seen]
            seen.update(reached)
            reward, gain = rules.reward[outcomes[slice(*span)]].max(), gains[rows[i], actions[i]]
            yield _Choice(reward, actions[i], batch[rows[i]].tobytes(), set(reached), gain > TIE)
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
