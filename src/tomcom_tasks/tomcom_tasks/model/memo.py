"""A memo for a task's answers about single states."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

from tomcom_tasks.model.arrays import F

MOST_RESULTS = 256  # in a task's `memo`


def memoised(method: F) -> F:
    """Keep a method's results for single states, for which each link of the chain asks again."""
    return memoised_by("")(method)


def memoised_by(rules: str) -> Callable[[F], F]:
    """The same for a method that depends only on what the task's rules of this name test.

    Its results outlast the steps that change other aspects.
    """

    def decorate(method: F) -> F:
        @wraps(method)
        def call(task: Any, states: Any, *others: Any, **named: Any) -> Any:
            if named or states.size != states.shape[-1]:
                return method(task, states, *others, **named)
            read = states.take(getattr(task, rules).tested_aspects) if rules else states
            results, key = task.memo, (method, read.tobytes(), others)
            if (found := results.get(key)) is None:
                if len(results) >= MOST_RESULTS:
                    results.clear()
                found = results[key] = method(task, states, *others)
            # Copies, since the caller may write to them.
            return tuple([each.copy() for each in found]) if type(found) is tuple else found.copy()

        return cast(F, call)

    return decorate
