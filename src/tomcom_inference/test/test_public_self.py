"""The nested filters against sums over whole histories, on small random scenes."""

from itertools import product

import numpy as np
import pytest

from tomcom_inference import PublicSelf

WORLDS, GOALS, ACTIONS, PERCEPTS = 5, 3, 3, 2
ALL_ACTIONS = np.arange(ACTIONS, dtype=float)[:, None]


class Tables:
    """A motion and a sight over numbered states, with noisy or exact percepts."""

    def __init__(self, random, exact):
        states = 3 * WORLDS
        self.chances = random.dirichlet(np.ones(ACTIONS), (states, GOALS))
        self.successor = random.integers(states, size=(states, ACTIONS))
        self.percept = random.choice(PERCEPTS, size=states, p=(0.8, 0.2))
        self.emits = np.eye(PERCEPTS)[self.percept]
        if not exact:
            self.emits = self.emits / 2 + random.dirichlet(np.ones(PERCEPTS), states) / 2
        self.visible = random.random(states) < 0.6

    def policy(self, worlds, actions):
        return np.stack([self.chances[numbers(worlds), :, a] for a in numbers(actions)])

    def advance(self, worlds, actions):
        return self.successor[numbers(worlds)][:, numbers(actions)].T[..., None].astype(float)

    def agreement(self, worlds):
        states = numbers(worlds)
        return self.emits[states[..., None, :], self.percept[states][..., :, None]]

    def sees_actor(self, worlds):
        return self.visible[numbers(worlds)]


def numbers(rows):
    return rows[..., 0].astype(int)


def brute_force(robot, person, prior, actions, perceived, projective=False):
    """`robot` moves and perceives, in world 0, for the first `perceived` states."""
    histories = [[s] for s in range(WORLDS)]
    for history, action in product(histories, actions):
        history.append(robot.successor[history[-1], action])

    def belief(who, real, length=None):
        weights = prior.copy()
        for u in range(WORLDS):
            for truth, supposed in zip(histories[real][:length], histories[u], strict=False):
                weights[u] *= who.emits[supposed, who.percept[truth]]
        return weights / weights.sum()

    def fit(v, goal):
        steps = zip(histories[v], actions, strict=False)
        return np.prod(
            [robot.chances[s, goal, a] for s, a in steps if projective or person.visible[s]]
        )

    total, own = np.zeros(GOALS), belief(robot, 0, perceived)
    hers, credited = ([belief(who, s) for s in range(WORLDS)] for who in (person, robot))
    for s, u, v, goal in product(*[range(WORLDS)] * 3, range(GOALS)):
        nested = s == u == v if projective else hers[s][u] * credited[u][v]
        total[goal] += own[s] * nested * fit(v, goal)
    return total / total.sum()


@pytest.mark.parametrize(("seed", "exact"), list(product(range(6), (False, True))))
def test_the_filters_equal_sums_over_histories(seed, exact):
    random = np.random.default_rng(seed)
    robot, person = Tables(random, exact), Tables(random, exact)
    prior, real, taken = random.dirichlet(np.ones(WORLDS)), 0, []
    worlds = np.arange(WORLDS, dtype=float)[:, None]
    minds = PublicSelf.begin(robot, robot, person, worlds, GOALS, prior=prior)
    for action in random.integers(ACTIONS, size=5):
        minds = minds.perceiving(robot.emits[numbers(minds.worlds), robot.percept[real]])
        scene, perceived = (robot, person, prior), len(taken) + 1
        assert minds.attributed() == pytest.approx(brute_force(*scene, taken, perceived))
        for guess, projective in ((minds.attributed_after, False), (minds.projected_after, True)):
            sums = [brute_force(*scene, [*taken, a], perceived, projective) for a in range(ACTIONS)]
            assert guess(ALL_ACTIONS) == pytest.approx(np.array(sums))
        minds, real = minds.after(ALL_ACTIONS[action]), robot.successor[real, action]
        taken.append(action)
    assert exact or len(minds.worlds) == WORLDS


def two_worlds(chances):
    scene = Tables(np.random.default_rng(0), exact=True)
    scene.chances[:], scene.visible[:] = chances, True
    return PublicSelf.begin(scene, scene, scene, np.array([[0.0], [1.0]]), GOALS)


def test_neither_a_long_motion_nor_one_that_fits_no_goal_gives_nan():
    minds = two_worlds([(1e-30, 0, 1), (1e-31, 0, 1), (1e-31, 0, 1)])
    for _ in range(20):
        minds = minds.after(ALL_ACTIONS[0])
    assert minds.attributed() == pytest.approx([1, 0, 0])
    assert minds.after(ALL_ACTIONS[1]).attributed() == pytest.approx([1 / 3] * 3)


def test_worlds_that_nobody_believes_are_dropped_and_the_real_one_must_be_there():
    scene = Tables(np.random.default_rng(0), exact=True)
    scene.percept[:2], scene.emits[:2] = (0, 1), np.eye(2)
    minds = PublicSelf.begin(scene, scene, scene, np.array([[0.0], [1.0]]), GOALS)
    assert minds.perceiving(np.array([0.0, 1.0])).worlds.tolist() == [[1.0]]
    with pytest.raises(ValueError, match="No sampled world"):
        minds.perceiving(np.zeros(2))
