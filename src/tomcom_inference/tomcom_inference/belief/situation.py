"""A filter's result in words and numbers."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import pairwise
from operator import add

import numpy as np

from tomcom_inference.filters.checks import uninformed
from tomcom_inference.filters.interface import NOTHING, Factors, Observation, Posterior
from tomcom_inference.human.ignorance import Ignorance, held_states
from tomcom_inference.human.model import HumanModel
from tomcom_inference.variants.suspicion import Suspicion
from tomcom_ros.core.records import (
    SOMETHING_ELSE,
    AspectBelief,
    Awareness,
    Belief,
    BeliefFactor,
    Evidence,
    Variant,
)
from tomcom_tasks.model.arrays import Bools, Floats, States
from tomcom_tasks.model.knowledge import Knowledge
from tomcom_tasks.model.parts import UNKNOWN, HintDefinition
from tomcom_tasks.model.task import Task

USUAL_RELIABILITY = 0.95  # of a hint


def describe(
    model: HumanModel,
    evidence: Evidence,
    truth: States,
    mean: Floats,
    unlisted: Floats,
    unsure: Floats,
) -> Belief:
    """A belief by the names of aspects and values."""
    task = model.task
    matters, aspects = task.matters(truth), []
    for j, aspect in enumerate(model.aspects):
        if aspect.known:
            continue
        values, chances = aspect.values, mean[task.offsets[j] : task.offsets[j + 1]].tolist()
        holds = np.maximum(chances - unsure[j] * aspect.guess, 0.0).tolist() if unsure[j] else []
        if rest := float(unlisted[j]):
            values, chances = (*values, SOMETHING_ELSE), [*chances, rest]
            holds += [rest] * bool(holds)
        aspects.append(
            AspectBelief(
                name=aspect.name,
                truth=values[truth[j]],
                matters=bool(matters[j]),
                values=values,
                probabilities=tuple(chances),
                unsure=float(unsure[j]),
                holds=tuple(holds),
            )
        )
    return Belief(
        stamp=evidence.stamp, number=evidence.number, step=evidence.step, aspects=tuple(aspects)
    )


def _flags(unknown: Bools | None) -> tuple[bool, ...]:
    return tuple(unknown.ravel().tolist()) if unknown is not None and unknown.any() else ()


def _describe_factors(factors: Factors, ignorance: Ignorance) -> tuple[BeliefFactor, ...]:
    """One without aspects stands for certainty, as no factors at all would for a small task."""
    described, (states, unknown) = [], ignorance.guessed(factors.states)
    for f, (begin, end) in enumerate(pairwise(factors.first.tolist())):
        aspects = np.flatnonzero(factors.owner == f)
        described.append(
            BeliefFactor(
                aspects=tuple(aspects.tolist()),
                values=tuple(states[begin:end, aspects].ravel().tolist()),
                weights=tuple(factors.weights[begin:end].tolist()),
                unknown=_flags(None if unknown is None else unknown[begin:end, aspects]),
            )
        )
    return tuple(described) or (BeliefFactor(aspects=(), values=(), weights=(1.0,)),)


@lru_cache(maxsize=16)
def _hints(task: Task) -> tuple[Floats, Bools]:
    """Each hint's reliability, and [hint, aspect]. Last comes a usual one that is about nothing."""
    about = np.pad(task.hint_aspects, ((0, 1), (0, 0)))
    return np.array([*(hint.reliability for hint in task.hints), USUAL_RELIABILITY]), about


@lru_cache(maxsize=16)
def _listed_unknowns(task: Task) -> list[tuple[int, int]]:
    """Each aspect that lists not knowing among its values, and that entry of `Posterior.mean`."""
    return [
        (j, task.offsets[j] + aspect.values.index(UNKNOWN))
        for j, aspect in enumerate(task.aspects)
        if UNKNOWN in aspect.values
    ]


