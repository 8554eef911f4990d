"""A simulated person. She acts on her own belief, and shares no code with the human model."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress
from math import cos, nan, sin

import numpy as np

from tomcom_ros.core.records import (
    EVERYTHING,
    HUMAN,
    NEXT_ACTION,
    ROBOT,
    WARNING,
    WORLD,
    Hint,
    Step,
)
from tomcom_sim.people.interface import Look
from tomcom_tasks import Task
from tomcom_tasks.model.arrays import Bools, Ints, States
from tomcom_tasks.model.gambles import assumed, consequences, gambles, happened, intended
from tomcom_tasks.model.parts import Region
from tomcom_tasks.model.task import EVENT
from tomcom_tasks.model.tries import refuted, refuted_values, tried

FIXATION_SECONDS = 0.33
AWAY = (0.5, 0.9)  # where she looks when at no region: the buttons
USUAL_RELIABILITY = 0.95  # of a hint; she takes a less reliable one in less often
REPEATS = 3  # of the same press in the same state, after which she reconsiders
HORIZON = 30  # actions; whatever lies beyond seems equally far


@dataclass(frozen=True)
class Traits:
    false_beliefs: int = 0  # how many aspects she has wrong at the start
    wrong_from_start: bool = False  # choose them among those that matter at once
    sees_all: bool = False
    rationality: float = 8.0
    slip: float = 0.018  # chance of hitting any lit button instead of the one she meant
    heed: float = 0.95  # chance that she takes a usual hint in
    doubt: float = 0.55  # chance of finding her mistake after a stall or a senseless move
    relapse: float = 0.1  # chance that a mended belief is back when it next matters
    follow: float = 0.96  # chance of looking at a place that the robot or chance has changed
    glance: float = 0.4  # chance of one more glance at some region before she looks away
    tracker_error: float = 0.02  # in screen widths
    tracker_offset: float = 0.0  # of a bad calibration, in screen widths
    tracker_loss: float = 0.0  # share of her fixations that the tracker misses
    forget: float = 0.0  # chance, at each of her presses, that a mended belief is back
    foresight: float = 1.0  # her discount for each action until the next gain


class Simulated:
    """What all built-in people share. Every chance is drawn from `_random`."""

    _random: np.random.Generator
    _dictated = ""  # the action that a `next_action` hint has named, until she next acts

    def _happens(self, chance: float) -> bool:
        return self._random.random() < chance

    def look(self, seconds: float) -> list[Look]:
        return [Look(*AWAY, seconds)]


def aim(
    task: Task, region: Region, aspects: Ints, random: np.random.Generator
) -> tuple[float, float]:
    """Any point on one of these aspects, in shares of the screen.

    If the region shows none of them, she looks at any of its aspects.
    """
    shown, boxes = _drawn(task, region)
    wanted = aspects.tolist()
    meant = [boxes[i] for i, j in enumerate(shown) if j in wanted] or boxes
    left, top, width, height = meant[random.integers(len(meant)) if len(meant) > 1 else 0]
    return left + random.random() * width, top + random.random() * height


@lru_cache(maxsize=1024)
def _drawn(task: Task, region: Region) -> tuple[list[int], list[list[float]]]:
    """The region's aspects, and their boxes."""
    return region.aspects.tolist(), task.drawn_boxes(region).tolist()


@lru_cache(maxsize=1024)
def _on_the_way(task: Task, state: bytes) -> bytes:
    """The state after the best action of either actor, or nothing if that gains or ends."""
    states = np.frombuffer(state, np.int16)[None].copy()
    actions = np.array([a for a in range(len(task.actions)) if a != task.wait])
    values = np.hstack([task.q_values(states, HUMAN), task.q_values(states, ROBOT)])
    after, rewards, _ = intended(task, states[0], actions[[values[0, actions].argmax()]])
    return b"" if rewards[0] > 0 or task.done(after)[0] else after.tobytes()


