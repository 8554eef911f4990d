"""Noticing that no belief accounts for what she does."""

from math import exp

# Per press: the chance that she starts pressing for reasons outside the model, and that she stops.
STARTS = 0.001
STOPS = 0.05
# However sure the model is, one press can be a slip. With this bound it takes three to convince.
MOST_ODDS = 40.0


def unexplained_after(before: float, surprise: float, offered: int) -> float:
    """Bayes' rule between the filter's prediction and a uniform choice among those offered."""
    chance = before * (1 - STOPS) + (1 - before) * STARTS
    uniform = chance * min(exp(min(surprise, 100)) / offered, MOST_ODDS)
    return uniform / (uniform + 1 - chance)
