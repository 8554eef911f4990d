"""Fit each condition, and score each participant with the parameters fitted to all others."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from outside import CURE

from mazes.baselines import baselines
from mazes.conversion import all_known, task_text
from mazes.data import Condition, DataSet, Trial
from mazes.walkers import BELIEFS_OFF, TUNED_ON, WALKERS
from mazes.walks import nats, next_move, walk_evidence
from tomcom_inference import Tracker
from tomcom_ros import InputError
from tomcom_study import Fit, PastRun, fit
from tomcom_study.analysis.evaluation.intervals import ratio
from tomcom_tasks import parse_task

TARGETS = {"no_uncertainty": 0.19, "destination_uncertainty": 0.27, "path_uncertainty": 0.27}
ENOUGH_PEOPLE = 30
WALKS = 458  # in the published data


def held_out(
    texts: Mapping[str, str], trials: Sequence[Trial], cores: int | None
) -> tuple[Fit, dict[int, float]]:
    """The fit, and each participant's nats. `texts` has each maze's task file."""
    trials = sorted(trials, key=lambda trial: trial.task)
    runs = []
    for trial in trials:
        task = parse_task(texts[trial.task])
        evidence = walk_evidence(task, trial)
        runs.append(
            PastRun(
                participant=str(trial.participant),
                task=task.text,
                parameters=task.parameters,
                evidence=evidence,
            )
        )
    # The fit's own scores also charge for walking past the exit, which is no choice of direction.
    only = ["rationality", "lapse", "habits"]
    found = fit(runs, only=only, per_person=False, scored=False, cores=cores)
    totals: dict[int, float] = defaultdict(float)
    for trial, run in zip(trials, runs, strict=True):
        situations = map(
            Tracker(parse_task(run.task), found.held_out(run)).update, run.evidence[:-1]
        )
        totals[trial.participant] += nats(trial, map(next_move, situations))
    return found, totals


def cross_validate(data: DataSet, cores: int | None, *, show_fits: bool) -> dict[str, bool]:
    """Print the scores, and say which claims hold."""
    walks = {
        condition: [t for t in data.trials if data.mazes[t.task].condition == condition and t.moves]
        for condition in WALKERS
    }
    for condition, trials in walks.items():
        people = len({trial.participant for trial in trials} - set(TUNED_ON))
        if people < ENOUGH_PEOPLE:
            raise InputError(
                f"A verdict needs {ENOUGH_PEOPLE} people on whom nothing was tuned, and "
                f"{condition} has {people}. {CURE}"
            )
    if len(data.trials) < WALKS:
        raise InputError(f"trials.jsonl has {len(data.trials)} of the {WALKS} walks. {CURE}")
    print("Nats per move, with the parameters fitted to all other people. 95% intervals.")
    claims: dict[str, bool] = {}
    for condition, trials in walks.items():
        claims |= judge(data, condition, trials, cores, show_fits)
    return claims


def judge(
    data: DataSet, condition: Condition, trials: Sequence[Trial], cores: int | None, show_fits: bool
) -> dict[str, bool]:
    mazes = {name: maze for name, maze in data.mazes.items() if maze.condition == condition}
    moves = Counter(trial.participant for trial in trials for _ in trial.moves)
    models = [("tomcom", mazes, WALKERS[condition])]
    if condition in BELIEFS_OFF:
        known = {name: all_known(maze) for name, maze in mazes.items()}
        models.append(("beliefs off", known, BELIEFS_OFF[condition]))
    print(f"\n{condition}: {len(moves)} participants, {moves.total()} moves", flush=True)
    fitted = {}
    for title, own, walker in models:
        texts = {name: task_text(name, maze, walker) for name, maze in own.items()}
        found, fitted[title] = held_out(texts, trials, cores)
        for each in found.pooled if show_fits else ():
            print(f"  {title}, {each.name}: {each.summary}")
    claims = {}
    for group, people in (("all", set(moves)), ("not tuned on", set(moves) - set(TUNED_ON))):
        count, scores = sum(moves[her] for her in people), {}
        for title, totals in fitted.items():
            theirs = {her: totals[her] for her in sorted(people)}
            scores[title] = sum(theirs.values()) / count
            print(f"  {group}, {title}: {_per_move(theirs, moves)}")
        simple = baselines(mazes, [trial for trial in trials if trial.participant in people])
        for title, score in zip(("knows everything", "rarely turns back"), simple, strict=True):
            scores[title] = score
            print(f"  {group}, {title}: {score:.3f}", flush=True)
        ours, target = scores.pop("tomcom"), TARGETS[condition]
        claims[f"{condition}, {group}: at most {target}"] = ours <= target
        claims[f"{condition}, {group}: beats each baseline"] = ours < min(scores.values())
    return claims


def _per_move(totals: Mapping[int, float], moves: Mapping[int, int]) -> str:
    counts = np.array([moves[her] for her in totals], np.float64)
    return "{:.3f} [{:.3f}, {:.3f}]".format(*ratio(np.array(list(totals.values())), counts))
