"""Runs a belief filter along the evidence."""

from collections import Counter
from collections.abc import Callable
from copy import copy
from math import exp, expm1

import numpy as np

from tomcom_inference.belief.situation import USUAL_RELIABILITY, Situation
from tomcom_inference.filters import FilterMaker
from tomcom_inference.filters.bank.filter import Bank
from tomcom_inference.filters.interface import (
    NOTHING,
    BeliefFilter,
    Disclosure,
    Observation,
    Posterior,
    Reading,
)
from tomcom_inference.filters.registry import find_filter
from tomcom_inference.human.hint_reading import reading_time
from tomcom_inference.human.model import HumanModel
from tomcom_inference.variants.posterior import with_variants
from tomcom_inference.variants.search import VariantSearch
from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import (
    EVERYTHING,
    HUMAN,
    NEXT_ACTION,
    ROBOT,
    UNEXPLAINED,
    WARNING,
    WORLD,
    Evidence,
)
from tomcom_ros.plugins.registry import check_maker
from tomcom_tasks.model.arrays import Bools, Ints, States, compiled
from tomcom_tasks.model.doubts import knowledge_at_start
from tomcom_tasks.model.gambles import happened, shown
from tomcom_tasks.model.knowledge import Knowledge
from tomcom_tasks.model.task import EVENT, Task

LEAST_LOOK = 1e-3
LONGEST_STALL = 3  # times stall_seconds; by then she has left, and hints would pile up unread
EMPTY_HINTS = (WARNING, UNEXPLAINED)  # they tell her nothing about any aspect
# Per press: the chance that she starts pressing for reasons outside the model, and that she stops.
STARTS = 0.001
STOPS = 0.05
# However sure the model is, one press can be a slip. With this bound it takes three to convince.
MOST_ODDS = 40.0


