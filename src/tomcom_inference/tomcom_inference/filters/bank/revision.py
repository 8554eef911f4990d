"""Belief revision: which values she adopts when her belief drifts or is contradicted."""

import numpy as np

from tomcom_inference.filters.bank.senses import Percept, contradicted, perceive
from tomcom_inference.filters.bank.transitions import KEEP, as_listed, patched, truth_patch
from tomcom_inference.filters.interface import Disclosure, Observation
from tomcom_inference.human.model import FLOOR, HumanModel
from tomcom_inference.human.outcome_memory import OutcomeMemory
from tomcom_tasks.model.arrays import Bools, Floats, Ints, States, compiled
from tomcom_tasks.model.tries import refuted


class BeliefRevision:
    """Remembers what she has been shown, and gives the patches and chances for `branch`.

    The argument `joint` is [aspect]: whether the hypotheses hold its value.
    """

    def __init__(self, model: HumanModel) -> None:
        self._model = model
        self._task = task = model.task
        self._ignorance = ignorance = model.ignorance
        # [value] for each aspect that she may have wrong at the start, if she is sure of it.
        self.priors: dict[int, Floats] = {}
        for j, aspect in enumerate(model.aspects):
            prior, share = aspect.prior, model.parameters.unlisted
            # A prior that rules out the truth is taken to list all that she may believe.
            if share and aspect.fixed and not aspect.known and prior[task.start[j]]:
                prior = np.append((1 - share) * prior, share)
            unsure = ignorance.at_start[j] or (ignorance.possible[j] and aspect.fixed)
            if unsure:  # with room for "something else" and "does not know"
                prior = np.pad(prior, (0, len(aspect.values) + 2 - len(prior)))
            if prior[task.start[j]] < 1 or j in model.carried.beliefs or unsure:
                self.priors[j] = prior
        self.fixed = [j for j in self.priors if task.fixed[j]]
        self.value_patches = {j: self._patches(j, len(prior)) for j, prior in self.priors.items()}
        self._uncertain = np.zeros(len(task.aspects), np.bool_)
        self._uncertain[self.fixed] = [self.priors[j].max() < 1 for j in self.fixed]
        self._outcomes = OutcomeMemory(task, model.parameters.heed_outcome)
        # [aspect, value]: the least likelihood of any hint or reading so far, given the value,
        # and the same for the outcomes of her presses. Forks share both, so never write to them.
        widest = max((len(task.aspects[j].values) for j in self.fixed), default=0)
        self._fits = self._outcome_fits = np.ones((len(task.aspects), widest + 2))
        self._proposals: dict[int, Floats] = {}  # for these `_fits`
        self._drifts: dict[int, Floats] = {}  # likewise
        self._perceived: tuple[bytes, Ints, Bools] | None = None  # the last, and what it rests on

    def compile(self, states: States) -> None:
        """Call the compiled parts of a revision, on one state."""
        rows = np.arange(1)
        _chances(1, rows, np.zeros(len(patched(states, rows, states)), np.bool_), np.ones(1), 1.0)

    def at_start(self, j: int) -> Floats:
        """[value]: her belief about aspect j at the start, which earlier trials may have shown."""
        prior, carried = self.priors[j].copy(), self._model.carried
        if j in carried.beliefs:
            own = len(carried.beliefs[j])
            prior[:own] = carried.listed(j, prior[:own])
        elif unsure := self._ignorance.at_start[j]:
            prior *= 1 - unsure
            prior[-1] = unsure
        return prior

    def count(self, j: int) -> int:
        """How many values of aspect j she may come to hold."""
        if not self._ignorance.possible[j]:
            return int(np.count_nonzero(self.priors[j]))
        return max(int(np.count_nonzero(self.at_start(j))), 2)

    def _patches(self, j: int, count: int) -> States:
        """[value, aspect]: the patches that set aspect j to each of its first `count` values."""
        patches = np.full((count, len(self._task.start)), KEEP, np.int16)
        patches[:, j] = np.arange(count)
        return patches

    def proposal(self, j: int) -> Floats:
        """[value]: the distribution from which she draws a new value of aspect j."""
        if j not in self._proposals:
            chances = self.priors[j]
            if self._task.fixed[j]:
                chances = chances * self._fits[j, : len(chances)]
            self._proposals[j] = chances / chances.sum()
        return self._proposals[j]

    def drift(self, j: int) -> Floats:
        """The chances for `branch`, with which she draws aspect j anew after a press."""
        if j not in self._drifts:
            chances = self._task.aspects[j].drift * self.proposal(j)
            self._drifts[j] = chances.reshape(1, -1, 1)
        return self._drifts[j]

    def _fit(self, fits: Floats) -> None:
        if fits.tobytes() != self._fits.tobytes():
            self._fits, self._proposals, self._drifts = fits, {}, {}

    def note_hint(self, hint: Disclosure, truth: States) -> None:
        """From now on she is less likely to draw a value that the hint contradicts."""
        false = np.arange(self._fits.shape[1]) != truth[hint.aspects, None]
        fits = np.ones_like(self._fits)
        fits[hint.aspects] = np.where(false, max(1 - hint.chance, FLOOR), 1.0)
        self._fit(np.minimum(self._fits, fits))

    def perceive(self, truth: States, joint: Bools) -> Percept:
        """What her senses read. It is noted as a hint is."""
        task, rules = self._task, self._task.sense_rules
        read = truth.take(rules.tested_aspects).tobytes() + joint.tobytes()
        if not self._perceived or self._perceived[0] != read:  # the same again is no news
            reliability, uncertain = self._model.right_reading, self._uncertain & joint
            readings, identified, fits = perceive(
                rules, reliability, task.offsets, truth, uncertain, self._fits
            )
            self._perceived = read, readings, identified
            self._fit(fits)
        return Percept(truth, *self._perceived[1:])

    def contradicted(self, states: States, percept: Percept) -> Bools:
        """[sense, state]: whether she would expect another reading if she believed the state."""
        return contradicted(self._task.sense_rules, self._task.offsets, percept, states)

    def finding_out(
        self, states: States, s: int, j: int, percept: Percept
    ) -> tuple[States, Floats] | None:
        """If sense s tells values of aspect j apart, she who did not know takes one that fits."""
        task, size = self._task, self._ignorance.sizes[j]
        if not (unknown := states[:, j] > size).any():
            return None
        patches = self._patches(j, size)
        varied = patched(percept.truth[None], np.arange(1), patches)
        if (fits := task.readings(varied)[:, s] == percept.readings[s]).all():
            return None
        weights = self._model.aspects[j].guess * fits
        weights[percept.truth[j]] += FLOOR
        chances = np.outer(unknown, task.senses[s].reliability * weights / weights.sum())
        return patches, chances[:, :, None].copy()

    def after_sense(
        self, states: States, rows: Ints, s: int, percept: Percept, joint: Bools
    ) -> tuple[States, Floats]:
        """Revise the `rows` that sense s contradicts.

        She corrects the changing aspects that it reads, or redraws one fixed aspect. If neither
        removes the contradiction, she learns the truth about all that it reads.
        """
        task, sense = self._task, self._task.senses[s]
        aspects = sense.aspects[joint[sense.aspects]]
        all_true = truth_patch(aspects, percept.truth)
        changing_true = truth_patch(aspects[~task.fixed[aspects]], percept.truth)
        fixed = [j for j in aspects.tolist() if j in self.fixed]
        patches = np.concatenate([all_true, changing_true, *(self.value_patches[j] for j in fixed)])
        weights = np.concatenate([[FLOOR, 1.0], *map(self.proposal, fixed)])
        rejected = self.contradicted(patched(states, rows, patches), percept)[s]
        return patches, _chances(len(states), rows, rejected, weights, float(sense.reliability))

    def note_try(self, aspects: Ints, seen: Observation) -> Bools | None:
        """None if the outcome refutes nothing; else [aspect]: whether even "something else"."""
        self._outcomes, news = self._outcomes.after(seen, aspects)
        if len(news) < 2 and not any(false.any() for false in news.values()):
            return None
        identified = np.zeros(len(seen.before), np.bool_)  # as in a `Percept`
        self._outcome_fits = fits = self._outcome_fits.copy()
        for j in news.keys() & self.fixed:
            false = news[j]
            identified[j] = false.sum() == max(len(false) - 1, 1)
            fits[j, np.flatnonzero([*false, identified[j]])] = 1 - self._outcomes.heed
        return identified

    def after_try(
        self, states: States, aspects: Ints, identified: Bools, seen: Observation
    ) -> tuple[States, Floats] | None:
        """Revise the states whose values of `aspects` her press's outcome refutes, if any."""
        task, press = self._task, (seen.press, seen.before, seen.after)

        def is_refuted(beliefs: States) -> Bools:
            listed, _ = as_listed(beliefs, seen.before, task.offsets)
            unlisted = (beliefs == self._ignorance.sizes)[:, identified].any(axis=1)
            return np.asarray(refuted(task, *press, listed) | unlisted)

        if not len(rows := np.flatnonzero(is_refuted(states))):
            return None
        others = [self._alternatives(j) for j in aspects.tolist()]
        patches = np.concatenate([truth_patch(aspects, seen.before), *(each for each, _ in others)])
        weights = np.concatenate([[FLOOR], *(each for _, each in others)])
        rejected = is_refuted(patched(states, rows, patches))
        return patches, _chances(len(states), rows, rejected, weights, self._outcomes.heed)

    def _alternatives(self, j: int) -> tuple[States, Floats]:
        """A patch and a weight for each value. A changing aspect's are even: its prior is stale."""
        if j in self.fixed:
            patches = self.value_patches[j]
            return patches, self.proposal(j) * self._outcome_fits[j, : len(patches)]
        aspect = self._task.aspects[j]
        count = 0 if aspect.fixed else len(aspect.values)
        return self._patches(j, count), np.full(count, 1 / len(aspect.values))


@compiled
def _chances(count: int, rows: Ints, rejected: Bools, weights: Floats, chance: float) -> Floats:
    """[hypothesis, patch, 1]: each of `rows` divides `chance` among the patches, by `weights`.

    `rejected` marks the states of `patched` that she cannot adopt. Patch 0 is never rejected.
    """
    chances = np.zeros((count, len(weights), 1))
    for i, row in enumerate(rows):
        total = 0.0
        for p in range(len(weights)):
            if p == 0 or not rejected[i * len(weights) + p]:
                chances[row, p, 0] = weights[p]
                total += weights[p]
        for p in range(len(weights)):
            chances[row, p, 0] *= chance / total
    return chances
