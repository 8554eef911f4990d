"""The banks for POMDP files and for the button task."""

from itertools import product

import numpy as np
import pytest
from pomdp_samples import TIGER

from tomcom_inference import Tracker
from tomcom_inference.filters.chance.bayesian import CONVINCED
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.records import HUMAN, ROBOT, Evidence, Press
from tomcom_sim import simulate
from tomcom_tasks import World, load_task, parse_task

NODE, MOVE = 0, 1


class Run:
    def __init__(self, task, seed, **settings):
        self.task, self.world = task, World(task, seed)
        self._tracker = Tracker(task, task.parameters.changed(settings))
        self.now = self._tracker.update(Evidence(number=0, step=0, state=self.values))

    @property
    def values(self):
        return self.task.decode(self.world.state)

    def press(self, action, actor=HUMAN, hints=()):
        n = self.world.press(Press(actor=actor, action=action)).step
        self.now = self._tracker.update(
            Evidence(number=n, step=n, actor=actor, action=action, state=self.values, hints=hints)
        )

    def knows(self, aspect):
        return self.now.belief_in(aspect)[self.world.state[aspect]]

    def predicted(self):
        return self.task.actions[self.now.prediction[:-1].argmax()].name


@pytest.mark.parametrize("seed", range(4))
def test_the_bank_sums_over_every_way_in_which_she_may_have_missed_things(seed):
    task, actions = parse_task(TIGER), [0, 0, 1, 0, 0]
    pomdp, run = task.pomdp, Run(task, seed, notice=0.7, rationality=0.3, lapse=0.1)
    states = [run.world.state]
    for i, action in enumerate(actions):
        run.press(task.actions[action].name, hints=("state",) * (i == 3))
        states.append(run.world.state)
    starts = [(1 - CONVINCED, pomdp.start), *((CONVINCED / 2, sure) for sure in np.eye(2))]
    total = np.zeros(2)
    for (weight, belief), heeded, *noticed in product(starts, *[(True, False)] * 6):
        weight *= (0.95 if heeded else 0.05) * np.where(noticed, 0.7, 0.3).prod()
        for i, action in enumerate(actions):
            if i == 3 and heeded:
                belief = np.eye(2)[states[i][0]]
            odds = np.exp(0.3 * np.einsum("s,sap->ap", belief, task.plans).max(axis=1))
            weight *= 0.9 * odds[action] / odds.sum() + 0.1 / 3
            belief = belief @ pomdp.transitions[action]
            if noticed[i]:
                belief = belief * pomdp.observations[action, :, states[i + 1][1] - 1]
                belief /= belief.sum()
        total += weight * belief
    assert run.now.belief_in(0) == pytest.approx(total / total.sum(), abs=1e-8)


def test_opening_a_door_at_once_shows_that_she_is_sure_and_listening_that_she_is_not():
    task = parse_task(TIGER)
    hasty, careful = Run(task, 0), Run(task, 0)
    hasty.press("open-left")
    careful.press("listen")
    assert careful.now.posterior.surprise < 0.4 < 2 < hasty.now.posterior.surprise


@pytest.mark.parametrize("task", [parse_task(TIGER), load_task("buttons")], ids=["file", "buttons"])
def test_a_filter_that_knows_only_rules_is_refused(task):
    with pytest.raises(InputError, match="Set filter to bank"):
        Run(task, 0, filter="particle")


def at_the_robots_fork():
    task = load_task("buttons")
    runs = (Run(task, seed) for seed in range(100))
    run = next(r for r in runs if r.values[6].startswith(ROBOT) and len(r.values[6].split()) == 5)
    run.press("view_graph")
    run.press("go", ROBOT)
    return run


def test_she_loses_the_node_at_a_fork_that_she_did_not_watch_until_she_views_it():
    run = at_the_robots_fork()
    assert (run.knows(NODE), run.knows(MOVE)) == pytest.approx((1, 0))
    assert run.predicted() == "view_robot"
    run.press(f"robot_{run.values[MOVE]}", ROBOT)
    assert (run.knows(NODE), run.predicted()) == (0, "view_node")
    run.press("view_node")
    assert run.knows(NODE) > 0.9


@pytest.mark.parametrize(("views", "hints"), [(["view_robot"], ()), ([], ("map",))])
def test_she_keeps_the_node_if_she_viewed_the_robots_move_or_was_told(views, hints):
    run = at_the_robots_fork()
    for view in views:
        run.press(view)
    run.press(f"robot_{run.values[MOVE]}", ROBOT, hints)
    assert run.knows(NODE) > 0.85


def test_she_retains_the_near_part_of_the_graph():
    run = at_the_robots_fork()
    names = [aspect.name for aspect in run.task.aspects]
    known = [run.knows(names.index(f"exit {node}")) for node in ("start", "1a", "2a", "3a", "4a")]
    assert known == pytest.approx([1, 0.9, 0.7, 0.3, 0.1])


def test_pruning_changes_no_prediction_much():
    task = parse_task("format: 1\nname: short\nfamily: buttons\nepisodes: 3")
    (trace,) = simulate(task, task.parameters, "mistaken", 1)
    whole = task.parameters.changed({"hypotheses": 100_000, "samples": 1000})
    pruned, exact = Tracker(task, task.parameters), Tracker(task, whole)
    for evidence in trace.evidence:
        chances = exact.update(evidence).prediction
        assert pruned.update(evidence).prediction == pytest.approx(chances, abs=0.02)