class Tracker:
    """Runs a belief filter. Give it every evidence of a run, in order and from number 0.

    `make_filter` takes the place of the filter that the parameters name.
    """

    def __init__(
        self, task: Task, parameters: Parameters, *, make_filter: FilterMaker | None = None
    ) -> None:
        self.model = HumanModel(task, parameters)
        self._make_filter = make_filter or find_filter(task, parameters.filter)
        check_maker("make_filter", self._make_filter)
        self.filter: BeliefFilter | None = None  # made at the first evidence
        self._search = VariantSearch(self.model)
        self._last: Situation | None = None
        self._dictated = ""
        # Its times are in nanoseconds, on a clock that stands still in the run's pauses.
        self._now = self._then = 0  # of this evidence, and of the one before
        self._stepped_at: int | None = None
        self._ticked = False  # whether an idle tick has come since the last step
        self._unread: list[tuple[Reading, int, float]] = []  # each with its stamp and reading time
        self._no_aspects = np.zeros(len(task.aspects), np.bool_)
        self._hints = {h.name: Disclosure(h.aspects, h.reliability) for h in task.hints}

    def update(self, evidence: Evidence) -> Situation:
        """What is known after this evidence. Earlier situations stay as they are."""
        return self.update_with(evidence, self._run_filter)

    def fork(self) -> "Tracker":
        """An independent copy, to ask what further evidence would imply. Only the bank has one."""
        if not isinstance(self.filter, Bank):
            raise InputError("Only a tracker of the filter bank forks, after its first evidence.")
        other = copy(self)
        other.filter, other._search = self.filter.fork(), self._search.fork()
        return other

    def _run_filter(self, seen: Observation) -> Posterior:
        if self.filter is None:
            self.filter = self._make_filter(self.model, seen.after)
        posterior = self.filter.update(seen)
        if posterior.latents and self.model.parameters.variants:  # only the bank has latents
            self._search.update(seen, posterior.surprise)
        return with_variants(posterior, self._search, seen.after)

    def update_with(
        self, evidence: Evidence, infer: Callable[[Observation], Posterior]
    ) -> Situation:
        """As `update`, with `infer` in place of the filter."""
        seen = self._observe(evidence)
        posterior = infer(seen)
        unexplained = self._last.unexplained if self._last else 0.0
        if seen.choice == seen.press != NOTHING:
            offered = int(np.count_nonzero(self.model.offered(seen.before)))
            unexplained = unexplained_after(unexplained, posterior.surprise, offered)
        known, suspicion = self._knowledge(evidence, seen), self._search.suspicion
        self._last = Situation(
            self.model, evidence, seen, posterior, *known, unexplained, suspicion
        )
        return self._last

    def _knowledge(self, evidence: Evidence, seen: Observation) -> tuple[Knowledge, Knowledge]:
        """What she could know after the evidence, and before it."""
        task, actor = self.model.task, evidence.actor
        known = self._last.knowledge if self._last else knowledge_at_start(task, seen.before)
        if not actor:
            return known, known
        action = EVENT if actor == WORLD else task.action_number(actor, evidence.action)
        return known.after(actor, action, seen.after), known

    def update_or_raise(self, evidence: Evidence) -> Situation:
        """For estimates that need every situation. Raises `InputError` where a plug-in fails."""
        situation = self.update(evidence)
        if situation.failure:
            raise InputError(f"{situation.failure} Nothing can be estimated until that is mended.")
        return situation

    def _observe(self, evidence: Evidence) -> Observation:
        task, parameters, last = self.model.task, self.model.parameters, self._last
        passed = evidence.stamp - last.evidence.stamp if last else 0
        passed -= min(round(evidence.paused * NANOSECONDS), max(passed, 0))
        self._then, self._now = self._now, self._now + passed
        after = task.encode(evidence.state)
        before = last.truth if last else after
        expected, in_doubt = before, self._no_aspects
        self._dictated = evidence.dictated or self._dictated
        choice = press = NOTHING
        if evidence.actor == HUMAN:
            press = task.action_number(HUMAN, evidence.action)
            expected, in_doubt = happened(task, before, press, after)
            # Doing as she was told says nothing about her belief.
            choice = NOTHING if evidence.action == self._dictated else press
            self._dictated = ""
        elif not evidence.actor and task.wait is not None and self._chose_to_wait(evidence):
            choice = task.wait
        elif evidence.actor == WORLD:  # it has taken the card down
            self._dictated = ""
        if evidence.actor and (evidence.actor != WORLD or self._stepped_at is not None):
            self._stepped_at = self._now
        if not evidence.glance:
            self._ticked = not evidence.actor
        changed = _noticeable(expected, after, in_doubt, shown(task), task.covered(after))
        names = [name for name in evidence.hints if name not in EMPTY_HINTS]
        heard: tuple[Disclosure, ...] = ()
        if evidence.said or evidence.read_aloud:
            names = list((Counter(names) - Counter(evidence.said)).elements())  # the cards
            heard = self._heard(evidence, before)
        readings: tuple[Reading, ...] = ()
        if parameters.await_reading:  # a sentence that is over needs no more time
            readings = (*self._readings(names, before), *map(Reading, heard))
        return Observation(
            before=before,
            hints=tuple(self._hint(name, before) for name in names) + heard,
            looks=self._looks(evidence, before),
            previous=last.last_press if last else NOTHING,
            choice=choice,
            press=press,
            after=after,
            changes=Disclosure(changed, self._notice(evidence)),
            seed=parameters.seed,
            number=evidence.number,
            readings=readings,
            glance=evidence.glance,
            seconds=max(passed, 0) / NANOSECONDS,
        )

    def _chose_to_wait(self, tick: Evidence) -> bool:
        """A pause is one choice, not many, until it has become a stall.

        With offers, the helper reads a stall instead. Before the first step she may not be there.
        """
        parameters = self.model.parameters
        if tick.glance or self._stepped_at is None:
            return False
        seconds, stall = (self._now - self._stepped_at) / NANOSECONDS, parameters.stall_seconds
        stalled = stall <= seconds < LONGEST_STALL * stall and not parameters.offers
        return not self._ticked or stalled

    def _hint(self, name: str, truth: States) -> Disclosure:
        if name != EVERYTHING:
            return self._hints[name]
        matters, told = self.model.task.matters(truth), np.zeros(len(truth), np.bool_)
        for hint in self._hints.values():
            told[hint.aspects] |= matters[hint.aspects].any()
        return Disclosure(np.flatnonzero(told), USUAL_RELIABILITY)

    def _heard(self, evidence: Evidence, truth: States) -> tuple[Disclosure, ...]:
        """Each whole sentence is a chance of its own, also if its card was one."""
        share, silent = self.model.parameters.voice_reliability, (*EMPTY_HINTS, NEXT_ACTION)
        spoken = (*evidence.said, *evidence.read_aloud)
        hints = (self._hint(name, truth) for name in spoken if name not in silent)
        return tuple(Disclosure(hint.aspects, share * hint.chance) for hint in hints)

    def _readings(self, names: list[str], truth: States) -> tuple[Reading, ...]:
        """A hint answers an evidence, so its reading time runs from the last one."""
        task, since = self.model.task, self._then
        unread = [each for each in self._unread if each[0].now < 1]
        for name in names:
            seconds = usual = self.model.parameters.hint_seconds
            if hint := next((each for each in task.hints if each.name == name), None):
                seconds = reading_time(task.hint_text(hint, truth), hint.seconds or usual)
            unread.append((Reading(self._hint(name, truth), now=0.0), since, seconds))
        self._unread = []
        for last, stamp, seconds in unread:
            share = min(max((self._now - stamp) / NANOSECONDS / seconds, last.now), 1.0)
            self._unread.append((Reading(last.hint, last.now, share), stamp, seconds))
        return tuple(reading for reading, _, _ in self._unread)

    def _notice(self, evidence: Evidence) -> float:
        """The chance that she knows what just changed. Watching the arm reach tells her."""
        parameters = self.model.parameters
        if evidence.actor != ROBOT:
            return parameters.notice
        seconds = evidence.arm_attention
        seen = 1 - (1 - evidence.arm_revealed) * exp(-parameters.gaze_rate * seconds)
        return parameters.notice + (1 - parameters.notice) * seen

    def _looks(self, evidence: Evidence, before: States) -> tuple[Disclosure, ...]:
        task, parameters = self.model.task, self.model.parameters
        blind, rate = parameters.blind_share * evidence.blind, parameters.gaze_rate
        regions = zip(task.regions, task.visible(before).tolist(), evidence.attention, strict=False)
        looks = [
            Disclosure(region.aspects, chance)
            for region, visible, seconds in regions
            if visible and (chance := -expm1(-rate * (seconds + blind))) > LEAST_LOOK
        ]
        return tuple(looks)


@compiled
def _noticeable(
    expected: States, after: States, in_doubt: Bools, shown: Bools, covered: Bools
) -> Ints:
    """The aspects that she must look at to know, unless a region's cover hides them."""
    aspects, count = np.empty(len(after), np.int64), 0
    for j in range(len(after)):
        aspects[count] = j
        count += (after[j] != expected[j] or (in_doubt[j] and shown[j])) and not covered[j]
    return aspects[:count]


def unexplained_after(before: float, surprise: float, offered: int) -> float:
    """The chance that no belief accounts for her: the filter against a uniform choice, by Bayes."""
    chance = before * (1 - STOPS) + (1 - before) * STARTS
    uniform = chance * min(exp(min(surprise, 100)) / offered, MOST_ODDS)
    return uniform / (uniform + 1 - chance)
