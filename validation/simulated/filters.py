"""All filters on the same unassisted episodes, each with a planner whose hints are not shown."""

from argparse import Namespace
from collections import defaultdict
from statistics import fmean
from time import thread_time

import numpy as np

from simulated.members import NONE
from simulated.runs import Job, Mean, Run, jobs, print_table, run_jobs
from tomcom_planner import Assistant
from tomcom_sim import Trace, simulate
from tomcom_tasks import Task, parse_task

PLAIN_BANK = "filter=bank rationality_spread=1 inattentive=0 unlisted=0"
FILTERS = ("filter=bank", PLAIN_BANK, "filter=linearised", "filter=particle", "filter=dirichlet")
LEAST_FORESEEN = 0.5
Scores = dict[str, list[float]]


def _score(task: Task, trace: Trace, settings: dict[str, str]) -> Scores:
    parameters = trace.parameters.changed(settings | {"policy": "tomcom"})
    assistant, scores = Assistant(task, parameters), defaultdict(list)
    about = {hint.name: hint.aspects.tolist() for hint in task.hints}
    named: set[str] = set()  # the aspects that it has wanted to mend, and that she still has wrong
    for evidence, hers in zip(trace.evidence, trace.beliefs, strict=True):
        if evidence.actor == "human" and (cause := trace.causes.get(evidence.step)):
            scores["foreseen"].append(float(cause in named))
        start = thread_time()
        situation, decision = assistant.update(evidence)
        scores["ms"].append(1e3 * (thread_time() - start))
        if evidence.actor == "human":
            scores["nats"].append(situation.posterior.surprise)
        right = np.array(hers) == evidence.state
        scores["brier"] += [
            (situation.belief_in(j)[situation.truth[j]] - right[j]) ** 2
            for j in np.flatnonzero(situation.matters & task.fixed).tolist()
        ]
        told = about.get(decision.hint, [])
        scores["needless"].append(float(bool(told) and right[told].all()))
        named |= {task.aspects[j].name for j in told}
        named -= {task.aspects[j].name for j in np.flatnonzero(right)}
    return scores


def score_job(job: Job) -> list[list[Scores]]:
    """[episode, filter]."""
    task = parse_task(job.text)
    alone = task.parameters.changed(job.settings[0] | {"glance_seconds": "0"})  # scores are by step
    filters = [{key: s[key] for key in s.keys() - {"seed"}} for s in job.settings[1:]]
    episodes = simulate(task, alone, job.participant, range(job.first, job.last))
    return [[_score(task, trace, settings) for settings in filters] for trace in episodes]


def filters(options: Namespace) -> dict[str, bool]:
    count, rows = max(2, options.episodes // 25), []
    work = jobs([Run("mistaken", settings) for settings in (NONE, *FILTERS)], count, options.seed)
    episodes = [each for chunk in run_jobs(score_job, work, options) for each in chunk]
    claims = {}
    for i, name in enumerate(FILTERS):
        pooled = {
            key: np.concatenate([each[i].get(key, []) for each in episodes])
            for key in ("nats", "brier", "foreseen", "needless", "ms")
        }
        behind = Mean.of(fmean(each[i]["nats"]) - fmean(each[0]["nats"]) for each in episodes)
        if i:
            claims[f"the bank predicts her presses better than '{name}'"] = behind.value > 0
        else:
            claims[f"the bank foresees {LEAST_FORESEEN:.0%} of her belief errors"] = bool(
                pooled["foreseen"].sum() >= LEAST_FORESEEN * max(len(pooled["foreseen"]), 1)
            )
        rows.append(
            [
                name,
                f"{pooled['nats'].mean():.3f}",
                f"{behind:.3f}" if i else "",
                f"{pooled['brier'].mean():.3f}",
                f"{pooled['foreseen'].mean():.0%}" if len(pooled["foreseen"]) else "-",
                f"{pooled['needless'].mean():.1%}",
                f"{np.median(pooled['ms']):.1f}",
            ]
        )
    print_table(
        f"The filters on sushi, with mistaken: {count} episodes.",
        ["settings", "nats/press", "over the bank", "Brier", "foreseen", "needless", "ms/step"],
        rows,
    )
    return claims
