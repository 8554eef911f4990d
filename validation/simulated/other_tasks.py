"""Where planning wins: tasks for which the planner was not tuned, and the threshold is."""

from argparse import Namespace
from pathlib import Path

from simulated.members import MOST_LOSS, NONE, THRESHOLD, TOMCOM
from simulated.runs import Run, averaged, gain, play, print_table
from tomcom_sim import total

HERE = Path(__file__).resolve().parent
TASKS = {
    "unequal costs": str(HERE / "unequal_costs.yaml"),
    "harmless beliefs": str(HERE / "harmless_beliefs.yaml"),
    "kit assembly": str(HERE.parents[1] / "examples/kit_assembly/task.yaml"),
}
THRESHOLDS = [THRESHOLD, *(f"policy=threshold threshold={n / 10}" for n in range(1, 10))]
PEOPLE = ("mistaken", "informed")


def other_tasks(options: Namespace) -> dict[str, bool]:
    count, rows = max(2, options.episodes // 5), []
    claims = {}
    for name, task in TASKS.items():
        settings = [TOMCOM, NONE, *THRESHOLDS]
        runs = [Run(who, s, task) for s in settings for who in PEOPLE]
        played = play(runs, count, options.seed, options)
        results = {s: averaged([played[Run(who, s, task)] for who in PEOPLE]) for s in settings}
        # Chosen in hindsight on these very episodes, which flatters the threshold.
        _, best = max((total(results[s]).reward, s) for s in THRESHOLDS)
        gains = [gain(results[TOMCOM], results[s]) for s in (NONE, THRESHOLD, best)]
        rows.append([name, *gains, best.rpartition("=")[2]])
        claims[f"{name}: more reward than none"] = gains[0].positive
        claims[f"{name}: at most {MOST_LOSS} behind the best threshold"] = (
            gains[2].value >= -MOST_LOSS
        )
        if name == "unequal costs":
            claims[f"{name}: more reward than the best threshold"] = gains[2].positive
    print_table(
        f"The planner on other tasks: {count} paired episodes, mean of {' and '.join(PEOPLE)}.",
        ["task", "over none", "over sushi's threshold", "over the task's best", "which is"],
        rows,
    )
    return claims
