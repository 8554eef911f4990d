"""A user's policy, with its decisions checked: a plug-in behind a guard, or the caller's own."""

from collections.abc import Callable
from functools import partial
from math import isnan
from numbers import Real

from tomcom_inference import Situation
from tomcom_planner.gate.hints import possible_hints
from tomcom_planner.policies.interface import SILENT_OPTION, PolicyMaker, silence
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import OFFER, SILENCE, Decision, Option
from tomcom_ros.plugins.guard import Guard
from tomcom_ros.plugins.registry import ContractError, check_maker, printable
from tomcom_tasks.model.task import Task


class GuardedPolicy:
    """For the situations of one run. Where the policy fails, the decision is silence.

    After a hang or an exit, it is made anew.
    """

    def __init__(self, name: str, make: PolicyMaker) -> None:
        self._title, self._make = f"The policy '{name}'", make
        self._guard: Guard[Decision] | None = None

    @property
    def failure(self) -> str:
        return self._guard.failure if self._guard else ""

    def decide(self, situation: Situation, parameters: Parameters) -> Decision:
        if self._guard is None:
            situation.awareness()  # solves and compiles here, outside the policy's time limit
            task, seconds = situation.task, parameters.plugin_seconds
            start = partial(_start, self._make, task)
            self._guard = Guard(self._title, task.text, start, seconds, (task, situation.model))
        counts = not situation.evidence.glance
        return self._guard.call(situation, parameters, counts=counts) or silence(self.failure)


class OwnPolicy:
    """Runs in the caller's process, where its state can be read and its errors are raised."""

    def __init__(self, make: PolicyMaker, task: Task) -> None:
        check_maker("make_policy", make)
        policy = make()
        self.name = type(policy).__name__
        self._decide = _start(lambda: policy, task)

    def decide(self, situation: Situation, parameters: Parameters) -> Decision:
        try:
            return self._decide(situation, parameters)
        except ContractError as error:
            raise InputError(f"The policy {self.name} gave {error}.") from None


def _start(make: PolicyMaker, task: Task) -> Callable[..., Decision]:
    policy = make()
    possible = {(name, action) for name, action in possible_hints(task) if name != OFFER}
    return lambda *arguments: _checked(policy.decide(*arguments), possible)


def _checked(decision: object, possible: set[tuple[str, str]]) -> Decision:
    """Only the fields that are a policy's to fill, in plain types."""
    if not isinstance(decision, Decision):
        raise ContractError(f"{type(decision).__name__} in place of a Decision")
    hint, action = _text(decision.hint, "hint"), _text(decision.action, "action")
    if hint and (hint, action) not in possible:
        cure = "; for silence, leave `hint` empty" if hint == SILENCE else ""
        raise ContractError(f"the hint '{f'{hint} {action}'.strip()}', which the task lacks{cure}")
    options = tuple(map(_option, decision.options)) or (SILENT_OPTION,)
    return Decision(
        hint=hint, action=hint and action, options=options, reason=_text(decision.reason, "reason")
    )


def _option(option: object) -> Option:
    if not isinstance(option, Option):
        raise ContractError(f"{type(option).__name__} in place of an Option")
    value: object = option.value
    if not isinstance(value, Real) or isnan(value):
        raise ContractError(f"{value!r} as the value of the option '{option.name}'")
    return Option(name=_text(option.name, "option's name"), value=float(value))


def _text(text: object, what: str) -> str:
    if not isinstance(text, str):
        raise ContractError(f"{text!r} as the {what}, which must be a text")
    return printable(text)
