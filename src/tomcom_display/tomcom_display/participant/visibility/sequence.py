"""The button task: the graph in a preview, and afterwards the views that she asks for.

The filter takes the press of a view to show what was true at that press. So each such press opens
its view for `SHORTEST_SECONDS` at least, and no view follows later presses.
"""

from dataclasses import dataclass
from math import inf

from tomcom_display.participant.visibility.cards import Values, Visibility, named
from tomcom_ros.core.records import HUMAN, Step, TaskState
from tomcom_tasks.families.buttons.family import VIEWS
from tomcom_tasks.families.buttons.task import SequenceTask

SHORTEST_SECONDS = 0.5
VIEW_OF_ACTION = {f"view_{view}": view for view in VIEWS}


@dataclass
class _RequestedView:
    view: str
    episode: str
    values: Values
    opens: float
    closes: float


class SequenceVisibility(Visibility):
    """With `play`, the page waits out a view's delay before it presses, and sees her let go."""

    timed = True

    def __init__(self, task: SequenceTask, *, play: bool) -> None:
        super().__init__(task, play=play)
        self.view, self.open = task.view, ["episode", "phase"]
        self._settings = task.settings
        self._views: list[_RequestedView] = []
        self._time = 0.0
        self._robot_presses = 0

    def step(self, step: Step, *, past: bool) -> None:
        values = self.task.by_name(step.state)
        if past or values["phase"] != "run":
            return
        self._robot_presses += step.actor != HUMAN and step.action != "go"
        self._views = [each for each in self._views if each.episode == values["episode"]]
        for each in self._views:
            each.closes = min(each.closes, max(self._time, each.opens + SHORTEST_SECONDS))
        if view := VIEW_OF_ACTION.get(step.action):
            self._ask(view, values)

    def _ask(self, view: str, values: Values) -> None:
        settings, shown = self._settings, _shown(view, values)
        # A press that is repeated while its view is due makes no second one.
        self._views = [each for each in self._views if (each.view, each.values) != (view, shown)]
        delay = 0.0 if self._play else getattr(settings.delays, view)
        opens = max([self._time + delay, *(each.closes for each in self._views)])
        closes = inf if self._play else opens + settings.view_seconds
        self._views.append(_RequestedView(view, values["episode"], shown, opens, closes))

    def wait(self, seconds: float) -> None:
        self._time += seconds
        self._views = [each for each in self._views if self._time < each.closes]

    def _current(self, values: Values) -> _RequestedView | None:
        due = (each for each in self._views if each.opens <= self._time < each.closes)
        return next((each for each in due if each.episode == values["episode"]), None)

    def uncovered(self, state: TaskState) -> Values:
        values = named(state)
        if values["phase"] == "preview" and not state.done:
            return _shown("graph", values)
        return current.values if (current := self._current(values)) else {}

    def extras(self, state: TaskState) -> dict[str, object]:
        current = self._current(named(state))
        fresh = current is not None and self._time < current.opens + SHORTEST_SECONDS
        return {
            "look": current and {"view": current.view, "needs_hold": self._play and not fresh},
            "robot_presses": self._robot_presses,
        }

    def shows_score(self, state: TaskState) -> bool:
        """During an episode it would tell her of a wrong press."""
        return state.done or named(state)["phase"] == "preview"

    def lasting(self, told: Values, then: TaskState, now: TaskState) -> Values:
        if named(then)["episode"] != named(now)["episode"]:
            return {}
        return told if now.step == then.step else _shown("graph", told)


def _shown(view: str, values: Values) -> Values:
    if view == "graph":
        return {name: value for name, value in values.items() if name.startswith("exit ")}
    names = ["move"] if view == "robot" else ["node", "last", f"exit {values['node']}"]
    return {name: values[name] for name in names}
