"""Exact values for a kitchen, from the tables of the recipes that are on order together."""

from collections.abc import Iterable
from math import prod

import numpy as np

from tomcom_ros.files.document import MistakeError
from tomcom_tasks.families.kitchen.group import FIRST_ORDER, FIRST_RECIPE, RecipeGroup
from tomcom_tasks.families.kitchen.menu import Menu
from tomcom_tasks.families.kitchen.table import Table, pair_sizes
from tomcom_tasks.model.arrays import Floats, States
from tomcom_tasks.model.task import Task

MAX_BYTES = 2_000_000_000
MOST_SOLVED_WHOLE = 7  # recipes; a run of six orders can meet about as many pairs as they have


class KitchenValues:
    """A short menu is solved whole. A long one has too many pairs, and solves each on first use."""

    def __init__(self, menu: Menu, task: Task) -> None:
        self._menu = menu
        _check_size(menu)
        self._groups: dict[frozenset[int], RecipeGroup] = {}
        self._whole = None
        if len(menu.recipes) <= MOST_SOLVED_WHOLE:
            self._whole = RecipeGroup(menu, range(len(menu.recipes)), progress=True)

    def __call__(self, states: States) -> Floats:
        values, row = np.empty(len(states)), 0
        values.fill(np.nan)
        while row < len(states):
            group = self._whole or self._group(states[row, FIRST_ORDER:FIRST_RECIPE].tolist())
            row = group.look_up(states, values)
        return values

    def _group(self, orders: Iterable[int]) -> RecipeGroup:
        recipes = frozenset(order - 1 for order in orders if order)
        if recipes not in self._groups:
            self._groups[recipes] = RecipeGroup(self._menu, sorted(recipes))
        return self._groups[recipes]


def _check_size(menu: Menu) -> None:
    stacks = [[tuple(stack) for stack in each.stacks.values()] for each in menu.recipes.values()]
    singles = [Table(menu, [stack]) for variants in stacks for stack in variants]
    recipe = np.repeat(np.arange(len(stacks)), [len(variants) for variants in stacks])
    size = 2 * sum(prod(table.shape) for table in singles)
    size += pair_sizes(singles)[recipe[:, None] < recipe].sum()
    if size > MAX_BYTES:
        raise MistakeError(
            ("recipes",),
            f"Their tables need {size / 1e9:.1f} GB, and {MAX_BYTES / 1e9:.0f} GB is the "
            "limit. Use fewer variants or shorter recipes.",
        )
