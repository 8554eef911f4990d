"""What the bank learns about a person, and whether the planner's use of it pays."""

from argparse import Namespace
from collections import defaultdict

import numpy as np

from simulated.members import NONE, THRESHOLD, TOMCOM
from simulated.other_tasks import TASKS
from simulated.runs import Job, Run, gain, jobs, per_100, play, print_table, run_jobs
from tomcom_inference import Tracker
from tomcom_sim import simulate
from tomcom_tasks import parse_task

BANK_ON_GRID = f"{NONE} filter=bank person_depth=1"
# A quantity, and the run in which it is read.
READINGS = (
    *(("rationality", Run(who, NONE)) for who in ("mistaken", "hasty", "short_sighted")),
    *(("heed", Run(who, THRESHOLD)) for who in ("mistaken", "heedless")),
    ("working_on", Run("single_minded", NONE)),
    ("goal", Run("mistaken", BANK_ON_GRID, "grid_world")),
)
# Each part of the bank, switched off for the person who needs it.
WITHOUT = (
    (Run("unlisted", TOMCOM), "unlisted=0"),
    (Run("heedless", TOMCOM, TASKS["kit assembly"]), "inattentive=0"),
    (Run("single_minded", TOMCOM), NONE),
)


def _wrong_key(aspect: str, case: str) -> str:
    return f"{aspect}: P(wrong) while she has it {case}"


def read_job(job: Job) -> dict[str, list[float]]:
    """Her traits at each episode's end, and each aspect's P(wrong) by whether she has it wrong."""
    task, found = parse_task(job.text), defaultdict(list)
    parameters = task.parameters.changed(job.settings[0])
    for trace in simulate(task, parameters, job.participant, range(job.first, job.last)):
        tracker = Tracker(task, trace.parameters)
        for evidence, hers in zip(trace.evidence, trace.beliefs, strict=True):
            situation = tracker.update(evidence)
            for j in np.flatnonzero(situation.matters & ~task.known).tolist():
                case = "right" if hers[j] == evidence.state[j] else "wrong"
                doubt = 1 - situation.belief_in(j)[situation.truth[j]]
                found[_wrong_key(task.aspects[j].name, case)].append(doubt)
        found["rationality"].append(situation.awareness().rationality)
        found["heed"].append(situation.awareness().heed)
    return found


def learning(options: Namespace) -> dict[str, bool]:
    count, rows = max(2, options.episodes // 25), []
    means: dict[tuple[str, str], float] = defaultdict(lambda: np.nan)
    for quantity, run in READINGS:
        chunks = run_jobs(read_job, jobs([run], count, options.seed), options)
        for key in sorted({key for each in chunks for key in each if key.startswith(quantity)}):
            values = np.concatenate([each.get(key, []) for each in chunks])
            means[key, run.participant] = float(values.mean())
            rows.append([key, run.participant, run.task, f"{values.mean():.2f}"])
    print_table(
        f"What the bank infers: {count} episodes.", ["quantity", "person", "task", "mean"], rows
    )

    count = max(2, options.episodes // 5)
    pairs = [(run, run._replace(settings=f"{TOMCOM} {off}"), off) for run, off in WITHOUT]
    played = play([run for pair in pairs for run in pair[:2]], count, options.seed, options)
    print_table(
        f"The planner against itself with a part switched off: {count} paired episodes.",
        ["person", "against", "hints/100", "hints/100 there", "gain"],
        (
            [
                *(run.participant, off),
                *(f"{per_100(played[each], 'hints'):.2f}" for each in (run, other)),
                gain(played[run], played[other]),
            ]
            for run, other, off in pairs
        ),
    )
    claims = {
        f"{trait} is lower for {who} than for mistaken": means[trait, who]
        < means[trait, "mistaken"]
        for trait, who in (("rationality", "hasty"), ("heed", "heedless"))
    }
    for aspect, who in (("working_on", "single_minded"), ("goal", "mistaken")):
        wrong, right = (means[_wrong_key(aspect, case), who] for case in ("wrong", "right"))
        claims[f"{aspect} is doubted twice as much while she has it wrong"] = wrong > 2 * right
    return claims | {
        f"no reward is lost against '{off}'": not gain(played[run], played[other]).negative
        for run, other, off in pairs
    }
