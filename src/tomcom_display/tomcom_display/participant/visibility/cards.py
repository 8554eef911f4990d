"""What she may see of a task that is drawn as cards. The other screens override parts of it."""

from collections.abc import Mapping
from typing import Any

from tomcom_display.participant.scene import covered, sensed
from tomcom_ros.core.records import Step, TaskState
from tomcom_tasks.checks.review import uncertain_aspects
from tomcom_tasks.model.rules import tested
from tomcom_tasks.model.task import Task

Values = dict[str, str]  # by the aspect's name


def named(state: TaskState) -> Values:
    return dict(zip(state.aspects, state.values, strict=True))


def _in_view(task: Task) -> set[int]:
    """The aspects in regions. Without regions, all but those of which she is meant to be unsure."""
    if placed := {j for region in task.regions for j in region.aspects.tolist()}:
        return placed
    hidden = {j for j, a in enumerate(task.aspects) if a.fixed or a.prior[task.start[j]] < 1}
    hidden |= {j for sense in task.senses for j in sense.shown}
    if read := {j for sense in task.senses if sense.texts for j in sense.aspects.tolist()}:
        hidden |= read & uncertain_aspects(task).keys()
    return set(range(len(task.aspects))) - _with_copies(task, hidden)


def _coverable(task: Task) -> set[int]:
    """The aspects that are only in regions with a condition."""
    always: set[int] = set()
    sometimes: set[int] = set()
    for r, region in enumerate(task.regions):
        (sometimes if len(tested(task.region_rules, r)) else always).update(region.aspects.tolist())
    return sometimes - always


def _with_copies(task: Task, hidden: set[int]) -> set[int]:
    """These aspects, and those that a rule sets from one of them, unless she knows them."""
    copies = {
        pair
        for rules in (task.action_rules, task.event_rules, task.clock_rules)
        for pair in zip(rules.effect_source.tolist(), rules.effect_target.tolist(), strict=True)
    }
    found: set[int] = set()
    while new := {j for j in hidden - found if not task.known[j]}:
        found |= new
        hidden = {target for source, target in copies if source in new}
    return found


class Visibility:
    """Her page always gets the `open` aspects, and any other only while something uncovers it.

    With `play`, she presses the buttons on the page.
    """

    timed = False  # whether `wait` can change what she sees

    def __init__(self, task: Task, *, play: bool) -> None:
        self.task, self._play = task, play
        self.view: Mapping[str, Any] = {"hide_score": bool(task.view.get("hide_score"))}
        self.senses = [sense for sense in task.senses if sense.texts]
        in_view = _in_view(task)
        self.coverable = _coverable(task)
        shown = {*in_view, *task.known.nonzero()[0].tolist()} - self.coverable
        self.open = [task.aspects[j].name for j in sorted(shown)]
        self.marked: list[str] = []  # hidden aspects whose values' labels the page needs anyway
        self._fixed = {aspect.name for aspect in task.aspects if aspect.fixed}

    def uncovered(self, state: TaskState) -> Values:
        """What she sees now without a hint, besides the open aspects."""
        task, values = self.task, named(state)
        hidden = task.covered(task.encode(state.values))
        names = [task.aspects[j].name for j in sorted(self.coverable) if not hidden[j]]
        return {name: values[name] for name in names + sensed(task, state.values)["aspects"]}

    def extras(self, state: TaskState) -> dict[str, object]:
        """What the painter draws besides values."""
        return {
            "sensed": sensed(self.task, state.values),
            "covered": covered(self.task, state.values),
        }

    def subjects(self) -> dict[str, object]:
        """Further subjects for both pages, which each step may change."""
        return {}

    def shows_score(self, state: TaskState) -> bool:
        return state.done or not self.view["hide_score"]

    def lasting(self, told: Values, then: TaskState, now: TaskState) -> Values:
        """Of what a hint told `then`, what may still be drawn in its place `now`.

        All that could have changed is removed, so that the removal does not reveal a change.
        """
        return {n: value for n, value in told.items() if n in self._fixed or now.step == then.step}

    def card(self, told: Values) -> dict[str, object]:
        """What the painter needs for a hint's card besides values."""
        return {}

    def step(self, step: Step, *, past: bool) -> None:
        """A `past` step is from before the display started."""

    def wait(self, seconds: float) -> None:
        """So much time has passed outside a pause."""