@dataclass(frozen=True)
class Situation:
    """All that is known after one evidence."""

    model: HumanModel
    evidence: Evidence
    seen: Observation
    posterior: Posterior
    knowledge: Knowledge  # what she could know now, whatever the filter says
    knowledge_before: Knowledge  # the same before this evidence
    unexplained: float = 0.0  # the chance that no belief accounts for her latest presses
    suspicion: Suspicion | None = None  # of unlisted beliefs, once an error was explained badly
    # For each way in which the next hint would come: the chance that it reaches her at all.
    reach: tuple[float, ...] = ()

    @property
    def task(self) -> Task:
        return self.model.task

    @property
    def truth(self) -> States:
        """The true state after the evidence."""
        return self.seen.after

    @property
    def failure(self) -> str:
        """Why nothing may be concluded from this situation, or else empty."""
        health = self.task.health
        return self.posterior.failure or (health.failure if health.values_lost else "")

    @property
    def last_press(self) -> int:
        return self.seen.previous if self.seen.press == NOTHING else self.seen.press

    @property
    def press_loss(self) -> float:
        """Of her press in this evidence; above 0, it was an error."""
        press = self.seen.press
        return 0.0 if press == NOTHING else float(self.knowledge_before.losses[press])

    @cached_property
    def done(self) -> bool:
        """Whether the task is over."""
        return bool(self.task.done(self.truth[None])[0])

    @cached_property
    def matters(self) -> Bools:
        """[aspect]: whether it bears on what to do now."""
        return self.task.matters(self.truth)

    @cached_property
    def prediction(self) -> Floats:
        """[action]: the chance that she does it next, if nothing is said."""
        if latents := self.posterior.latents:
            return latents.predict(self.last_press)
        return self.model.predict(self.posterior, self.truth, self.last_press)

    @property
    def explained(self) -> bool:
        return self.unexplained <= self.model.parameters.unexplained_limit

    @property
    def unlisted(self) -> Floats:
        """[aspect]: the chance that she believes something that the task file does not list.

        `Posterior.states` hold the truth in its place, and `Posterior.mean` leaves it out.
        """
        latents = self.posterior.latents
        return latents.unlisted if latents else np.zeros(len(self.truth))

    @property
    def variants(self) -> tuple[Variant, ...]:
        """The unlisted beliefs that would explain her errors so far, the likeliest first."""
        return self.suspicion.found if self.suspicion else ()

    @cached_property
    def unsure(self) -> Floats:
        """[aspect]: the chance that she does not know it, and knows that."""
        latents = self.posterior.latents
        unsure = latents.unsure.copy() if latents else np.zeros(len(self.truth))
        for j, entry in _listed_unknowns(self.task):
            unsure[j] = self.posterior.mean[entry]
        return unsure

    @cached_property
    def held(self) -> States:
        """`Posterior.states` as held states, which only the `HumanModel` can value."""
        return held_states(self.task, self.posterior.states, self.posterior.unknown)

    @property
    def factors(self) -> Factors | None:
        """Where she may hold many false beliefs at once, `Posterior.states` are only a sample."""
        latents = self.posterior.latents
        return latents.factors if latents else None

    @property
    def rationality(self) -> float:
        """Hers, as learnt so far."""
        latents = self.posterior.latents
        return latents.rationality if latents else self.model.parameters.rationality

    @property
    def heed(self) -> float:
        """The chance that she takes in a hint of the usual reliability, as learnt so far."""
        return float(self.uptakes[-1])

    def uptake(self, hint: HintDefinition) -> float:
        """The chance that she takes this hint in, given that she needs it."""
        return float(self.uptakes[self.task.hints.index(hint)])

    @cached_property
    def uptakes(self) -> Floats:
        """[hint]: `uptake`; and last, `heed`."""
        reliabilities, about = _hints(self.task)
        latents = self.posterior.latents
        uptakes = latents.uptake(reliabilities, about) if latents else reliabilities
        if self.reach:
            return np.asarray(1 - (1 - np.outer(self.reach, uptakes)).prod(axis=0))
        return uptakes

    def lacking(self, failure: str) -> "Situation":
        """The same moment, had the filter given nothing."""
        return replace(self, posterior=uninformed(self.task, self.truth, failure))

    @cached_property
    def right(self) -> list[float]:
        """[aspect]: her expected belief in its true value."""
        mean, firsts = self.posterior.mean.item, self.task.offsets.tolist()
        return [*map(mean, map(add, firsts, self.truth.tolist()))]

    def belief_in(self, aspect: int) -> Floats:
        """[value]: her expected belief, in which not knowing spreads over her prior.

        It sums to 1 less `unlisted[aspect]`.
        """
        offsets = self.task.offsets
        return self.posterior.mean[offsets[aspect] : offsets[aspect + 1]]

    def holds(self, aspect: int) -> Floats:
        """[value]: the chance that she is sure of it. `unsure` and `unlisted` are the rest."""
        if not (unsure := self.unsure[aspect]):
            return self.belief_in(aspect).copy()
        spread = unsure * self.model.aspects[aspect].guess
        return np.asarray(np.maximum(self.belief_in(aspect) - spread, 0.0))

    def belief(self) -> Belief:
        """Her expected belief by name, and all else that the planner reads of the posterior."""
        posterior = self.posterior
        marginals = posterior.mean, self.unlisted, self.unsure
        return replace(
            describe(self.model, self.evidence, self.truth, *marginals),
            weights=tuple(posterior.weights.tolist()),
            states=tuple(posterior.states.ravel().tolist()),
            shares=() if posterior.sure else tuple(posterior.shares.ravel().tolist()),
            prediction=tuple(self.prediction.tolist()),
            uptake=tuple(self.uptakes.tolist()),
            rationality=self.rationality,
            surprise=posterior.surprise,
            failure=self.failure,
            factors=_describe_factors(self.factors, self.model.ignorance) if self.factors else (),
            unknown=_flags(posterior.unknown),
            suspected=() if posterior.suspected is None else tuple(posterior.suspected.tolist()),
        )

    def awareness(self) -> Awareness:
        """The situation-awareness loss, averaged over her possible beliefs."""
        loss = float(self.prediction @ self.knowledge.losses)
        return Awareness(
            stamp=self.evidence.stamp,
            number=self.evidence.number,
            step=self.evidence.step,
            loss=loss,
            aware=loss <= self.model.parameters.awareness_limit,
            surprise=self.posterior.surprise,
            unexplained=self.unexplained,
            explained=self.explained,
            rationality=self.rationality,
            heed=self.heed,
        )
