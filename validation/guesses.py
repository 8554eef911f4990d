"""Does hindsight tell a guess from a false belief and a slip? Simulated people, without hints.

The task is `medication`. Exits with 1 unless hindsight is right more often than always naming the
commonest kind, and gives no cause to a check. This says nothing about people.
"""

import argparse
import sys
from collections import Counter

from _verdict import verdict
from threadpoolctl import threadpool_limits

from tomcom_inference import look_back
from tomcom_sim import Trace, simulate
from tomcom_tasks import Task, load_task

PEOPLE = ("unsure", "mistaken", "hasty")
KINDS = ("guess", "belief", "slip", "check")


def kinds(task: Task, trace: Trace) -> Counter[tuple[str, str]]:
    """How often each true kind is taken for each kind. A press without a cause is a check."""
    pairs: Counter[tuple[str, str]] = Counter()
    for press in look_back(task, trace.parameters, trace.evidence):
        step = trace.steps[press.evidence.step - 1]
        named = press.cause.kind.replace("unlisted", "belief") if press.cause else "check"
        if step.check_cost:
            pairs["check", named] += 1
        elif step.loss:
            true = "belief" if trace.causes[step.step] else "slip"
            pairs["guess" if step.step in trace.guesses else true, named] += 1
    return pairs


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--task", default="medication")
    parser.add_argument("--episodes", type=int, default=50)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    if options.episodes < 1 or options.seed < 0:
        parser.error("Give at least 1 episode, and a seed of at least 0.")
    threadpool_limits(1)
    task = load_task(options.task)
    parameters = task.parameters.changed({"policy": "none", "seed": options.seed})
    pooled: Counter[tuple[str, str]] = Counter()
    print(f"{'person':10}{'true kind':10}" + "".join(f"{'as ' + kind:>11}" for kind in KINDS))
    for person in PEOPLE:
        traces = simulate(task, parameters, person, options.episodes)
        pairs = sum((kinds(task, trace) for trace in traces), Counter())
        pooled += pairs
        for true in KINDS:
            if any(row := [pairs[true, named] for named in KINDS]):
                print(f"{person:10}{true:10}" + "".join(f"{count:11}" for count in row))
    *errors, checks = (sum(pooled[true, named] for named in KINDS) for true in KINDS)
    right = sum(pooled[kind, kind] for kind in KINDS[:-1])
    print(f"Right for {right} of {sum(errors)} errors. The commonest kind has {max(errors)}.")
    return verdict(
        {
            "right more often than the commonest kind": right > max(errors),
            "no check has a cause": pooled["check", "check"] == checks,
        }
    )


if __name__ == "__main__":
    sys.exit(main())
