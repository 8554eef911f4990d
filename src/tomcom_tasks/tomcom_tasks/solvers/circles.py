"""Find a circle of actions that earns reward, on which value iteration would never end."""

from collections import defaultdict

import numpy as np

from tomcom_ros.files.document import MistakeError
from tomcom_tasks.model.arrays import TIE, States
from tomcom_tasks.model.task import Task, Values


def refuse_circle(task: Task, state: States, values: Values, active: Values, most: int) -> None:
    """Raises `MistakeError` if a circle is found among `most` states around one whose value rises.

    It follows the actions that lose nothing by the present values. If they never leave the `active`
    states, and from everywhere lead to one that gains, then they gain for ever.
    """
    if task.action_rules.result.max(initial=0) <= 0:
        return
    seen, batch = {state.tobytes()}, state[None]
    sources: dict[bytes, set[bytes]] = defaultdict(set)
    gaining: set[bytes] = set()
    earner = (-np.inf, 0)  # the highest reward on the way, and its action
    while len(batch):
        if len(seen) > most or np.isinf(active(batch)).any():
            return
        own, found = values(batch), []
        for action in np.flatnonzero(task.offered(batch).any(axis=0)).tolist():
            rows, chances, after, rewards = task.outcomes(batch, action)
            gains = np.bincount(rows, chances * (rewards + values(after))) - own
            gaining.update(each.tobytes() for each in batch[gains > TIE])
            kept = gains[rows] >= -TIE
            earner = max(earner, (rewards[kept].max(initial=-np.inf), action))
            for row, reached in zip(rows[kept], after[kept], strict=True):
                sources[key := reached.tobytes()].add(batch[row].tobytes())
                if key not in seen:
                    seen.add(key)
                    found.append(reached)
        batch = np.array(found, np.int16)
    queue = list(gaining)
    for key in queue:
        queue += sources[key] - gaining
        gaining |= sources[key]
    if gaining == seen:
        raise MistakeError(
            ("actions", task.actions[earner[1]].name),
            "This is part of a circle of actions that earns reward, so no plan is best. "
            "Make every circle cost something.",
        )
