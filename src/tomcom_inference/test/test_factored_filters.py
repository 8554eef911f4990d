"""The particle, Dirichlet and linearised filters against a fine grid over her beliefs."""

import numpy as np
import pytest
from scipy.stats import beta
from tiny_tasks import Script, doors, track

from tomcom_ros.core.records import HUMAN

PRIZE, BEAST = 1, 2
EDGES = np.linspace(0, 1, 301)
POINTS = (EDGES[1:] + EDGES[:-1]) / 2
# [left prize, right prize] for listen, left, right and wait, worked out by hand.
Q = np.array([[-1.5, -1, -5, -2], [-1.5, -5, -1, -2]])


class Grid:
    """Weighted points (her chance of a left prize, of a guard), moved by exact updates."""

    def __init__(self, parameters, refitting=False, untried=(1, 2)):
        self.parameters, self.refitting, self.untried = parameters, refitting, set(untried)
        self.lay_out(np.outer(np.diff(beta.cdf(EDGES, 3, 3)), np.diff(beta.cdf(EDGES, 6, 4))))

    def lay_out(self, weights):
        self.left, self.guard = np.repeat(POINTS, len(POINTS)), np.tile(POINTS, len(POINTS))
        self.weights = weights.ravel()

    def update(self, seen):
        """Returns the surprise."""
        p, chance = self.parameters, 1.0
        for hint in seen.hints:
            assert hint.aspects.tolist() == [PRIZE]
            self.left = np.concatenate([self.left, np.ones_like(self.left)])
            self.guard = np.tile(self.guard, 2)
            self.weights = np.outer([1 - hint.chance, hint.chance], self.weights).ravel()
        for look in seen.looks:
            anyway = (1 - look.chance) / 2
            self.left = self.left * (look.chance + anyway) / (self.left * look.chance + anyway)
        if seen.choice >= 0:
            odds = np.exp(p.rationality * np.column_stack([self.left, 1 - self.left]) @ Q)
            pi = (1 - p.lapse) * odds[:, seen.choice] / odds.sum(axis=1) + p.lapse / 4
            likelihood = p.dawdle + (1 - p.dawdle) * pi if seen.choice == 3 else pi
            chance = self.weights @ likelihood
            self.weights = self.weights * likelihood / chance
            if self.refitting:
                self.lay_out(np.outer(self.fitted(self.left), self.fitted(self.guard)))
        if seen.press == 0:
            self.hear_a_growl()
        elif seen.press in self.untried:  # either door shows her that the prize is left
            self.untried.remove(seen.press)
            self.left = 0.99 + 0.01 * self.left
        return -np.log(chance)

    def hear_a_growl(self):
        left, guard = self.left, self.guard
        both, neither = 0.8 * left * guard, 0.8 * (1 - left) * (1 - guard)
        only_left, only_guard = 0.2 * left * (1 - guard), 0.2 * (1 - left) * guard
        total = both + neither + only_left + only_guard
        self.left, self.guard = (both + only_left) / total, (both + only_guard) / total

    def blur(self, precision):
        """Her imperfect updating: a Dirichlet draw around each belief, binned on the grid."""
        binned = np.histogram2d(self.left, self.guard, [EDGES, EDGES], weights=self.weights)[0]
        centres = POINTS[:, None]
        kernel = np.diff(beta.cdf(EDGES, precision * centres, precision * (1 - centres)))
        self.lay_out(kernel.T @ binned @ kernel)

    def fitted(self, points):
        """The Beta distribution with the same mean and variance, binned on the grid."""
        mean = self.weights @ points
        precision = mean * (1 - mean) / (self.weights @ (points - mean) ** 2) - 1
        return np.diff(beta.cdf(EDGES, precision * mean, precision * (1 - mean)))

    def means(self):
        return [self.weights @ self.left, self.weights @ self.guard]


