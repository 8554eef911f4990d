"""Near variants of a kitchen's recipes, and what her actions are worth under each."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from tomcom_ros.core.records import HUMAN, ROBOT
from tomcom_tasks.families.kitchen.group import FIRST_ORDER, FIRST_RECIPE, HUMAN_HAND, ROBOT_HAND
from tomcom_tasks.families.kitchen.menu import FORMS, Menu
from tomcom_tasks.families.kitchen.search import HANDS, MEMO_SIZE, actions_left, packed
from tomcom_tasks.model.arrays import TIE, Bools, Floats, Ints, States
from tomcom_tasks.model.task import Task
from tomcom_tasks.model.variants import Description, NearVariants, as_yaml


class Change(NamedTuple):
    name: str
    stack: list[str]


def changes(stack: list[str], ingredients: list[str]) -> Iterator[Change]:
    """One item has another ingredient or form, is missing, or trades places with the next."""
    forms = ["", *(f"{form} " for form in FORMS)]
    parts = {form + name: (form, name) for form, name in product(forms, ingredients)}
    for i, item in enumerate(stack):
        below, above, (form, name) = stack[:i], stack[i + 1 :], parts[item]
        which = f"{item} in layer {i + 1}" if stack.count(item) > 1 else item
        for other in [*(form + each for each in ingredients), *(each + name for each in forms)]:
            yield Change(f"{other} in place of {which}", [*below, other, *above])
        if len(stack) > 1:
            yield Change(f"no {which}", [*below, *above])
        if above:
            yield Change(f"{above[0]} below {which}", [*below, above[0], item, *above[1:]])


class RecipeVariants(NearVariants):
    """Solving them would take a table for each pair of a variant and a recipe.

    So an action's exact value is moved by what the variant changes in a count of the actions left.
    """

    def __init__(self, task: Task, menu: Menu) -> None:
        self._task, self._menu = task, menu
        self._changes: list[tuple[str, Change]] = []
        for name, recipe in menu.recipes.items():
            met = {tuple(stack) for stack in recipe.stacks.values()}
            for change in changes(recipe.stack, list(menu.ingredients)):
                if tuple(change.stack) not in met:
                    met.add(tuple(change.stack))
                    self._changes.append((name, change))
        self.rules = [f"recipe_{name}" for name, _ in self._changes]
        orders = {name: order for order, name in enumerate(menu.recipes, 1)}
        self._orders = np.array([orders[name] for name, _ in self._changes], np.int64)
        self._stacks = self._encode([change.stack for _, change in self._changes])
        self._true_stacks = self._encode([[], *(each.stack for each in menu.recipes.values())])
        hands = {HUMAN: 1 << HUMAN_HAND, ROBOT: 1 << ROBOT_HAND}
        self._reach = np.array([hands.get(i.storage, HANDS) for i in menu.ingredients.values()])
        self._memo = np.zeros(MEMO_SIZE, np.int64)

    def _encode(self, stacks: list[list[str]]) -> Ints:
        items = {item: i for i, item in enumerate(self._menu.items(*FORMS))}
        rows = (np.array([items[item] for item in stack], np.int64) for stack in stacks)
        return np.array([packed(row, len(self._menu.ingredients)) for row in rows], np.int64)

    def describe(self, number: int) -> Description:
        name, change = self._changes[number]
        recipe = self._menu.recipes[name]
        label, own = recipe.label or name.replace("_", " "), change.name
        while own in recipe.variants:
            own += " (found)"
        return Description(
            own,
            f"She believes that the {label} has {change.name}: {', then '.join(change.stack)}.",
            as_yaml(
                "Add the last line to this recipe's variants.",
                {"recipes": {name: {"variants": {own: change.stack}}}},
            ),
        )

    def bearing(self, state: States) -> Bools:
        one, two = state[FIRST_ORDER:FIRST_RECIPE].tolist()
        return np.asarray((self._orders == one) | (self._orders == two))

    def may_explain(self, state: States, error: int) -> Ints:
        """Most variants are ruled out by the truly best action alone."""
        task, numbers = self._task, super().may_explain(state, error)
        if error == task.wait:
            return numbers
        (exact,), (offered,) = self._exact(state[None]), task.offered(state[None])
        presses = np.flatnonzero(offered & (np.arange(len(offered)) != task.wait))
        pair = np.array([error, presses[exact[presses].argmax()]])
        q = exact[pair, None] + self._saved(task.steps(state[None], pair)[0][:, 0], numbers)
        return np.asarray(numbers[q[0] >= q[1] - TIE])

    def q_values(self, state: States, numbers: Ints) -> Floats:
        return np.asarray(self.q_table(state[None], numbers)[0])

    def q_table(self, states: States, numbers: Ints) -> Floats:
        task = self._task
        after, _, offered = task.steps(states, np.arange(len(task.actions)))
        offered[task.wait] = False
        exact = self._exact(states).T
        q = np.full((*offered.shape, len(numbers)), -np.inf)  # [action, state, i]
        q[offered] = exact[offered][:, None] + self._saved(after[offered], numbers)
        best, hers = q.max(axis=0), q[: len(task.actions_of(HUMAN))]
        hers = np.where(np.isinf(hers), best - task.turn_cost, hers)
        hers[task.wait] += task.turn_cost * (hers.max(axis=0) < best - TIE)
        return hers.transpose(1, 2, 0)

    def _exact(self, states: States) -> Floats:
        """[state, action of either]: its true value."""
        return np.hstack([self._task.q_values(states, actor) for actor in (HUMAN, ROBOT)])

    def _saved(self, states: States, numbers: Ints) -> Ints:
        """[state, i]: how many actions fewer are left by the variant than in truth."""
        menus = np.tile(self._true_stacks, (1 + len(numbers), 1))
        menus[1 + np.arange(len(numbers)), self._orders[numbers]] = self._stacks[numbers]
        counts = actions_left(np.ascontiguousarray(states), menus, self._reach, self._memo)
        return np.asarray(counts[:, :1] - counts[:, 1:])
