"""A trial as a task and its evidence. Trees of one shape share a task, which is solved once."""

import json
from collections.abc import Mapping
from functools import cache
from itertools import pairwise

from tomcom_inference import Tracker
from tomcom_ros import Evidence, Parameters
from tomcom_tasks import Task, parse_task
from trees.data import Trial

AHEAD = 1000  # milliseconds
REWARDS = (-8, -4, -2, -1, 1, 2, 4, 8)  # equally likely
Shape = tuple["Shape", ...]


@cache
def tree_task(parents: tuple[int, ...], rewards: tuple[int, ...]) -> Task:
    """Node 0 is the start, and node n hangs from `parents[n - 1]`. She knows no reward at first."""
    nodes = range(1, len(parents) + 1)
    prior = dict.fromkeys(REWARDS, 1 / len(REWARDS))
    text = {
        "format": 1,
        "name": "tree",
        "aspects": {
            "at": {"values": [0, *nodes], "known": True},
            **{f"reward {n}": {"values": rewards, "prior": prior, "unsure": 1} for n in nodes},
        },
        "actions": {
            f"to {n}": {
                "when": {"at": parents[n - 1]},
                "set": {"at": n},
                "cases": [{"when": {f"reward {n}": r}, "reward": r} for r in rewards],
            }
            for n in nodes
        },
        "goal": {"at": [n for n in nodes if n not in parents]},
        "regions": {f"node {n}": {"shows": f"reward {n}"} for n in nodes},
    }
    return parse_task(json.dumps(text), "the task made from a tree")


@cache
def _parameters(task: Task, changes: tuple[tuple[str, object], ...]) -> Parameters:
    # Each reward is either seen or not known. There are no hints, and no other rewards.
    exact = {"hypotheses": 2 ** len(task.regions), "unlisted": 0, "inattentive": 0}
    no_planner = {"samples": 1, "states": 1}
    return task.parameters.changed(exact | no_planner | dict(changes))


def foresee(trial: Trial, time: float, changes: Mapping[str, object]) -> float:
    """The chance of the second child from the looks until this time, if she moves a second later.

    That second counts as time without gaze, in which she may yet see any reward.
    """
    nodes, parents = _in_order(trial)
    rewards = [trial.rewards[node] for node in nodes]
    task = tree_task(parents, tuple(sorted({*REWARDS, *rewards})))
    state, time = ("0", *map(str, rewards)), max(time, 0)
    tracker = Tracker(task, _parameters(task, tuple(changes.items())))
    situation = tracker.update(Evidence(number=0, step=0, state=state))
    # An evidence ends with each look, so that what it showed fades from then on.
    ends = sorted({end for _, _, end in trial.looks if 0 < end < time})
    for number, (last, now) in enumerate(pairwise([0, *ends, time]), start=1):
        seconds = dict.fromkeys([trial.start, *nodes], 0.0)
        for node, begin, end in trial.looks:
            seconds[node] += max(min(end, now) - max(begin, last), 0) / 1000
        evidence = Evidence(
            stamp=round(now * 1e6),
            number=number,
            step=0,
            state=state,
            attention=tuple(seconds[node] for node in nodes),
            blind=AHEAD / 1000 * (now == time),
        )
        situation = tracker.update(evidence)
    second = 1 + nodes.index(trial.children[trial.start][1])
    return float(situation.prediction[task.action_number("human", f"to {second}")])


def _in_order(trial: Trial) -> tuple[list[int], tuple[int, ...]]:
    """The nodes below the start, in an order that depends only on the shape; and their parents."""

    def shape(node: int) -> Shape:
        return tuple(sorted(map(shape, trial.children[node])))

    nodes, parents = [trial.start], []
    for place, node in enumerate(nodes):
        nodes += sorted(trial.children[node], key=shape)
        parents += [place] * len(trial.children[node])
    return nodes[1:], tuple(parents)
