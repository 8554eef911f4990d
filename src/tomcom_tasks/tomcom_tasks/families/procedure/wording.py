"""A procedure's buttons, hints and remarks, in the task's own words and labels."""

from collections.abc import Mapping

from tomcom_ros.core.records import HUMAN, ROBOT
from tomcom_tasks.families.procedure import beliefs, screen
from tomcom_tasks.families.procedure.structure import (
    DONE,
    FAILED,
    FINISH,
    SOUND,
    Kind,
    Move,
    Procedure,
)
from tomcom_tasks.format.form import Data
from tomcom_tasks.model.parts import Action, HintDefinition, OrderedStep
from tomcom_tasks.model.task import Task

Values = Mapping[str, str]  # a state, by the aspects' names
NEWS = {DONE: "is_done", FAILED: "has_failed"}
BUTTONS = {Kind.UNDO: "undo", Kind.TAKE: "take", Kind.RETURN: "put_back"}


class Wording:
    def __init__(self, procedure: Procedure, task: Task) -> None:
        self._procedure, self._say = procedure, task.say
        self._aspects = {aspect.name: aspect for aspect in task.aspects}
        self._hints = beliefs.hints(procedure)

    def _label(self, name: str) -> str:
        return self._aspects[name].label

    def _value(self, name: str, value: str) -> str:
        aspect = self._aspects[name]
        return aspect.value_labels[aspect.values.index(value)]

    def _button(self, move: Move) -> str:
        """The text of a button within its card; none for a step without choices."""
        if move.kind != Kind.DO:
            return self._say(BUTTONS.get(move.kind, FINISH))
        choices = zip(self._procedure.steps[move.subject].choices, move.variants, strict=True)
        return ", ".join(self._value(choice.aspect, variant) for choice, variant in choices)

    def action(self, action: Action) -> str:
        """Its label, unless the file's `labels` have given it one."""
        move = self._procedure.moves.get(action.name)
        if not move or action.label != action.name.replace("_", " "):
            return action.label
        parts = [move.subject and self._label(move.subject), self._button(move)]
        return ": ".join(filter(None, parts))

    def view(self) -> Data:
        """What the screen draws. It tells nothing of the order or the right variants."""
        procedure = self._procedure
        cards: Data = {}
        for step in procedure.on_screen:
            cards[step.name] = {
                "tools": step.tools,
                "robot": step.actors != (HUMAN,),
                "fault": step.fault,
                "choices": [choice.aspect for choice in step.choices],
                "buttons": [],
            }
        cards |= {tool: {"tool": True, "buttons": []} for tool in procedure.tools}
        for name, move in procedure.moves.items():
            if move.subject and HUMAN in move.actors:
                button = {"action": name, "kind": move.kind.name.lower(), "variants": move.variants}
                cards[move.subject]["buttons"].append(button | {"text": self._button(move)})
        return {
            "cards": [{"name": name, **card} for name, card in cards.items()],
            "finish": {"action": FINISH, "box": screen.FINISH_BOX},
            "hints": screen.HINTS_BOX,
            "remark": screen.REMARK_BOX,
            "others": list(procedure.form.aspects),
            # The score would show her each mistake.
            "hide_score": not all(step.obvious for step in procedure.steps.values()),
        }

    def hint(self, hint: HintDefinition, values: Values, own: str) -> str:
        """`own` is what the file's text says. A hint that finds a fault also says what to do."""
        if hint.name not in self._hints:
            return own
        word, step, about, earlier = self._hints[hint.name]
        blanks = {
            "step": self._label(step.name),
            "earlier": earlier and self._label(earlier),
            "variant": self._value(about[0], values[about[0]]),
        }
        word = word or NEWS.get(values[step.name], "still_needed")
        text = own if hint.text else self._say(word, **blanks)
        if step.fault in about and values[step.fault] != SOUND:
            return self._say("redo_step", hint=text, **blanks)
        return text

    def remark(self, before: Values, action: str) -> str:
        """What she sees go wrong with a press of hers, if anything."""
        move, steps = self._procedure.moves[action], self._procedure.steps
        if move.kind == Kind.DECLARE:
            return self._say("not_finished")
        if move.kind != Kind.DO:
            return ""
        step = steps[move.subject]
        lacking = [self._label(tool) for tool in step.tools if before[tool] != HUMAN]
        missing = [self._label(earlier) for earlier in step.after if before[earlier] != DONE]
        label = self._label(step.name)
        if before[step.name] == DONE:
            return self._say("is_done", step=label)
        if lacking:
            return self._say("needs_tool", step=label, tool=", ".join(lacking))
        if step.obvious and move.variants != tuple(before[c.aspect] for c in step.choices):
            return self._say("does_not_fit", step=label, variant=self._button(move))
        if step.obvious and missing:
            return self._say("comes_first", step=label, earlier=", ".join(missing))
        return ""

    def request(self, tool: str) -> str:
        return self._say("robot_needs", tool=self._label(tool))

    def steps(self) -> list[OrderedStep]:
        """With notes on the right variants, the tools and the chance of failing."""
        steps = []
        for step in self._procedure.steps.values():
            notes = (
                ", ".join(self._value(c.aspect, c.variants[0]) for c in step.choices),
                f"with the {', '.join(map(self._label, step.tools))}" * bool(step.tools),
                f"fails {100 * step.fails:.3g}% of tries" * bool(step.fails),
            )
            label, who = self._label(step.name), self._procedure.form.steps[step.name].who
            steps.append(OrderedStep(step.name, label, who, step.after, tuple(filter(None, notes))))
        return steps

    def instructions(self) -> list[str]:
        """A line for each step, in an order that is right."""
        lines = []
        for step in self.steps():
            after = [f"after {', '.join(map(self._label, step.after))}"] * bool(step.after)
            notes = [*["the robot's"] * (step.who == ROBOT), *step.notes, *after]
            lines.append(step.label + f": {'; '.join(notes)}" * bool(notes))
        return lines
