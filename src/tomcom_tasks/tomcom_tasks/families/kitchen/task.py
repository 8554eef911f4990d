"""A kitchen as a task: its screen, its recipes for a player, and recipes that no file lists."""

import json
from copy import deepcopy
from itertools import product

import numpy as np

from tomcom_ros.files.document import Document
from tomcom_tasks.families.kitchen.menu import FORMS
from tomcom_tasks.format.pictures import copies_in
from tomcom_tasks.model.arrays import Floats
from tomcom_tasks.model.parts import Region
from tomcom_tasks.model.task import Task
from tomcom_tasks.screen import layout

UNLISTED_VARIANTS = 2  # of each recipe


class KitchenTask(Task):
    screen = "kitchen"
    screen_margins = (0.0, 0.0)  # hints and buttons have places between its regions

    def drawn_boxes(self, region: Region) -> Floats:
        arrange = layout.stack if region.name == "stack" else layout.row
        return layout.drawn_boxes(region.box, len(region.aspects), arrange)

    def briefing(self) -> list[str]:
        recipes = [f"  {hint.text}" for hint in self.hints if self.fixed[hint.aspects].all()]
        return ["The screen shows only finished dishes, so learn the recipes here:", *recipes]

    def unlisted_variant(self) -> str:
        """Other variants of each recipe. They are always the same, so it is solved only once."""
        data = Document(self.text, self.name).data | {"recipes": deepcopy(self.view["recipes"])}
        recipes, random = data["recipes"].values(), np.random.default_rng(0)
        listed = [s for each in recipes for s in (each["stack"], *each["variants"].values())]
        for recipe in recipes:
            near = [s for s in _near(recipe["stack"], list(data["ingredients"])) if s not in listed]
            chosen = [near[i] for i in random.permutation(len(near))[:UNLISTED_VARIANTS]]
            recipe["variants"] = {", ".join(stack): stack for stack in chosen}
        text = json.dumps(data | {"false_recipe": 0.5}, ensure_ascii=False)
        return f"{text}\n{copies_in(self.text)}"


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
