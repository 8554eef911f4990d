"""What a wizard can say."""

from dataclasses import replace
from string import ascii_lowercase

from tomcom_planner.gate.hints import make_hint
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import WIZARD, Hint
from tomcom_tasks import Task
from tomcom_tasks.model.arrays import States


def hotkeys(task: Task) -> dict[str, str]:
    """By hint. They stay the same all through a study, so that the wizard can learn them."""
    keys = [*"1234567890", *"qwertyuiop", *"asdfghjkl", *"zxcvbnm", *ascii_lowercase.upper()]
    return {hint.name: keys[i] if i < len(keys) else "" for i, hint in enumerate(task.hints)}


def wizard_hint(
    task: Task, parameters: Parameters, name: str, truth: States, step: int, stamp: int
) -> Hint:
    """Just as the planner would word and time it, so that she cannot tell who speaks."""
    return replace(
        make_hint(task, name, "", truth, parameters),
        stamp=stamp,
        id=f"{WIZARD}-{stamp}-{step}",
        source=WIZARD,
        step=step,
        reason="The wizard chose it.",
    )
