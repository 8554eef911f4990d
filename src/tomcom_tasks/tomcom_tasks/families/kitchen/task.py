"""A kitchen as a task: its screen, its recipes for a player, and recipes that no file lists."""

from copy import deepcopy
from functools import cached_property
from itertools import product

import numpy as np
from tqdm import tqdm

from tomcom_ros.files.document import Document, validate
from tomcom_tasks.families.kitchen.group import FIRST_ORDER, FIRST_RECIPE
from tomcom_tasks.families.kitchen.menu import FORMS, Menu
from tomcom_tasks.families.kitchen.values import MOST_SOLVED_WHOLE
from tomcom_tasks.families.kitchen.variants import RecipeVariants
from tomcom_tasks.model.arrays import Bools, Floats, States
from tomcom_tasks.model.parts import Region
from tomcom_tasks.model.task import Task
from tomcom_tasks.model.variants import NearVariants
from tomcom_tasks.model.world import draw_event
from tomcom_tasks.screen import layout

UNLISTED_VARIANTS = 2  # of each recipe

Orders = tuple[int, ...]  # the values of order_1 and order_2


class KitchenTask(Task):
    screen = "kitchen"
    screen_margins = (0.0, 0.0)  # hints and buttons have places between its regions

    def begin(self, seed: int) -> States:
        """A long menu is solved here, for the orders that this run can bring, so no press waits."""
        if (recipes := len(self.view["recipes"])) > MOST_SOLVED_WHOLE:
            every = product(range(recipes + 1), repeat=2)
            pairs = list(every) if self.event_limit >= recipes else sorted(self._orders_met(seed))
            for orders in tqdm(pairs, "Solving the run's orders", unit="pair", delay=1):
                self.value(self._with_orders(orders)[None])
        return self.start

    @cached_property
    def lasting(self) -> Bools:
        """`begin` draws nothing, and may take long."""
        return self.fixed & ~self.known

    def _orders_met(self, seed: int) -> set[Orders]:
        """The seed and the order that is left decide each new one. She may serve either first."""
        met: set[Orders] = set()
        level: set[Orders] = {(0, 0)}
        for number in range(self.event_limit):
            drawn = (draw_event(self, self._with_orders(each), seed, number) for each in level)
            open_ = {tuple(s[FIRST_ORDER:FIRST_RECIPE].tolist()) for s in drawn if s is not None}
            level = {left for one, two in open_ for left in ((one, 0), (0, two))}
            met |= open_ | level
        return met

    def _with_orders(self, orders: Orders) -> States:
        state = self.start.copy()
        state[FIRST_ORDER:FIRST_RECIPE] = orders
        return state

    def drawn_boxes(self, region: Region) -> Floats:
        arrange = layout.stack if region.name == "stack" else layout.row
        return layout.drawn_boxes(region.box, len(region.aspects), arrange)

    def briefing(self) -> list[str]:
        recipes = [f"  {hint.text}" for hint in self.hints if self.fixed[hint.aspects].all()]
        return ["The screen shows only finished dishes, so learn the recipes here:", *recipes]

    @cached_property
    def near_variants(self) -> NearVariants:
        menu = validate(Menu, {key: self.view[key] for key in ("ingredients", "recipes")})
        return RecipeVariants(self, menu)

    def unlisted_variant(self) -> str:
        """Other variants of each recipe. They are always the same, so it is solved only once."""
        data = Document(self.text, self.name).data | {"recipes": deepcopy(self.view["recipes"])}
        recipes, random = data["recipes"].values(), np.random.default_rng(0)
        listed = [s for each in recipes for s in (each["stack"], *each["variants"].values())]
        for recipe in recipes:
            near = [s for s in _near(recipe["stack"], list(data["ingredients"])) if s not in listed]
            chosen = [near[i] for i in random.permutation(len(near))[:UNLISTED_VARIANTS]]
            recipe["variants"] = {", ".join(stack): stack for stack in chosen}
        return self.rewritten(recipes=data["recipes"], false_recipe=0.5)

    def spell(self, aspect: int, value: int) -> str:
        """A recipe is spelt out, since its true value is called "correct"."""
        about = self.aspects[aspect]
        if not (recipe := self.view["recipes"].get(about.name.removeprefix("recipe_"))):
            return super().spell(aspect, value)
        return ", ".join(recipe["variants"].get(about.values[value], recipe["stack"]))

    def with_rule(self, name: str, value: str) -> str:
        recipes = deepcopy(self.view["recipes"])
        if not (recipe := recipes.get(name.removeprefix("recipe_"))):
            return super().with_rule(name, value)
        recipe["stack"], recipe["variants"][value] = recipe["variants"][value], recipe["stack"]
        return self.rewritten(recipes=recipes)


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
