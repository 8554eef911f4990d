"""Short memory for questions about one state, which every part of the loop asks again."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

MOST_ANSWERS = 256

F = TypeVar("F", bound=Callable[..., Any])


def memoised(method: F) -> F:
    """For a task's method on a state or a batch of states. Larger batches than one pass by."""

    @wraps(method)
    def answer(task: Any, states: Any, *others: Any, **named: Any) -> Any:
        if named or states.size != states.shape[-1]:
            return method(task, states, *others, **named)
        answers, key = task.memo, (method, states.tobytes(), others)
        if (found := answers.get(key)) is None:
            if len(answers) >= MOST_ANSWERS:
                answers.clear()
            found = answers[key] = method(task, states, *others)
        # Copies, since the caller may write to them.
        return tuple([each.copy() for each in found]) if type(found) is tuple else found.copy()

    return cast(F, answer)
