"""A simulated person whose false beliefs are none of those that the task file lists."""

import json
from copy import deepcopy
from dataclasses import replace
from functools import lru_cache
from itertools import product

import numpy as np

from tomcom_ros.core.records import HUMAN, Step
from tomcom_ros.files.document import Document
from tomcom_sim.people.person import Person, Traits
from tomcom_tasks import Task, parse_task
from tomcom_tasks.families.kitchen.menu import FORMS
from tomcom_tasks.format.pictures import copies_in
from tomcom_tasks.model.arrays import Ints, States

OWN_VARIANTS = 2  # of each recipe


def unlisted(traits: Traits, task: Task, start: States, random: np.random.Generator) -> Person:
    """In a kitchen she has recipes of her own. In any other task she mixes up two actions."""
    if own := _own_kitchen(task):
        return Person(traits, own, own.encode(task.decode(start)), random)
    return MixedUp(traits, task, start, random)


@lru_cache(maxsize=4)
def _own_kitchen(task: Task) -> Task | None:
    """The same kitchen with other variants. They never change, so that it is solved only once."""
    if "recipes" not in task.view:
        return None
    data = Document(task.text, task.name).data | {"recipes": deepcopy(task.view["recipes"])}
    recipes, random = data["recipes"].values(), np.random.default_rng(0)
    listed = [s for each in recipes for s in (each["stack"], *each["variants"].values())]
    for recipe in recipes:
        near = [s for s in _near(recipe["stack"], list(data["ingredients"])) if s not in listed]
        chosen = [near[i] for i in random.permutation(len(near))[:OWN_VARIANTS]]
        recipe["variants"] = {", ".join(stack): stack for stack in chosen}
    text = json.dumps(data | {"false_recipe": 0.5}, ensure_ascii=False)
    text += "\n" + copies_in(task.text)
    return parse_task(text, f"{task.name} (as 'unlisted' takes it)")


def _near(stack: list[str], ingredients: list[str]) -> list[list[str]]:
    """Each stack in which one item has another ingredient, or another form."""
    forms = ["", *(f"{form} " for form in FORMS)]
    parts = {form + name: (form, name) for form, name in product(forms, ingredients)}
    return [
        [*stack[:i], other, *stack[i + 1 :]]
        for i, item in enumerate(stack)
        for other, (form, name) in parts.items()
        if (form == parts[item][0]) != (name == parts[item][1])
    ]


class MixedUp(Person):
    """She has a rule wrong in a way that no value describes: it calls for another action.

    The mix-up takes shape at the first press that depends on the rule. She repeats it whenever
    she means that press, until she learns the rule.
    """

    def __init__(
        self, traits: Traits, task: Task, start: States, random: np.random.Generator
    ) -> None:
        rules = [j for j, a in enumerate(task.aspects) if a.fixed and not a.known]
        self._wrong: set[int] = set(random.permutation(rules)[: traits.false_beliefs].tolist())
        self._instead: dict[int, tuple[str, str]] = {}  # rule: what she means, and what she does
        super().__init__(replace(traits, false_beliefs=0), task, start, random)

    def _learn(self, aspects: Ints) -> None:
        super()._learn(aspects)
        self._wrong -= set(aspects.tolist())

    def watch(self, step: Step) -> None:
        if step.actor == HUMAN and self.mixed_up is not None:
            self._think_again()  # it did not do what she expected
        super().watch(step)

    def act(self) -> str | None:
        dictated, meant = self._dictated, super().act()
        self.mixed_up = None
        if meant is None or meant == dictated:
            return meant
        task, truth = self.task, self._truth
        for j in sorted(self._wrong & set(np.flatnonzero(task.matters(truth)).tolist())):
            offered = task.offered(truth[None])[0, task.actions_of(HUMAN)]
            errors = np.flatnonzero(offered & (task.losses(truth, HUMAN) > 0))
            names = [task.actions[a].name for a in errors if a != task.wait]
            if names and j not in self._instead and self._depends(meant, j):
                self._instead[j] = meant, names[self._random.integers(len(names))]
            if j in self._instead and self._instead[j][0] == meant and self._instead[j][1] in names:
                self.mixed_up = j
                return self._instead[j][1]
        return meant

    def _depends(self, action: str, j: int) -> bool:
        """The action is right, and would be wrong with another value of aspect j."""
        task, number = self.task, self.task.action_number(HUMAN, action)
        varied = np.tile(self._truth, (len(task.aspects[j].values), 1))
        varied[:, j] = np.arange(len(varied))
        losses = [task.losses(state, HUMAN)[number] for state in varied]
        return any(losses) and not losses[self._truth[j]]
