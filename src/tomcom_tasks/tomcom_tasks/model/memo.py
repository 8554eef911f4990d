"""Memoisation of a task's methods on one state, which each link of the chain calls again."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

MOST_RESULTS = 256

F = TypeVar("F", bound=Callable[..., Any])


def memoised(method: F) -> F:
    """For a task's method on a state or a batch of states. Only a single state is memoised."""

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