def wrong_presses(task: Task, state: States) -> list[int]:
    """Her offered presses that are errors in this state."""
    lit = task.offered(state[None])[0, task.actions_of(HUMAN)]
    errors = np.flatnonzero(lit & (task.losses(state, HUMAN) > 0)).tolist()
    return [action for action in errors if action != task.wait]


class Person(Simulated):
    """She is sure of one state, her `belief`, and chooses by a softmax of its action values."""

    def __init__(
        self, traits: Traits, task: Task, start: States, random: np.random.Generator
    ) -> None:
        self._traits = traits
        self.task = task
        self.mixed_up: int | None = None  # the rule behind a `MixedUp` person's last press
        self._random = random
        # Separate streams, so that a hint that tells her nothing new changes no later draw.
        self._heeding, self._aiming = random.spawn(2)
        self._known = task.known.nonzero()[0]
        self._shows = {region: set(region.aspects.tolist()) for region in task.regions}
        self._truth = start
        self.belief = start.copy()
        self._false_values = self._draw_false_values()
        self.belief[list(self._false_values)] = list(self._false_values.values())
        # The regions that she looks at in this turn because these aspects have changed.
        self._followed: list[tuple[Region, Ints]] = []
        self._waited = False
        self._repeats = Counter[tuple[bytes, int]]()  # presses by state, since she reconsidered
        self._ruled_out: set[tuple[int, int]] = set()  # values of rules, by her own tries
        self._offset = (0.0, 0.0)
        if traits.tracker_offset:
            angle = random.uniform(0, 2 * np.pi)
            self._offset = (traits.tracker_offset * cos(angle), traits.tracker_offset * sin(angle))
        self._sense()

    def _draw_false_values(self) -> dict[int, int]:
        """False values, drawn from those that the task file lists as believable: rules first."""
        task, truth, random = self.task, self._truth, self._random
        false = {
            j: aspect.prior * (np.arange(len(aspect.values)) != truth[j])
            for j, aspect in enumerate(task.aspects)
            # She saw what an event changed.
            if not aspect.known and (aspect.fixed or truth[j] == task.start[j])
        }
        candidates = [j for j, chances in false.items() if chances.any()]
        if not candidates:  # the file lists none, so any value will do where a hint can mend it
            false = {j: 1.0 * (np.arange(len(c)) != truth[j]) for j, c in false.items()}
            others = [j for j, chances in false.items() if chances.any()]
            candidates = [j for j in others if any(j in h.aspects for h in task.hints)] or others
        order = random.permutation([j for j in candidates if task.fixed[j]]).tolist()
        if self._traits.wrong_from_start:
            order.sort(key=lambda j: not task.matters(truth)[j])
        if len(order) < self._traits.false_beliefs:
            order += random.permutation([j for j in candidates if not task.fixed[j]]).tolist()
        return {
            j: int(random.choice(len(false[j]), p=false[j] / false[j].sum()))
            for j in order[: self._traits.false_beliefs]
        }

    def resume(self, earlier: "Person", *, remembers: bool) -> None:
        """Before her first turn: be the person of an earlier run, with the same false rules.

        If she `remembers`, that run had the same task, and she goes on from her beliefs there.
        """
        task, truth, rules = self.task, self._truth, np.flatnonzero(self.task.lasting).tolist()
        theirs = earlier.task.aspects
        hers = {theirs[j].name: theirs[j].values[v] for j, v in earlier._false_values.items()}
        self._false_values = {j: v for j, v in self._false_values.items() if j not in rules}
        for j in rules:
            aspect, self.belief[j] = task.aspects[j], truth[j]
            if (name := hers.get(aspect.name)) in aspect.values:
                self._false_values[j] = self.belief[j] = aspect.values.index(name)
            # A rule that matters at once has come back, so she may relapse.
            if remembers and not (task.matters(truth)[j] and self._happens(self._traits.relapse)):
                self.belief[j] = earlier.belief[j]
        if remembers:
            self._ruled_out = {each for each in earlier._ruled_out if each[0] in rules}
        self._offset = earlier._offset
        self._sense()

    def hold(self, rules: Mapping[str, str]) -> None:
        """Before her first turn: she was taught these values, and may relapse into a false one."""
        for j, aspect in enumerate(self.task.aspects):
            if rules.get(aspect.name) in aspect.values:
                self._false_values[j] = self.belief[j] = aspect.values.index(rules[aspect.name])
                if self.belief[j] == self._truth[j]:
                    del self._false_values[j]

    def _learn(self, aspects: Ints) -> None:
        self.belief[aspects] = self._truth[aspects]

    def _learn_changing(self) -> None:
        """All that is not covered."""
        hidden = self.task.covered(self._truth) & (not self._traits.sees_all)
        self._learn((~self.task.fixed & ~hidden).nonzero()[0])

    def _regions_in_view(self) -> list[Region]:
        return list(compress(self.task.regions, self.task.visible(self._truth).tolist()))

    def _reconsider(self) -> None:
        """With the chance `doubt`, she learns all aspects that matter now."""
        self._repeats.clear()
        if self._happens(self._traits.doubt):
            self._learn(np.flatnonzero(self.task.matters(self._truth)))

    def _sense(self) -> None:
        task = self.task
        if not task.senses or self.belief.tobytes() == self._truth.tobytes():
            return
        expected, actual = task.readings(self.belief[None]), task.readings(self._truth[None])
        for s in (expected != actual).nonzero()[1]:
            sense = task.senses[s]
            if self._happens(sense.reliability):
                self._learn(sense.aspects[task.matters(self._truth)[sense.aspects]])

    def watch(self, step: Step) -> None:
        task, before = self.task, self._truth
        action = EVENT if step.actor == WORLD else task.action_number(step.actor, step.action)
        self._truth = task.encode(step.state)
        self._waited = False
        if step.actor == HUMAN:
            press, wrong = (before.tobytes(), action), self.belief.tobytes() != before.tobytes()
            beliefs, expected = assumed(task, self.belief[None], action, self._truth)
            self.belief, sure = beliefs[0], True
            if gambles(task)[action]:
                self._follow(happened(task, before, action, self._truth)[1])
                sure = len(consequences(task, before[None], action).rows) == 1
            self._repeats[press] += sure  # to try again what has failed by chance is not to persist
            if wrong and self._repeats[press] >= REPEATS:
                self._reconsider()
            if not expected[0]:
                self._learn_changing()
        else:
            self._follow(before != self._truth)
            if step.actor == ROBOT:
                by_her_rules = np.where(task.fixed, self.belief, before)
                if action not in task.best_actions(by_her_rules, ROBOT).tolist():
                    self._reconsider()
        self._learn(self._known)
        if self._traits.sees_all:
            self._learn_changing()
        self._relapse(before, self._traits.forget if step.actor == HUMAN else 0.0)
        self._sense()
        if step.actor == HUMAN and len(tried(task, action)):
            self._learn_from_try(action, before)

    def _relapse(self, before: States, forget: float) -> None:
        """A false rule may be back as it comes to matter, and else with the chance `forget`."""
        task = self.task
        if not self._false_values:
            return
        matters, mattered = task.matters(self._truth), task.matters(before)
        for j, value in self._false_values.items():
            returning = matters[j] and not mattered[j]
            chance = self._traits.relapse if returning else forget
            if task.fixed[j] and (returning or chance) and self._happens(chance):
                self.belief[j] = value

    def _follow(self, changed: Bools) -> None:
        """She may look at each region in which something has changed behind her back."""
        some = (aspects := changed.nonzero()[0]).tolist()
        for region in self._regions_in_view():
            if not self._shows[region].isdisjoint(some) and self._happens(self._traits.follow):
                self._learn(region.aspects)
                self._followed.append((region, aspects))

    def _learn_from_try(self, action: int, before: States) -> None:
        """If her press has turned out otherwise than she thought, she guesses anew."""
        task, press = self.task, (action, before, self._truth)
        aspects, guesses, odds = tried(task, action), [], []
        for j in aspects[task.fixed[aspects]].tolist():
            false = np.flatnonzero(refuted_values(task, *press, j)).tolist()
            self._ruled_out.update((j, value) for value in false)
        if not refuted(task, *press, self.belief[None])[0]:
            return
        for j in aspects.tolist():
            for value, prior in enumerate(task.aspects[j].prior):
                guesses.append(guess := self.belief.copy())
                guess[j] = value
                odds.append(((j, value) not in self._ruled_out) * (prior if task.fixed[j] else 1))
        chances = np.where(refuted(task, *press, np.array(guesses)), 0.0, odds)
        if chances.any():
            self.belief = guesses[self._random.choice(len(guesses), p=chances / chances.sum())]
        else:
            self._learn(aspects)

    def read(self, hint: Hint) -> None:
        task = self.task
        definition = next((each for each in task.hints if each.name == hint.name), None)
        uptake = min(1.0, definition.reliability / USUAL_RELIABILITY) if definition else 1.0
        if self._heeding.random() >= self._traits.heed * uptake:
            return
        if definition:
            self._learn(definition.aspects)
        elif hint.name == WARNING:
            self._learn_changing()
            self._reconsider()
        elif hint.name == EVERYTHING:
            for each in task.relevant_hints(self._truth):
                self._learn(each.aspects)
        elif hint.name == NEXT_ACTION:
            self._dictated = hint.action
            action = self.task.action_number(HUMAN, hint.action)
            if action not in self.task.best_actions(self.belief, HUMAN):
                self._reconsider()

    def look(self, seconds: float) -> list[Look]:
        traits, regions, random = self._traits, self._regions_in_view(), self._random
        targets, self._followed = [each for each in self._followed if each[0] in regions], []
        count = max(len(targets), round(seconds / FIXATION_SECONDS), 1)
        looks = []
        for i in range(count):
            if i == len(targets) and regions and self._happens(traits.glance):
                region = regions[random.integers(len(regions))]
                targets.append((region, region.aspects))
            point = AWAY
            if i < len(targets):
                region, aspects = targets[i]
                self._learn(region.aspects)
                point = aim(self.task, region, aspects, self._aiming)
            x = random.normal(point[0] + self._offset[0], traits.tracker_error)
            y = random.normal(point[1] + self._offset[1], traits.tracker_error)
            if traits.tracker_loss and self._happens(traits.tracker_loss):
                x = y = nan
            looks.append(Look(x, y, seconds / count))
        return looks

    def _rationality(self) -> float:
        """Her rationality, discounted by `foresight` for each action until her plan's next gain."""
        traits, state = self._traits, self.belief.tobytes()
        rationality = traits.rationality
        for _ in range(HORIZON if traits.foresight != 1 else 0):
            if not (state := _on_the_way(self.task, state)):
                break
            rationality *= traits.foresight
        return rationality

    def act(self) -> str | None:
        task, random = self.task, self._random
        if self._waited:  # and nothing happened
            self._learn_changing()
            self._reconsider()
        offered = task.offered(self._truth[None])[0, : len(task.actions_of(HUMAN))].nonzero()[0]
        values = self._rationality() * task.q_values(self.belief[None], HUMAN)[0, offered]
        action = int(offered[(values + random.gumbel(size=len(offered))).argmax()])
        buttons = {task.actions[a].name: a for a in offered.tolist() if a != task.wait}
        action, self._dictated = buttons.get(self._dictated, action), ""
        self._waited = action == task.wait
        if self._waited:
            return None
        if self._happens(self._traits.slip):
            return list(buttons)[random.integers(len(buttons))]
        return task.actions[action].name
