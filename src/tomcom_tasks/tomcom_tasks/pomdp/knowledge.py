"""What she could know in a POMDP: the Bayesian belief, given all that she has observed."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from tomcom_tasks.model.arrays import TIE, Bools, Floats, States
from tomcom_tasks.model.knowledge import Knowledge

if TYPE_CHECKING:
    from tomcom_tasks.pomdp.task import PomdpTask


@dataclass(frozen=True, eq=False)
class BayesianKnowledge(Knowledge):
    task: "PomdpTask"
    chances: Floats  # [state of the POMDP]

    def after(self, actor: str, action: int, state: States) -> "BayesianKnowledge":
        chances = self.task.pomdp.update(self.chances, action, self.task.observation(state))
        return replace(self, state=state, chances=chances)

    @property
    def has_doubts(self) -> bool:
        return True

    def _right_actions(self) -> Bools:
        """Those of the best plans, unless their reward depends on what she does not know."""
        values = np.tensordot(self.chances, self.task.plans, axes=1).max(axis=1)
        gambles = np.ptp(self.task.pomdp.rewards[:, self.chances > 0], axis=1) > TIE
        return np.asarray((values >= values.max() - TIE) & ~gambles)
