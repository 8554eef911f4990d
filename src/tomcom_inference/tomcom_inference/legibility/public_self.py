"""PublicSelf (Fukuchi et al., 2022): which goal an observer credits to an actor that she watches.

Four nested filters run over one sample of possible worlds, each a row of numbers:

    actor[s]        the actor's belief in world s
    observer[s, u]  the observer's belief in u, if s is real
    credited[u, v]  the belief in v that she credits to the actor, if she believes u
    goals[v, g]     how well goal g explains the actions that she saw, if the actor believes v

The actor knows its own actions, so only their branch of the worlds' futures is kept.
"""

from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from tomcom_tasks.model.arrays import Bools, Floats


class Motion(Protocol):
    """A goal-conditioned policy with its dynamics. `worlds` and `actions` hold one in each row."""

    def policy(self, worlds: Floats, actions: Floats) -> Floats:
        """[action, world, goal]: the action's chance, or any fixed multiple of it."""

    def advance(self, worlds: Floats, actions: Floats) -> Floats:
        """[action, world, :]: the worlds afterwards."""


class Sight(Protocol):
    """What someone perceives. `worlds` is [..., world, :], and the leading axes carry through."""

    def agreement(self, worlds: Floats) -> Floats:
        """[..., s, u]: the chance, were u real, of what is perceived in s."""

    def sees_actor(self, worlds: Floats) -> Bools:
        """[..., world]: whether an action taken there is seen. Only asked of the observer."""


@dataclass(frozen=True)
class PublicSelf:
    """Make one with `begin`. Every update returns a new one."""

    motion: Motion
    actor_sight: Sight
    observer_sight: Sight
    worlds: Floats
    actor: Floats
    observer: Floats
    credited: Floats
    goals: Floats
    projected: Floats  # `goals`, had she seen every action

    @classmethod
    def begin(
        cls,
        motion: Motion,
        actor_sight: Sight,
        observer_sight: Sight,
        worlds: Floats,
        goal_count: int,
        *,
        prior: Floats | None = None,
    ) -> "PublicSelf":
        """After both have had a first look. Pass the actor's real percept to `perceiving`."""
        weights = np.ones(len(worlds)) if prior is None else prior
        goals = np.ones((len(worlds), goal_count))
        return cls(
            motion,
            actor_sight,
            observer_sight,
            worlds,
            actor=_normalised(weights),
            observer=_normalised(weights * observer_sight.agreement(worlds)),
            credited=_normalised(weights * actor_sight.agreement(worlds)),
            goals=goals,
            projected=goals,
        )

    def perceiving(self, likelihood: Floats) -> "PublicSelf":
        """`likelihood` is [world]: the chance there of what the actor really perceives."""
        actor = self.actor * likelihood
        if not actor.any():
            raise ValueError("No sampled world fits what the actor perceives.")
        return replace(self, actor=_normalised(actor))._pruned()

    def seen_by(self, sight: Sight) -> "PublicSelf":
        """The observer turns to look elsewhere, and remembers what she has seen."""
        observer = _normalised(self.observer * sight.agreement(self.worlds))
        return replace(self, observer_sight=sight, observer=observer)._pruned()

    def after(self, action: Floats) -> "PublicSelf":
        """Once the actor has taken this action, and both have looked again."""
        worlds, observer, credited, goals, projected = (
            each[0] for each in self._predict(action[None])
        )
        # Not normalised by world: the ratios between worlds are evidence about what she cannot see.
        return replace(
            self,
            worlds=worlds,
            observer=observer,
            credited=credited,
            goals=goals / (goals.max() or 1.0),
            projected=projected / (projected.max() or 1.0),
        )._pruned()

    def attributed(self) -> Floats:
        """[goal]: the chance that the observer credits the actor with it."""
        return _normalised(self.actor @ self.observer @ self.credited @ self.goals)

    def attributed_after(self, actions: Floats) -> Floats:
        """[action, goal]: `attributed` after each action."""
        _, observer, credited, goals, _ = self._predict(actions)
        return _normalised(((self.actor @ observer)[:, None] @ credited @ goals)[:, 0])

    def projected_after(self, actions: Floats) -> Floats:
        """`attributed_after`, for an observer who is taken to know all that the actor knows."""
        return _normalised(self.actor @ (self.projected * self.motion.policy(self.worlds, actions)))

    def _predict(self, actions: Floats) -> tuple[Floats, Floats, Floats, Floats, Floats]:
        chances = self.motion.policy(self.worlds, actions)
        seen = self.observer_sight.sees_actor(self.worlds)[:, None]
        worlds = self.motion.advance(self.worlds, actions)
        return (
            worlds,
            _normalised(self.observer * self.observer_sight.agreement(worlds)),
            _normalised(self.credited * self.actor_sight.agreement(worlds)),
            self.goals * np.where(seen, chances, 1.0),
            self.projected * chances,
        )

    def _pruned(self) -> "PublicSelf":
        """Without the worlds in which nobody believes at any level. That changes no result."""
        believed = self.actor @ self.observer
        keep = (self.actor > 0) | (believed > 0) | (believed @ self.credited > 0)
        if keep.all():
            return self
        return replace(
            self,
            worlds=self.worlds[keep],
            actor=self.actor[keep],
            observer=self.observer[keep][:, keep],
            credited=self.credited[keep][:, keep],
            goals=self.goals[keep],
            projected=self.projected[keep],
        )


def _normalised(weights: Floats) -> Floats:
    """Along the last axis. Where nothing has any weight, all are equal."""
    totals = weights.sum(axis=-1, keepdims=True)
    even = np.full(weights.shape, 1 / weights.shape[-1])
    return np.asarray(np.divide(weights, totals, out=even, where=totals > 0))
