"""Simulated people who know the task, and yet stop: stuck, otherwise engaged, or unwilling.

A spell is a run of turns in which she does not do the due step. They share no number
with the model of action states.
"""

from math import nan

import numpy as np

from tomcom_ros.core.records import ACCEPT, DECLINE, HUMAN, NEXT_ACTION, OFFER, ROBOT, Hint, Step
from tomcom_sim.people.interface import Look
from tomcom_sim.people.person import AWAY, FIXATION_SECONDS, Simulated, aim, wrong_presses
from tomcom_tasks import Task
from tomcom_tasks.model.arrays import States
from tomcom_tasks.model.offers import due_steps
from tomcom_tasks.model.rules import touched

# Results depend on these values, so they must not be tuned in favour of a planner.
SPELL_TURNS = (10, 30)  # until she goes on by herself
FIRST_SPELL = 2  # it comes at one of her first so many steps
SPELL_CHANCE = 0.04  # at each later step
THINK = 0.4  # chance of one more turn of thought before an ordinary step
NOTICE = 0.8  # chance in each turn that she answers an offer
WRONG_ANSWER = 0.03
WRONG_PRESS = 0.1  # chance of a wrong press in a turn of a spell
TRACKER_ERROR, TRACKER_LOSS = 0.02, 0.05
ASIDE = (1.5, 0.6)  # where she looks when at something beside the screen
# The shares of her turns spent on the step's regions, on any region, on the buttons and aside.
WORKING_GAZE = (0.5, 0.1, 0.35, 0.05)


class Stuck(Simulated):
    """In a spell she cannot do the step that is due, and is glad of help."""

    SPELL_GAZE = (0.45, 0.25, 0.2, 0.1)
    WANTS_HELP = True

    def __init__(self, task: Task, start: States, random: np.random.Generator) -> None:
        self.belief = start
        self.spells = self.helped = 0  # how many she has had, and how many the robot has ended
        self._task, self._random = task, random
        (self._aiming,) = random.spawn(1)
        self._steps_to_spell = int(random.integers(FIRST_SPELL))
        self._turns_left = 0
        self._offered = self._accepted = False
        self._fresh = True  # her next step has not yet had its chance of a spell

    @property
    def in_spell(self) -> bool:
        return self._turns_left > 0

    def _get_help(self) -> None:
        self.helped += self.in_spell
        self._turns_left, self._accepted = 0, False

    def watch(self, step: Step) -> None:
        self.belief = self._task.encode(step.state)
        if step.actor == HUMAN:
            self._offered &= step.loss > 0
            self._fresh = not self.in_spell
        elif step.actor == ROBOT and step.loss and self._accepted:  # a move made for her sake
            self._get_help()
            self._fresh = True

    def read(self, hint: Hint) -> None:
        self._offered |= hint.name == OFFER
        if hint.name == NEXT_ACTION:
            self._dictated = hint.action
            if self._accepted:
                self._get_help()

    def _begin_step(self) -> list[int]:
        due = due_steps(self._task, self.belief)
        if due and self._fresh:
            self._fresh = False
            if self._steps_to_spell == 0 or (self.spells and self._happens(SPELL_CHANCE)):
                self.spells += 1
                self._turns_left = int(self._random.integers(SPELL_TURNS[0], SPELL_TURNS[1] + 1))
            self._steps_to_spell -= 1
        return due

    def look(self, seconds: float) -> list[Look]:
        task, random, due = self._task, self._random, self._begin_step()
        about = touched(task.action_rules, due[0]) if due else np.empty(0, np.int64)
        own = [region for region in task.regions if np.isin(region.aspects, about).any()]
        where = random.choice(4, p=self.SPELL_GAZE if self.in_spell else WORKING_GAZE)
        regions = (own, task.regions, (), ())[where]
        count, looks = max(round(seconds / FIXATION_SECONDS), 1), []
        for _ in range(count):
            point = ASIDE if where == 3 else AWAY
            if regions:
                region = regions[random.integers(len(regions))]
                point = aim(task, region, about if where == 0 else region.aspects, self._aiming)
            x, y = random.normal(point, TRACKER_ERROR).tolist()
            lost = self._happens(TRACKER_LOSS)
            looks.append(Look(nan if lost else x, nan if lost else y, seconds / count))
        return looks

    def act(self) -> str | None:
        task, due = self._task, self._begin_step()
        if self._offered and self._happens(NOTICE):
            wanted = self.in_spell and self.WANTS_HELP
            self._offered, self._accepted = False, wanted != self._happens(WRONG_ANSWER)
            return ACCEPT if self._accepted else DECLINE
        if self.in_spell:
            self._turns_left -= 1
            wrong = self._wrong_presses(due) if due and self._happens(WRONG_PRESS) else []
            return task.actions[int(self._random.choice(wrong))].name if wrong else None
        best: list[str] = [
            task.actions[a].name for a in task.best_actions(self.belief, HUMAN) if a != task.wait
        ]
        dictated, self._dictated = self._dictated, ""
        if dictated in best:
            return dictated
        if not best or self._happens(THINK):
            return None
        return best[self._random.integers(len(best))]

    def _wrong_presses(self, due: list[int]) -> list[int]:
        return [a for a in wrong_presses(self._task, self.belief) if self._fits(a, due[0])]

    def _fits(self, press: int, step: int) -> bool:
        """Whether she would make this wrong press: it touches an aspect of the due step."""
        rules = self._task.action_rules
        return bool(np.isin(touched(rules, press), touched(rules, step)).any())


class Unwilling(Stuck):
    """She gets as stuck, and wants to manage alone."""

    WANTS_HELP = False


class Engaged(Stuck):
    """In a spell she does something of which the robot knows nothing, and needs no help."""

    SPELL_GAZE = (0.05, 0.1, 0.05, 0.8)
    WANTS_HELP = False

    def _fits(self, press: int, step: int) -> bool:
        return not super()._fits(press, step)