RUNS = {
    "wrong door": lambda s: s.human("right").idle().human("right").human("left"),
    "listening": lambda s: s.human("listen").human("listen").human("right").human("listen"),
    "a look": lambda s: s.human("right").human("listen", attention=(0.15,)).human("left"),
    "a hint": lambda s: s.human("right").idle(hints=("prize",)).human("left"),
}
# The largest error allowed in her expected belief, and in the surprise. Particles have only
# sampling error. The Dirichlet variant also forgets how listening couples the two aspects.
TOLERANCES = {"particle": (0.01, 0.03), "dirichlet": (0.15, 0.15), "linearised": (0.1, 0.4)}
EXACT_UPDATING = {"particles": 20_000, "precision": 1e9, "process_noise": 0, "samples": 1000}
AS_PUBLISHED = {"heed_outcome": 0}  # the papers' person learns nothing from how a press turns out


def means(situation):
    return [situation.belief_in(PRIZE)[0], situation.belief_in(BEAST)[0]]


@pytest.mark.parametrize("run", RUNS)
@pytest.mark.parametrize("name", TOLERANCES)
def test_the_filter_stays_near_the_grid_posterior(name, run):
    task, (in_belief, in_surprise) = doors(), TOLERANCES[name]
    grid = Grid(task.parameters)
    for situation in track(task, RUNS[run](Script(task)).evidence, filter=name, **EXACT_UPDATING):
        surprise = grid.update(situation.seen)
        assert means(situation) == pytest.approx(grid.means(), abs=in_belief)
        assert situation.posterior.surprise == pytest.approx(surprise, abs=in_surprise)


@pytest.mark.parametrize("run", RUNS)
def test_the_dirichlet_filter_errs_by_its_refit_alone(run):
    task = doors()
    grid, evidence = Grid(task.parameters, refitting=True), RUNS[run](Script(task)).evidence
    for situation in track(task, evidence, filter="dirichlet", **EXACT_UPDATING):
        surprise = grid.update(situation.seen)
        assert means(situation) == pytest.approx(grid.means(), abs=0.01)
        assert situation.posterior.surprise == pytest.approx(surprise, abs=0.03)


def test_particles_follow_her_imperfect_updating():
    task = doors()
    evidence = Script(task).human("right").human("right").human("listen").human("left").evidence
    exact, blurred = Grid(task.parameters, untried=()), Grid(task.parameters, untried=())
    settings = {"filter": "particle", "particles": 20_000, "precision": 8} | AS_PUBLISHED
    for situation in track(task, evidence, **settings):
        exact.update(situation.seen)
        blurred.update(situation.seen)
        if situation.seen.press >= 0:
            blurred.blur(8)
        assert means(situation) == pytest.approx(blurred.means(), abs=0.01)
    assert abs(blurred.means()[0] - exact.means()[0]) > 0.1


def test_the_linearised_update_is_the_published_one_on_logits():
    task = doors()
    p, right = task.parameters, task.action_number(HUMAN, "right")

    def h(z):
        odds = np.exp(p.rationality * np.array([np.exp(z), 1]) / (1 + np.exp(z)) @ Q)
        return np.sqrt(-2 * np.log((1 - p.lapse) * odds[right] / odds.sum() + p.lapse / 4))

    mu, variance = 0.0, 2 * (np.pi**2 / 6 - 1.25)  # the logit of a Beta(3, 3)
    for _ in range(3):
        g = (h(mu + 1e-6) - h(mu - 1e-6)) / 2e-6
        narrowed = 1 / (1 / variance + g * g)
        mu = narrowed * ((g * mu - h(mu)) * g + mu / variance)
        variance = narrowed + p.process_noise
    evidence = Script(task).human("right").human("right").human("right").evidence
    posterior = track(task, evidence, filter="linearised", samples=1000, **AS_PUBLISHED)[
        -1
    ].posterior
    left = posterior.shares @ (posterior.states[:, PRIZE] == 0)
    logits = np.log(left / (1 - left))
    assert logits.mean() == pytest.approx(mu, abs=1e-6)  # the draws come in mirrored pairs
    assert logits.var() == pytest.approx(variance, rel=0.15)
