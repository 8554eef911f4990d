"""The next-action hit rate in the button task, on simulated people, who say nothing about people.

Exits with 1 unless the order is the published one: the filter above hand rules, and those above
the commonest action. No predictor sees more than the presses and the true state.
"""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator

import numpy as np
import yaml
from _verdict import verdict

from tomcom_inference import Tracker
from tomcom_ros import Evidence
from tomcom_sim import Trace, simulate
from tomcom_tasks import Task, load_task

PUBLISHED = {"commonest action": 0.26, "hand rules": 0.47, "filter": 0.56}


def setting(task: Task, key: str) -> int:
    return int(yaml.safe_load(task.text)[key])


class HandRules:
    """She views whatever she cannot know, and otherwise presses the right colour."""

    def __init__(self, task: Task) -> None:
        self._names = [aspect.name for aspect in task.aspects]
        self._memory = setting(task, "memory")
        self._state: dict[str, str] = {}
        self._retained, self._lost, self._saw_move = 0, False, False

    def _exit(self) -> list[str]:
        return self._state[f"exit {self._state['node']}"].split()

    def _at_robots_fork(self) -> bool:
        return self._exit()[0] == "robot" and len(self._exit()) > 3

    def update(self, evidence: Evidence) -> None:
        state = dict(zip(self._names, evidence.state, strict=True))
        if state["phase"] != "run":
            self._retained, self._lost, self._saw_move = self._memory, False, False
        elif state["node"] != self._state["node"]:
            self._lost |= self._at_robots_fork() and not self._saw_move
            self._retained, self._saw_move = self._retained - 1, False
        elif evidence.action == "view_graph":
            self._retained = self._memory
        elif evidence.action == "view_node":
            self._retained, self._lost = max(self._retained, 1), False
        elif evidence.action == "view_robot":
            self._saw_move = True
        self._state = state

    def predict(self) -> str:
        if self._lost:
            return "view_node"
        if self._retained > 0 and self._exit()[0] == "human":
            return self._exit()[1]
        if self._retained > 0 and self._at_robots_fork() and not self._saw_move:
            return "view_robot"
        return "view_graph"


def predictions(task: Task, trace: Trace) -> Iterator[tuple[str, str, str]]:
    """For each press of hers but the one that begins the run: it, the rules' and the filter's."""
    tracker, rules = Tracker(task, trace.parameters), HandRules(task)
    for evidence, following in zip(trace.evidence, trace.evidence[1:], strict=False):
        situation = tracker.update(evidence)
        rules.update(evidence)
        if following.actor == "human" and evidence.step:
            best = situation.prediction[: task.wait].argmax()
            yield following.action, rules.predict(), task.actions[best].name


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--people", type=int, default=9, choices=range(2, 1001), metavar="N")
    parser.add_argument("--seed", type=int, default=0)
    options, task = parser.parse_args(), load_task("buttons")
    parameters = task.parameters.changed({"seed": options.seed})
    runs = list(simulate(task, parameters, "mistaken", options.people))
    people = [np.array(list(predictions(task, trace))) for trace in runs]
    counts = Counter(np.concatenate(people)[:, 0].tolist())
    commonest = counts.most_common(1)[0][0]
    hits = np.array(
        [[np.mean(p[:, 0] == guess) for guess in (commonest, p[:, 1], p[:, 2])] for p in people]
    )
    episodes = len(runs) * setting(task, "episodes")
    views = sum(count for action, count in counts.items() if action.startswith("view_"))
    presses = counts.total() - views
    errors = sum(trace.outcome.errors for trace in runs)
    print(
        f"{len(runs)} simulated people, {episodes} episodes. Per episode {presses / episodes:.1f} "
        f"colours and {views / episodes:.1f} views (published: 2.4 and 3); {errors / presses:.0%} "
        f"of colours were wrong (5%). The commonest action is {commonest}.\n"
    )
    print(f"{'predictor':18}{'simulated (standard error)':>28}{'published, real people':>25}")
    for (name, published), rates in zip(PUBLISHED.items(), hits.T, strict=True):
        error = rates.std(ddof=1) / np.sqrt(len(rates))
        print(f"{name:18}{f'{rates.mean():.1%} ({error:.1%})':>28}{published:>25.0%}")
    gains = hits[:, 2] - hits[:, 1]
    error = gains.std(ddof=1) / np.sqrt(len(gains))
    print(f"\nThe filter less the hand rules, paired by person: {gains.mean():+.1%} ({error:.1%}).")
    return verdict({"the published order": bool((np.diff(hits.mean(axis=0)) > 0).all())})


if __name__ == "__main__":
    sys.exit(main())
