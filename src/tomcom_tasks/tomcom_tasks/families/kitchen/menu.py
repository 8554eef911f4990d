"""A kitchen's task file: its ingredients, its recipes and how they can be misremembered."""

from typing import Literal

from pydantic import Field

from tomcom_ros.files.document import MistakeError, Place, Section
from tomcom_tasks.format.cases import number, numbered
from tomcom_tasks.format.form import MAX_EVENTS, Chance

EMPTY = "empty"
NO_ORDER = "none"
CORRECT = "correct"
BOTH = "both orders"
SLOTS = tuple(f"slot_{i}" for i in range(1, 6))
FORMS = ("cooked", "cut", "shaped")
MAX_INGREDIENTS = 60
MAX_VARIANTS = 200  # with recipes like sushi's, their tables then reach the limit on size


class Ingredient(Section):
    storage: Literal["human", "robot", "both"] = "both"
    picture: str = ""
    colour: str = Field(default="#c9c9c9", pattern="^#[0-9a-fA-F]{6}$")


class Recipe(Section):
    stack: list[str] = Field(min_length=1, max_length=len(SLOTS))
    variants: dict[str, list[str]] = {}
    label: str = ""
    picture: str = ""

    @property
    def stacks(self) -> dict[str, list[str]]:
        """What she may believe it to be, the truth first."""
        return {CORRECT: self.stack, **self.variants}


class Menu(Section):
    ingredients: dict[str, Ingredient] = Field(min_length=1, max_length=MAX_INGREDIENTS)
    recipes: dict[str, Recipe] = Field(min_length=1)
    orders: int = Field(default=6, ge=1, le=MAX_EVENTS)
    open_orders: int = Field(default=2, ge=1, le=2)
    serve_reward: float = Field(default=10.0, ge=0, le=10_000)
    false_recipe: Chance = 0.2
    recipe_drift: Chance = 0.01
    one_order: Chance = Field(
        default=0.02, description="Prior chance that she attends to one of two open orders alone."
    )

    def items(self, *forms: str) -> list[str]:
        """What a place can hold: nothing, a raw ingredient, or one in these forms."""
        prepared = [f"{form} {name}" for form in forms for name in self.ingredients]
        return [EMPTY, *self.ingredients, *prepared]

    def check(self) -> None:
        for name in self.ingredients:
            # The last two would give their `take` the name of another action.
            if name in (EMPTY, "from_pot", "from_board") or name.split(" ")[0] in FORMS:
                raise MistakeError(("ingredients", name), "This name is taken. Choose another.")
        if sum(len(recipe.stacks) for recipe in self.recipes.values()) > MAX_VARIANTS:
            raise MistakeError(("recipes",), f"List at most {MAX_VARIANTS} recipes and variants.")
        for name, recipe in self.recipes.items():
            place: Place = ("recipes", name)
            if name in (EMPTY, NO_ORDER):
                raise MistakeError(place, "This name is taken. Choose another.")
            self._check_stack(recipe.stack, (*place, "stack"))
            for variant, stack in recipe.variants.items():
                here = (*place, "variants", variant)
                if variant == CORRECT or stack == recipe.stack:
                    raise MistakeError(here, "List only false variants here. Remove this one.")
                self._check_stack(stack, here)

    def _check_stack(self, stack: list[str], place: Place) -> None:
        if not 1 <= len(stack) <= len(SLOTS):
            raise MistakeError(place, f"List 1 to {len(SLOTS)} items.")
        items = numbered(self.items(*FORMS)[1:])
        for i, item in enumerate(stack):
            number(item, items, "an ingredient, raw or cooked, cut or shaped", (*place, i))
