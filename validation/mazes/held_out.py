"""Fit each condition, and score each participant with the parameters fitted to all others."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from mazes.conversion import all_known, task_text
from mazes.data import ENOUGH_MOVES, Condition, DataSet, Trial
from mazes.walkers import BELIEFS_OFF, TUNED_ON, WALKERS
from mazes.walks import nats, next_move, walked
from tomcom_inference import Tracker
from tomcom_study import Fit, PastRun, fit
from tomcom_study.evaluation.intervals import ratio
from tomcom_tasks import parse_task

TARGETS = {"no_uncertainty": 0.19, "destination_uncertainty": 0.27, "path_uncertainty": 0.27}


def held_out(
    texts: Mapping[str, str], trials: Sequence[Trial], cores: int | None
) -> tuple[Fit, dict[int, float]]:
    """The fit, and each participant's nats. `texts` has each maze's task file."""
    trials = sorted(trials, key=lambda trial: trial.task)
    runs = []
    for trial in trials:
        task = parse_task(texts[trial.task])
        evidence = walked(task, trial)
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


def cross_validate(data: DataSet, cores: int | None) -> list[Condition]:
    """Print the fits and their scores, and return the conditions that miss their target."""
    missed = []
    for condition in WALKERS:
        mazes = {name: maze for name, maze in data.mazes.items() if maze.condition == condition}
        trials = [trial for trial in data.trials if trial.task in mazes and trial.moves]
        moves = Counter(trial.participant for trial in trials for _ in trial.moves)
        if len(moves) < 2:
            print(f"\n{condition}: it takes two participants to leave one out.")
            continue
        models = [("with beliefs", mazes, WALKERS[condition])]
        if condition in BELIEFS_OFF:
            known = {name: all_known(maze) for name, maze in mazes.items()}
            models.append(("with beliefs off", known, BELIEFS_OFF[condition]))
        print(f"\n{condition}: {len(moves)} participants, {moves.total()} moves", flush=True)
        for title, own, walker in models:
            texts = {name: task_text(name, maze, walker) for name, maze in own.items()}
            found, totals = held_out(texts, trials, cores)
            untuned = {her: total for her, total in totals.items() if her not in TUNED_ON}
            print(f"  {title}: {_per_move(totals, moves)} nats per move")
            if untuned:
                print(f"    people not used for sight and goal_drift: {_per_move(untuned, moves)}")
            for each in found.pooled:
                print(f"    {each.name}: {each.summary}", flush=True)
            too_high = sum(totals.values()) / moves.total() > TARGETS[condition]
            if own is mazes and too_high and moves.total() >= ENOUGH_MOVES:
                missed.append(condition)
    return missed


def _per_move(totals: Mapping[int, float], moves: Mapping[int, int]) -> str:
    counts = np.array([moves[her] for her in totals], np.float64)
    return "{:.3f} [{:.3f}, {:.3f}]".format(*ratio(np.array(list(totals.values())), counts))
