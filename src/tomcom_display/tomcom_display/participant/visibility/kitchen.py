"""The kitchen: a recipe reaches her page only on its hint's card."""

from tomcom_display.participant.visibility.cards import Values, Visibility
from tomcom_ros.core.records import TaskState
from tomcom_tasks.model.task import Task


class KitchenVisibility(Visibility):
    def __init__(self, task: Task, *, play: bool) -> None:
        super().__init__(task, play=play)
        drawn = {key: task.view[key] for key in ("storage", "ingredients", "dishes")}
        self.view, self.senses = {**self.view, **drawn}, []

    def extras(self, state: TaskState) -> dict[str, object]:
        return {}

    def lasting(self, told: Values, then: TaskState, now: TaskState) -> Values:
        """A hidden value is drawn only on its hint's card, so it never goes out of date."""
        return told

    def card(self, told: Values) -> dict[str, object]:
        recipes = self.task.view["recipes"]
        return {
            "recipes": {d: {"stack": recipes[d]["stack"]} for d in recipes if f"recipe_{d}" in told}
        }
