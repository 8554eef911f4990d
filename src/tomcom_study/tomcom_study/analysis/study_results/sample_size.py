"""How many people an effect of a stated size needs, from simulated studies of normal data.

A study is drawn as the means and sums of squares that its test reads, so that a large one is as
quick as a small one. The tests are the report's.
"""

from bisect import bisect_left
from dataclasses import dataclass
from math import sqrt

import numpy as np
from scipy import special

from tomcom_tasks.model.arrays import Floats

ALPHA = 0.05
GROUP, CONDITION, INTERACTION = "group", "condition", "interaction"
BATCH, MOST_STUDIES = 5000, 200_000


def sphericity(residuals: Floats, df: int) -> Floats:
    """Greenhouse and Geisser's epsilon, of residuals [..., person, level] within people."""
    squares = np.swapaxes(residuals, -1, -2) @ residuals
    return np.asarray(np.trace(squares, 0, -2, -1) ** 2 / (df * (squares**2).sum((-2, -1))))


@dataclass(frozen=True)
class Assumption:
    """Two groups, or two conditions, differ by `size`, and any others lie midway.

    For the interaction, that is how far two groups differ in the difference of two conditions.
    """

    groups: int  # 1 in a study without groups
    conditions: int
    size: float  # in standard deviations of one condition's values in one group
    correlation: float  # between a person's values in any two conditions

    @property
    def effects(self) -> list[str]:
        between, within = self.groups > 1, self.conditions > 1
        return [GROUP] * between + [CONDITION] * within + [INTERACTION] * (between and within)

    def needed(self, effect: str, power: float, choices: range) -> int | None:
        """The first of `choices` with which the test has this power, or None."""
        at = bisect_left(choices, True, key=lambda n: self.power(effect, n, power) >= power)
        return choices[at] if at < len(choices) else None

    def power(self, effect: str, people: int, against: float | None = None) -> float:
        """With equal groups. It stops early once it is clear on which side of `against` it is."""
        each = people // self.groups
        if each * self.groups - self.groups - (effect != GROUP) < 1:
            return 0.0  # no degree of freedom is left for the error
        random, found = np.random.default_rng(people), 0
        draw = self._between if effect == GROUP else self._within
        for studies in range(BATCH, MOST_STUDIES // (1 if against else 10) + 1, BATCH):
            found += int((draw(effect, each, random) < ALPHA).sum())
            if against and abs(found / studies - against) > 2 / sqrt(studies):  # 4 errors or more
                break
        return found / studies

    def _between(self, _: str, each: int, random: np.random.Generator) -> Floats:
        """[study]: the p of Welch's test on the people's means."""
        groups, shape = self.groups, (self.groups, BATCH)
        deviation = sqrt(self.correlation + (1 - self.correlation) / self.conditions)
        means = random.normal(0, 1 / sqrt(each), shape)
        means[:2] += np.array([[0.5], [-0.5]]) * self.size / deviation
        weights = each * (each - 1) / random.chisquare(each - 1, shape)
        shares = weights / weights.sum(0)
        spread = (weights * (means - (shares * means).sum(0)) ** 2).sum(0) / (groups - 1)
        unevenness = ((1 - shares) ** 2).sum(0) / (each - 1) / (groups**2 - 1)
        f = spread / (1 + 2 * (groups - 2) * unevenness)
        return np.asarray(special.fdtrc(groups - 1, 1 / (3 * unevenness), f))

    def _within(self, effect: str, each: int, random: np.random.Generator) -> Floats:
        """[study]: the corrected p. Periods take the degrees of freedom of one person."""
        levels, free = self.conditions - 1, self.groups * (each - 1) - 1
        df, weight = levels, self.groups * each / 2
        if effect == INTERACTION:
            df, weight = levels * (self.groups - 1), each / 4
        noncentrality = weight * self.size**2 / (1 - self.correlation)
        # Bartlett's decomposition: a triangle with the sums of squares of `free` people's errors.
        side = min(levels, free)
        errors, diagonal = np.triu(random.normal(size=(BATCH, side, side)), 1), np.arange(side)
        squares = random.chisquare(max(levels, free) - diagonal, (BATCH, side))
        errors[:, diagonal, diagonal] = np.sqrt(squares)
        explained = random.noncentral_chisquare(df, noncentrality, BATCH)
        f = explained / df / ((errors**2).sum((1, 2)) / (levels * free))
        epsilon = sphericity(errors, levels)
        return np.asarray(special.fdtrc(epsilon * df, epsilon * levels * free, f))
