"""A trial as a task and its evidence. Trees of one shape share a task, which is solved once."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache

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


def foresee(trial: Trial, times: Sequence[float], changes: Mapping[str, object]) -> list[float]:
    """At each of the rising times, the chance of the second child if she moves a second later.

    Only the looks until then are read. The second counts as time without gaze, in which she may yet
    see any reward.
    """
    nodes, parents = _in_order(trial)
    rewards = [trial.rewards[node] for node in nodes]
    task = tree_task(parents, tuple(sorted({*REWARDS, *rewards})))
    second = task.action_number("human", f"to {1 + nodes.index(trial.children[trial.start][1])}")
    tracker = Tracker(task, _parameters(task, tuple(changes.items())))
    last = tracker.update(Evidence(number=0, step=0, state=("0", *map(str, rewards)))).evidence

    def until(time: float, blind: float = 0.0) -> Evidence:
        seconds = dict.fromkeys([trial.start, *nodes], 0.0)
        for node, begin, end in trial.looks:
            seconds[node] += max(min(end, time) - max(begin, last.stamp / 1e6), 0) / 1000
        attention = tuple(seconds[node] for node in nodes)
        stamp, number = round(time * 1e6), last.number + 1
        return replace(last, stamp=stamp, number=number, attention=attention, blind=blind)

    # An evidence ends with each look, so that what it showed fades from then on.
    ends, chances = sorted({end for _, _, end in trial.looks if end > 0}), []
    for time in times:
        while ends and ends[0] < time:
            last = tracker.update(until(ends.pop(0))).evidence
        situation = tracker.fork().update(until(max(time, 0), blind=AHEAD / 1000))
        chances.append(float(situation.prediction[second]))
    return chances


def _in_order(trial: Trial) -> tuple[list[int], tuple[int, ...]]:
    """The nodes below the start, in an order that depends only on the shape; and their parents."""

    def shape(node: int) -> Shape:
        return tuple(sorted(map(shape, trial.children[node])))

    nodes, parents = [trial.start], []
    for place, node in enumerate(nodes):
        nodes += sorted(trial.children[node], key=shape)
        parents += [place] * len(trial.children[node])
    return nodes[1:], tuple(parents)
