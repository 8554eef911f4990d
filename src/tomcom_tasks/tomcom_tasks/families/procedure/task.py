"""A procedure as a task: what its presses cost, when it is over, and its wording."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tomcom_ros.core.records import HUMAN, ROBOT
from tomcom_ros.files.document import validate
from tomcom_tasks.families.procedure.form import ProcedureForm
from tomcom_tasks.families.procedure.structure import Kind, Procedure
from tomcom_tasks.families.procedure.values import ProcedureValues
from tomcom_tasks.families.procedure.variants import ProcedureVariants
from tomcom_tasks.families.procedure.wording import Wording
from tomcom_tasks.model.arrays import Bools, Floats, Ints, States
from tomcom_tasks.model.memo import memoised
from tomcom_tasks.model.parts import HintDefinition, OrderedStep, Region
from tomcom_tasks.model.task import Outcomes, Task
from tomcom_tasks.model.variants import NearVariants


@dataclass(frozen=True, eq=False, repr=False)
class ProcedureTask(Task):
    """The rules cannot say what a press costs: a step's k orderings would need 3^k cases."""

    screen = "procedure"
    screen_margins = (0.0, 0.0)  # the buttons lie in the regions, and the hints below them
    takes_late_presses = True
    plans_rules_apart = True
    priced_by_rules = False
    allows_checks = False  # only a mistake makes its senses show anything

    procedure: Procedure
    wording: Wording

    @cached_property
    def _values(self) -> ProcedureValues:
        return ProcedureValues(self.procedure, self)

    @cached_property
    def near_variants(self) -> NearVariants:
        return ProcedureVariants(self, self.procedure)

    @memoised
    def done(self, states: States) -> Bools:
        """If she takes a step for needless, she believes the task over without it."""
        return self._values.appraise(states, range(0)).finished

    @memoised
    def q_values(self, states: States, actor: str = HUMAN) -> Floats:
        """After the end, declaring it is free and any other press costs."""
        return self._values.appraise(states, self.actions_of(actor)).q

    def steps(self, states: States, actions: Ints) -> tuple[States, Floats, Bools]:
        after, _, offered = super().steps(states, actions)
        span = range(actions.min(), actions.max() + 1)
        *_, costs, ends = self._values.appraise(states, span, priced=True)
        return after, (self._values.reward * ends - costs).T[actions - span.start], offered

    def next_states(self, states: States, action: int) -> tuple[States, Bools]:
        after, _, offered = super().steps(states, np.array([action]))
        return after[0], offered[0]

    def outcomes(self, states: States, action: int) -> Outcomes:
        rows, chances, after, _ = super().outcomes(states, action)
        now = self._values.appraise(states, range(action, action + 1), priced=True)
        over = now.finished[rows]
        after[over] = states[rows[over]]
        rewards = self._values.reward * (self.done(after) & ~over) - now.costs[rows, 0]
        return Outcomes(rows, chances, after, rewards)

    def robot_goes_on(self, state: States, action: int) -> bool:
        """The button stays lit when she does the step herself, but a press would be a repeat."""
        return action in self.best_actions(state, ROBOT)

    def request(self, state: States) -> str:
        """The robot asks for a tool of hers, if nothing else can go on until she puts one back."""
        names = (self.actions[a].name for a in self.best_actions(state, HUMAN) if a != self.wait)
        moves = [self.procedure.moves[name] for name in names]
        stuck = {move.kind for move in moves} == {Kind.RETURN}
        if not stuck or len(self.best_actions(state, ROBOT)):
            return ""
        return self.wording.request(moves[0].subject)

    def hint_text(self, hint: HintDefinition, state: States) -> str:
        values = self.by_name(self.decode(state))
        return self.wording.hint(hint, values, super().hint_text(hint, state))

    def drawn_boxes(self, region: Region) -> Floats:
        return np.array([region.box])

    def reads_and_writes(self, action: int) -> tuple[set[int], set[int]]:
        """What a step costs depends on the steps before it, too."""
        reads, writes = super().reads_and_writes(action)
        move = self.procedure.moves.get(self.actions[action].name)
        after = self.procedure.steps[move.subject].after if move and move.kind == Kind.DO else ()
        return reads | {j for j, a in enumerate(self.aspects) if a.name in after}, writes

    def ordered_steps(self) -> list[OrderedStep]:
        return self.wording.steps()

    def with_rule(self, name: str, value: str) -> str:
        steps = self.procedure.form.model_dump(exclude_unset=True)["steps"]
        for step in self.procedure.steps.values():
            own = steps[step.name]
            if name in (choice.aspect for choice in step.choices):
                variants = own["choices"]
                if isinstance(variants, dict):
                    variants = variants[name.removeprefix(f"{step.name}.")]
                variants.insert(0, variants.pop(variants.index(value)))
                return self.rewritten(steps=steps)
            for earlier in (each for each in step.after if name == step.ordering(each)):
                own["after"] = [each for each in step.after if each != earlier]
                if isinstance(early := own.get("priors", {}).get("early"), dict):
                    early.pop(earlier, None)
                return self.rewritten(steps=steps)
        return super().with_rule(name, value)

    def sketch(self) -> str:
        return "\n".join(self.wording.instructions())

    def briefing(self) -> list[str]:
        heading = "The screen does not show the order or the right variants, so learn them here:"
        return [heading, *(f"  {line}" for line in self.wording.instructions())]


def procedure_task(task: Task) -> ProcedureTask:
    procedure = Procedure(validate(ProcedureForm, task.view["procedure"]))
    wording = Wording(procedure, task)
    actions = tuple(replace(action, label=wording.action(action)) for action in task.actions)
    return ProcedureTask.of(
        task, procedure=procedure, wording=wording, actions=actions, view=wording.view()
    )
