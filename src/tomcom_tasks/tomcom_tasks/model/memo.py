"""A memo for a task's answers about single states."""

from functools import wraps
from typing import Any, cast

from tomcom_tasks.model.arrays import F

MOST_RESULTS = 256  # in a task's `memo`


def memoised(method: F) -> F:
    """Keep a method's results for single states, for which each link of the chain asks again."""

    @wraps(method)
    def call(task: Any, states: Any, *others: Any, **named: Any) -> Any:
        if named or states.size != states.shape[-1]:
            return method(task, states, *others, **named)
        results, key = task.memo, (method, states.tobytes(), others)
        if (found := results.get(key)) is None:
            if len(results) >= MOST_RESULTS:
                results.clear()
            found = results[key] = method(task, states, *others)
        # Copies, since the caller may write to them.
        return tuple([each.copy() for each in found]) if type(found) is tuple else found.copy()

    return cast(F, call)
