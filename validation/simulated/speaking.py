"""Learning against planning on sushi. Each seed trains a table of its own."""

from argparse import Namespace
from collections import deque
from itertools import product
from typing import NamedTuple

from simulated.members import BEST_DEVIATION, NONE, THRESHOLD, TOMCOM
from simulated.runs import Job, Mean, cut, per_100, play_job, print_table, run_jobs
from tomcom_planner.policies.learning.table_file import table_text
from tomcom_planner.policies.learning.task_table import new_table
from tomcom_ros.core.parameters import parse_settings
from tomcom_sim import Outcome, simulate, total
from tomcom_sim.people.registry import PANEL
from tomcom_study.analysis.training.learning import NoFilter, train
from tomcom_tasks import load_task, parse_task

TRAINED_ON = "mistaken"
OTHERS = tuple(name for name in PANEL if name not in (TRAINED_ON, "informed"))
GROUPS = {
    f"{TRAINED_ON}, as in training": (TRAINED_ON,),
    "the others": OTHERS,
    "informed": ("informed",),
}
LEARNED = "policy=learned"
LEAST_CUT = 0.4
RIVALS = (NONE, TOMCOM, THRESHOLD, BEST_DEVIATION)


class Trial(NamedTuple):
    task: str  # its text
    seed: int
    lessons: int
    episodes: int  # for each group


def trial(job: Trial) -> dict[str, dict[str, list[Outcome]]]:
    """By group and policy. The members of a group take turns."""
    task = parse_task(job.task)
    parameters = task.parameters.changed({"seed": job.seed})
    learnt = new_table(task, parameters.hint_cost)
    deque(train(learnt, task, parameters, [TRAINED_ON], job.lessons, compare=False), 0)
    parameters = parameters.changed({"policy": "learned", "learned_table": table_text(learnt)})
    settings = [parse_settings([*each.split(), f"seed={job.seed}"]) for each in RIVALS]
    results: dict[str, dict[str, list[Outcome]]] = {group: {} for group in GROUPS}
    for (group, people), i in product(GROUPS.items(), range(job.episodes)):
        who = people[i % len(people)]
        played = play_job(Job(job.task, who, settings, i, i + 1))
        own = simulate(task, parameters, who, range(i, i + 1), make_filter=NoFilter)
        played.append([each.outcome for each in own])
        for policy, outcomes in zip((*RIVALS, LEARNED), played, strict=True):
            results[group].setdefault(policy, []).extend(outcomes)
    return results


def sushi(seeds: range, options: Namespace) -> dict[str, bool]:
    text = load_task("sushi").text
    jobs = [Trial(text, seed, options.lessons, options.episodes) for seed in seeds]
    results = run_jobs(trial, jobs, options)

    def pooled(group: str, policy: str) -> list[Outcome]:
        return [outcome for each in results for outcome in each[group][policy]]

    def over(group: str, policy: str, other: str) -> Mean:
        totals = ((total(each[group][policy]), total(each[group][other])) for each in results)
        return Mean.of((a.reward - b.reward) / options.episodes for a, b in totals)

    rows = list(product(GROUPS, (LEARNED, *RIVALS[1:])))
    print_table(
        f"Sushi: {len(seeds)} seeds, each with {options.lessons} episodes of training and "
        f"{options.episodes} paired ones for each group. Net reward per episode, 95% intervals.",
        ["people", "policy", "errors cut", "hints/100", "over none", "over learned"],
        (
            [
                group,
                policy.split()[0].removeprefix("policy="),
                f"{cut(pooled(group, policy), pooled(group, NONE)):.0%}",
                f"{per_100(pooled(group, policy), 'hints'):.2f}",
                over(group, policy, NONE),
                over(group, policy, LEARNED) if policy != LEARNED else "",
            ]
            for group, policy in rows
        ),
    )
    taught = next(iter(GROUPS))
    return {
        f"the learned policy removes {LEAST_CUT:.0%} of {TRAINED_ON}'s errors": (
            cut(pooled(taught, LEARNED), pooled(taught, NONE)) >= LEAST_CUT
        ),
        "planning earns more than learning in each group": all(
            over(group, TOMCOM, LEARNED).value > 0 for group in GROUPS
        ),
        "every episode ends": not any(total(pooled(*row)).unfinished for row in rows),
    }
