"""What `maze_navigation.py` fits for 81 participants. A new fit starts from here."""

from dataclasses import dataclass

from mazes.data import Condition

# `sight` and `goal_drift` belong to the task and are not fitted. They were chosen on these people.
TUNED_ON = range(0, 121, 3)


@dataclass(frozen=True)
class Walker:
    """The parameters of the human model for one condition."""

    rationality: float
    lapse: float
    turn_back: float
    straight_on: float
    sight: float = 1.0
    goal_drift: float = 0.0


WALKERS: dict[Condition, Walker] = {
    "no_uncertainty": Walker(1.36, 0.0015, -2.15, 1.61),
    "destination_uncertainty": Walker(1.46, 0.004, -1.48, 1.83, sight=0.6, goal_drift=0.01),
    "path_uncertainty": Walker(0.86, 0.0045, -2.46, 1.1),
}
# Without uncertainty there are no beliefs to switch off.
BELIEFS_OFF: dict[Condition, Walker] = {
    "destination_uncertainty": Walker(0.537, 0.0074, -2.5, 1.2),
    "path_uncertainty": Walker(0.674, 0.0083, -2.7, 0.99),
}
