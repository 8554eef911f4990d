"""Check a task's form and compile it to arrays."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from tomcom_ros.core.parameters import Parameters, names_file
from tomcom_ros.core.records import (
    EVERYTHING,
    HUMAN,
    NEXT_ACTION,
    OFFER,
    OUTCOME,
    ROBOT,
    SILENCE,
    WARNING,
)
from tomcom_ros.files.document import MistakeError, Place, at
from tomcom_tasks.format.actions import action_cases, outcome_names
from tomcom_tasks.format.cases import Vocabulary, check_order, check_sum, number, numbered
from tomcom_tasks.format.events import compile_clock, compile_events
from tomcom_tasks.format.form import AnyOf, AspectForm, HabitForm, HintForm, TaskForm
from tomcom_tasks.format.senses import compile_senses
from tomcom_tasks.model.arrays import Ints
from tomcom_tasks.model.parts import UNKNOWN, WAIT, Action, Aspect, Habit, HintDefinition, Region
from tomcom_tasks.model.rules import Case, pack
from tomcom_tasks.model.task import Solver, Task
from tomcom_tasks.screen.appearance import Appearance, keyboard_key
from tomcom_tasks.screen.wording import check_blanks, language_tag

# The concentration of a belief for which the file gives no prior: she knows the start.
CERTAIN = 1000.0
FALSE_RULE = 0.2  # chance that she has a rule wrong for which the file has a hint and no prior
FLASH_SECONDS = 1.0


def compile_task(form: TaskForm, text: str, solve: Solver, pictures: Mapping[str, str]) -> Task:
    """Raises `MistakeError` at the first name or number that cannot be right."""
    return _Compiler(form, pictures).task(text, solve)


class _Compiler:
    def __init__(self, form: TaskForm, pictures: Mapping[str, str]) -> None:
        self.form = form
        self.appearance = Appearance(form, pictures)
        for name, aspect in form.aspects.items():
            value, count = Counter(aspect.values).most_common(1)[0]
            if count > 1:
                place = ("aspects", name, "values")
                raise MistakeError(place, f"'{value}' stands twice. Remove one.")
        self.names = Vocabulary({name: a.values for name, a in form.aspects.items()})
        self.actions = self._actions()

    def task(self, text: str, solve: Solver) -> Task:
        form, sizes, appearance = self.form, self.names.sizes, self.appearance
        actions = tuple(self.actions)
        action_rules = pack(list(self.actions.values()), sizes)
        event_rules = compile_events(form, self.names)
        clock, clock_rules = compile_clock(form, self.names, appearance)
        changing = {j for r in (action_rules, event_rules, clock_rules) for j in r.effect_target}
        start = [self._start(j, name, a) for j, (name, a) in enumerate(form.aspects.items())]
        aspects = tuple(
            self._aspect(j, name, aspect, start[j], fixed=j not in changing)
            for j, (name, aspect) in enumerate(form.aspects.items())
        )
        goal = self._any_of(form.goal, ("goal",))
        hers = {a.name: cases for a, cases in self.actions.items() if a.actor == HUMAN}
        senses, sense_rules = compile_senses(form, self.names, appearance, hers, goal)
        relevance = [
            self._any_of(aspect.matters_when, ("aspects", name, "matters_when"))
            for name, aspect in form.aspects.items()
        ]
        views = [self._any_of(r.when, ("regions", n, "when")) for n, r in form.regions.items()]
        return Task(
            name=form.name,
            description=form.description,
            text=text,
            parameters=self._parameters(),
            aspects=aspects,
            actions=actions,
            outcome_names=outcome_names(self.actions.values(), appearance),
            clock=clock,
            senses=senses,
            regions=tuple(
                Region(n, appearance.label(n, r.label), box, self._numbers(r.shows, ("regions", n)))
                for (n, r), box in zip(form.regions.items(), appearance.boxes(), strict=True)
            ),
            hints=tuple(self._hint(name, hint) for name, hint in form.hints.items()),
            habits={name: self._habit(name, habit) for name, habit in form.habits.items()},
            view=form.view,
            language=language_tag(form.language),
            words=appearance.words,
            pictures=appearance.pictures,
            start=np.array(start, np.int16),
            turn_cost=form.turn_cost,
            event_limit=form.events.limit,
            action_rules=action_rules,
            sense_rules=sense_rules,
            event_rules=event_rules,
            clock_rules=clock_rules,
            region_rules=pack(views, sizes),
            goal_rule=pack([goal], sizes),
            relevance_rules=pack(relevance, sizes),
            cost_rules=pack([self._costs(name) for name in form.hints], sizes),
            solve=solve,
        )

    def _numbers(self, aspects: Sequence[str], place: Place) -> Ints:
        return np.array([self.names.aspect(name, place) for name in aspects], np.int64)

    def _any_of(self, conditions: AnyOf, place: Place) -> list[Case]:
        tests = [self.names.tests(c, (*place, i)) for i, c in enumerate(conditions)]
        return self.names.possible([Case(each, result=1) for each in tests], place)

    def _start(self, j: int, name: str, aspect: AspectForm) -> int:
        start = aspect.values[0] if aspect.start is None else aspect.start
        return self.names.value(j, start, ("aspects", name, "start"))

    def _aspect(self, j: int, name: str, form: AspectForm, start: int, fixed: bool) -> Aspect:
        place = ("aspects", name, "prior")
        if form.prior and form.known:
            raise MistakeError(place, "A known aspect has no prior. Remove one of the two.")
        for key in ("unsure", "fades_after"):
            if getattr(form, key) and (form.known or UNKNOWN in form.values):
                clash = "is known" if form.known else f"lists the value '{UNKNOWN}'"
                message = f"An aspect that {clash} has no '{key}'. Remove one of the two."
                raise MistakeError(("aspects", name, key), message)
        # A family says itself what she may not know.
        usual = 0.0 if self.form.family else None
        prior = np.zeros(len(form.values))
        prior[start] = not form.prior
        if fixed and not (form.prior or form.known) and self._is_hinted(name):
            prior = np.where(prior, 1 - FALSE_RULE, FALSE_RULE / (len(prior) - 1))
        for value, chance in form.prior.items():
            prior[self.names.value(j, value, (*place, value))] = chance
        check_sum(prior.sum(), place)
        spread = float(np.count_nonzero(prior)) if prior.max() < 1 else CERTAIN
        return Aspect(
            name=name,
            label=self.appearance.label(name, form.label),
            values=tuple(form.values),
            known=form.known,
            fixed=fixed,
            prior=prior / prior.sum(),
            concentration=form.concentration or spread,
            drift=form.drift,
            value_labels=self.appearance.value_labels(name),
            unsure=usual if form.unsure is None else form.unsure,
            fading=1 / form.fades_after if form.fades_after else usual,
            suspect=usual,
        )

    def _is_hinted(self, name: str) -> bool:
        """A hint about a rule would be pointless if nobody could have it wrong."""
        hinted = any(name in hint.about for hint in self.form.hints.values())
        return hinted and not self.form.family and len(self.form.aspects[name].values) > 1

    def _actions(self) -> dict[Action, list[Case]]:
        if WAIT in self.form.actions:
            raise MistakeError(("actions", WAIT), "This name is taken. Write 'wait: true' on top.")
        for name in self.form.actions:
            if name.startswith(OUTCOME):
                cure = f"Choose one that does not begin with '{OUTCOME}'."
                raise MistakeError(("actions", name), f"This name is taken. {cure}")
        hers, robots = self._actions_of(HUMAN), self._actions_of(ROBOT)
        if not hers:
            raise MistakeError(("actions",), "The person has no action. Give her one.")
        # Beside a robot, she must be able to leave the next move to it.
        wait = {Action(WAIT, HUMAN, WAIT, ""): [Case({})]} if self.form.wait or robots else {}
        return hers | wait | robots

    def _actions_of(self, actor: str) -> dict[Action, list[Case]]:
        actions = {}
        for name, forms in self.form.actions.items():
            own = [(i, form) for i, form in enumerate(forms) if form.who in (actor, "both")]
            if len(own) > 1:
                raise MistakeError(("actions", name), f"The {actor} has this twice. Remove one.")
            for i, form in own:
                key = keyboard_key(form.key, ("actions", name, i, "key")) if actor == HUMAN else ""
                action = Action(name, actor, self.appearance.label(name, form.label), key)
                actions[action] = action_cases(self.form, self.names, form, ("actions", name, i))
        return actions

    def _hint(self, name: str, hint: HintForm) -> HintDefinition:
        if name in (SILENCE, NEXT_ACTION, WARNING, EVERYTHING, OFFER):
            raise MistakeError(("hints", name), "This name is taken. Choose another.")
        aspects = self._numbers(hint.about, ("hints", name, "about"))
        check_blanks(hint.text, hint.about, ("hints", name, "text"))
        seconds = hint.seconds or (FLASH_SECONDS if hint.style == "flash" else None)
        return HintDefinition(name, hint.text, hint.reliability, aspects, seconds, hint.style)

    def _costs(self, hint: str) -> list[Case]:
        place = ("hints", hint, "cost")
        check_order([case.when for case in self.form.hints[hint].cost], place)
        cases = [
            Case(self.names.tests(case.when, (*place, i, "when")), result=case.cost)
            for i, case in enumerate(self.form.hints[hint].cost)
        ]
        return self.names.disjoint([*cases, Case({}, result=1.0)], place)

    def _habit(self, name: str, habit: HabitForm) -> Habit:
        hers = numbered(action.name for action in self.actions if action.actor == HUMAN)
        favours = np.zeros((len(hers), len(hers)))
        for previous, following in habit.after.items():
            place, what = ("habits", name, "after", previous), "one of the person's actions"
            row, *columns = (number(each, hers, what, place) for each in (previous, *following))
            favours[row, columns] += 1
        return Habit(habit.weight, favours)

    def _parameters(self) -> Parameters:
        parameters = Parameters()
        for key, value in self.form.parameters.items():
            if names_file(key, value):
                cure = "Give it with --set or --params."
                raise MistakeError(("parameters", key), f"A task cannot name this file. {cure}")
            with at("parameters", key):
                parameters = parameters.changed({key: value})
        return parameters
