"""A POMDP as plain arrays."""

from dataclasses import dataclass, field

import numpy as np

from tomcom_tasks.model.arrays import Floats
from tomcom_tasks.pomdp.undiscounted import Totals, totals

MAX_ENTRIES = 50_000_000  # of one table, at 8 bytes each


@dataclass(frozen=True, eq=False, repr=False)
class Pomdp:
    """Raises `ValueError` unless the shapes agree and all chances sum to 1. Names are optional.

    A discount of 1 needs states in which runs end, and no cycle that earns reward.
    """

    transitions: Floats  # [action, state, next state]
    observations: Floats  # [action, next state, observation]
    rewards: Floats  # [action, state], averaged over what follows
    discount: float
    start: Floats  # [state]
    state_names: tuple[str, ...] = ()
    action_names: tuple[str, ...] = ()
    observation_names: tuple[str, ...] = ()
    totals: Totals | None = field(init=False, default=None)  # with a discount of 1

    def __post_init__(self) -> None:
        actions, states = self.rewards.shape
        for name, table, shape in (
            ("transitions", self.transitions, (actions, states, states)),
            ("observations", self.observations, (actions, states, self.observations.shape[-1])),
            ("start", self.start, (states,)),
        ):
            if table.shape != shape:
                raise ValueError(f"{name} has the shape {table.shape}, not {shape}.")
            if table.min() < 0 or not np.allclose(table.sum(axis=-1), 1, rtol=0, atol=1e-9):
                raise ValueError(f"{name} must hold chances that sum to 1 along the last axis.")
        if not np.isfinite(self.rewards).all():
            raise ValueError("rewards must be finite.")
        if not 0 <= self.discount <= 1:
            raise ValueError(f"discount must be from 0 to 1, not {self.discount}.")
        if self.discount == 1:
            names = self.state_names or [str(state) for state in range(states)]
            object.__setattr__(self, "totals", totals(self.transitions, self.rewards, names))

    def update(self, beliefs: Floats, action: int, observation: int) -> Floats:
        """Bayes' rule along the last axis. An impossible observation discards the prior."""
        likelihood = self.observations[action, :, observation]
        if not likelihood.any():
            raise ValueError(f"No state gives observation {observation} after action {action}.")
        joint = beliefs @ self.transitions[action] * likelihood
        joint = np.where(joint.any(axis=-1, keepdims=True), joint, likelihood)
        return np.asarray(joint / joint.sum(axis=-1, keepdims=True))
