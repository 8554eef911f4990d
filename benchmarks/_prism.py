"""A task as a model in the PRISM language, which Storm reads."""

import numpy as np

from tomcom_tasks import Task
from tomcom_tasks.solvers.diagram.moves import Changes, Tests, tests_of, unpack


def prism_model(task: Task) -> tuple[str, float]:
    """The model, whose runs start from every setting of the rules; and the reward for the end.

    Storm takes no costs below 0. So the one action that earns must end the task, and here is free.
    """
    sizes, rules = np.diff(task.offsets).tolist(), task.action_rules
    moves = list(unpack(rules, range(len(rules.result)), sizes))
    (prize,) = {move.reward for move in moves if move.reward > 0}
    goals = (tests_of(task.goal_rule, case, sizes) for case in range(len(task.goal_rule.result)))
    goal = " | ".join(map(_condition, goals))
    lines = ["mdp", "module task"]
    lines += [f"  x{j} : [0..{size - 1}];" for j, size in enumerate(sizes)]
    for i, move in enumerate(moves):
        outcomes = " + ".join(f"{chance} : {_update(each)}" for chance, each in move.outcomes)
        lines.append(f"  [m{i}] !({goal}) & {_condition(move.tests)} -> {outcomes};")
    start = (f"x{j}={value}" for j, value in enumerate(task.start) if not task.fixed[j])
    lines += [
        "endmodule",
        f"init {' & '.join(start)} endinit",
        f'label "goal" = {goal};',
        "rewards",
    ]
    lines += [f"  [m{i}] true : {-move.reward};" for i, move in enumerate(moves) if move.reward < 0]
    return "\n".join([*lines, "endrewards\n"]), prize


def _condition(tests: Tests) -> str:
    either = (" | ".join(f"x{j}={value}" for value in sorted(tests[j])) for j in tests)
    return " & ".join(f"({each})" for each in either) or "true"


def _update(changes: Changes) -> str:
    return " & ".join(f"(x{aspect}'={value})" for aspect, value in changes) or "true"
