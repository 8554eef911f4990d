"""What she may come to believe instead, when she thinks again or meets a contradiction."""

import numpy as np

from tomcom_inference.filters.bank.senses import Percept, contradicted, patched, perceive, revisions
from tomcom_inference.filters.bank.transitions import KEEP, listed, told
from tomcom_inference.filters.interface import Disclosure, Observation
from tomcom_inference.human.model import FLOOR, HumanModel
from tomcom_inference.human.outcome_memory import OutcomeMemory
from tomcom_tasks.model.arrays import Bools, Floats, Ints, States
from tomcom_tasks.model.tries import refuted


class Rethinking:
    """Remembers how well each value of a fixed aspect fits all that she has been shown."""

    def __init__(self, model: HumanModel) -> None:
        self._model = model
        self._task = task = model.task
        # Of the aspects that she may have wrong at the start.
        self.priors: dict[int, Floats] = {}
        for j, aspect in enumerate(task.aspects):
            prior, share = aspect.prior, model.parameters.unlisted
            # If the file says that she is wrong for sure, it also knows how.
            if share and aspect.fixed and not aspect.known and prior[task.start[j]]:
                prior = np.append((1 - share) * prior, share)
            if prior[task.start[j]] < 1:
                self.priors[j] = prior
        self.rules = [j for j in self.priors if task.fixed[j]]
        # [value, aspect]: the patches with which she takes on each value of an aspect.
        self.values = {
            j: np.full((len(p), len(task.start)), KEEP, np.int16) for j, p in self.priors.items()
        }
        for j, patches in self.values.items():
            patches[:, j] = np.arange(len(patches))
        self._open_questions = np.zeros(len(task.aspects), np.bool_)
        self._open_questions[self.rules] = [self.priors[j].max() < 1 for j in self.rules]
        widest = max((len(task.aspects[j].values) for j in self.rules), default=0)
        self._fits = np.ones((len(task.aspects), widest + 1))  # replaced, and never written to
        self._outcomes = OutcomeMemory(task, model.parameters.heed_outcome)
        self._untried = np.ones_like(self._fits)  # likewise, by the outcomes of her own presses

    def second_thoughts(self, j: int) -> Floats:
        chances = self.priors[j]
        if self._task.fixed[j]:
            chances = chances * self._fits[j, : len(chances)]
        return np.asarray(chances / chances.sum())

    def hinted(self, hint: Disclosure, truth: States) -> None:
        false = np.arange(self._fits.shape[1]) != truth[hint.aspects, None]
        fits = np.ones_like(self._fits)
        fits[hint.aspects] = np.where(false, max(1 - hint.chance, FLOOR), 1.0)
        self._fits = np.minimum(self._fits, fits)

    def sense(self, truth: States, awake: Bools) -> Percept:
        task, questions = self._task, self._open_questions & awake
        readings, exposed, self._fits = perceive(
            task.sense_rules, self._model.right, task.offsets, truth, questions, self._fits
        )
        return Percept(truth, readings, exposed)

    def after_try(
        self, states: States, aspects: Ints, seen: Observation
    ) -> tuple[States, Floats] | None:
        """As `revised`, if the outcome of her press refutes what some believe of these aspects."""
        task, press = self._task, (seen.press, seen.before, seen.after)
        self._outcomes, news = self._outcomes.after(seen, aspects)
        if not news:
            return None
        exposed = np.zeros(len(seen.before), np.bool_)  # so "something else" is refuted too
        self._untried = untried = self._untried.copy()
        for j in news.keys() & self.rules:
            false = news[j]
            exposed[j] = false.sum() == max(len(false) - 1, 1)
            untried[j, np.flatnonzero([*false, exposed[j]])] = 1 - self._outcomes.heed

        def misfits(beliefs: States) -> Bools:
            plain, _ = listed(beliefs, seen.before, task.offsets)
            return np.asarray(refuted(task, *press, plain) | (plain != beliefs)[:, exposed].any(1))

        if not len(rows := np.flatnonzero(misfits(states))):
            return None
        others = [self._other_values(j) for j in aspects.tolist()]
        patches = np.concatenate([told(aspects, seen.before), *(each for each, _ in others)])
        appeal = np.concatenate([[FLOOR], *(each for _, each in others)])
        unfit = misfits(patched(states, rows, patches))
        return patches, revisions(len(states), rows, unfit, appeal, self._outcomes.heed)

    def _other_values(self, j: int) -> tuple[States, Floats]:
        """A patch for each value, and its appeal. The prior of an aspect that changes is stale."""
        aspect = self._task.aspects[j]
        if j in self.rules:
            return self.values[j], self.second_thoughts(j) * self._untried[j, : len(self.values[j])]
        count = 0 if aspect.fixed else len(aspect.values)
        patches = np.full((count, len(self._task.start)), KEEP, np.int16)
        patches[:, j] = np.arange(count)
        return patches, np.full(count, 1 / len(aspect.values))

    def contradicted(self, states: States, percept: Percept) -> Bools:
        """[sense, state]."""
        return contradicted(self._task.sense_rules, self._task.offsets, percept, states)

    def revised(
        self, states: States, rows: Ints, s: int, percept: Percept, awake: Bools
    ) -> tuple[States, Floats]:
        """Patches, and their chances for a branch: she changes one thing to fit, or else all."""
        task, sense = self._task, self._task.senses[s]
        aspects = sense.aspects[awake[sense.aspects]]
        gave_up = told(aspects, percept.truth)
        looked_again = told(aspects[~task.fixed[aspects]], percept.truth)
        rules = [j for j in aspects.tolist() if j in self.rules]
        patches = np.concatenate([gave_up, looked_again, *(self.values[j] for j in rules)])
        appeal = np.concatenate([[FLOOR, 1.0], *map(self.second_thoughts, rules)])
        misfits = self.contradicted(patched(states, rows, patches), percept)[s]
        return patches, revisions(len(states), rows, misfits, appeal, float(sense.reliability))
