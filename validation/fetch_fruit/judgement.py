"""Random layouts, the observers' scores on them, and the paper's tests of those scores."""

from dataclasses import dataclass

import numpy as np
from _arrays import Floats
from scipy.stats import friedmanchisquare, wilcoxon

from fetch_fruit.observers import Observers
from tomcom_sim.fetch_fruit.actor import fetch_each_way
from tomcom_sim.fetch_fruit.camera import film
from tomcom_sim.fetch_fruit.room import Episode, random_fruits

ORIGINAL, PROJECTIVE, PUBLIC = range(3)
LAST_STEP = 10
MOST_COINCIDING = 50  # layouts allowed for each one on which the motions differ; 2 is usual

Trio = list[Episode]  # of one layout, in that order


def draw_layouts(random: np.random.Generator, count: int) -> tuple[list[Episode], list[Trio]]:
    """Draw until the motions differ on `count` layouts. Gives the coinciding and the differing."""
    plain: list[Episode] = []
    differing: list[Trio] = []
    while len(differing) < count:
        if len(plain) > MOST_COINCIDING * (len(differing) + 1):
            raise SystemExit(f"FAIL: the motions coincide on {len(plain)} layouts.")
        trio = fetch_each_way(random_fruits(random), int(random.integers(2)))
        if all(episode.same_path(trio[ORIGINAL]) for episode in trio):
            plain.append(trio[ORIGINAL])
        else:
            differing.append(trio)
    return plain, differing


def train_observers(episodes: list[Episode], seed: int) -> Observers:
    return Observers([film(each) for each in episodes], [each.goal for each in episodes], seed)


def score_layouts(observers: Observers, tested: list[Trio]) -> Floats:
    """[observer, layout, motion, step from 1]. NaN once the layout's shortest run has ended."""
    episodes = [episode for trio in tested for episode in trio]
    scores = observers.scores([film(each) for each in episodes], [each.goal for each in episodes])
    table = np.full((len(scores[0]), len(tested), 3, LAST_STEP), np.nan)
    for number, score in enumerate(scores):
        layout, motion = divmod(number, 3)
        steps = min(LAST_STEP, *(len(episode.poses) - 1 for episode in tested[layout]))
        table[:, layout, motion, :steps] = score[:, 1 : steps + 1]
    return table


@dataclass(frozen=True)
class Contrast:
    r: float  # Z over the root of the number of layouts; above 0 if the first is better
    p: float


def contrast(scores: Floats, first: int, second: int) -> Contrast:
    """Wilcoxon's two-sided signed-rank test on [layout, motion], with ties dropped."""
    # Equal films can score unequally in the last bits, by their place in a batch.
    differences = np.round(scores[:, first] - scores[:, second], 9)
    if not differences.any():
        return Contrast(0.0, 1.0)
    test = wilcoxon(differences, alternative="greater", method="approx")
    z, p = float(test.zstatistic), float(2 * min(test.pvalue, 1 - test.pvalue))  # type: ignore[attr-defined]
    return Contrast(z / len(scores) ** 0.5, p)


def friedman(scores: Floats) -> tuple[float, float]:
    """Chi-squared and p, on [layout, motion]."""
    scores = np.round(scores, 9)
    if not np.ptp(scores, axis=1).any():
        return 0.0, 1.0
    test = friedmanchisquare(*scores.T)
    return float(test.statistic), float(test.pvalue)


def consistency(table: Floats) -> float:
    """ICC(3,k) of the observers, over all that they scored."""
    ratings = table[:, ~np.isnan(table[0])]
    count = len(ratings)
    return float(count / (count - 1) * (1 - ratings.var(axis=1).sum() / ratings.sum(axis=0).var()))
