"""Where a kitchen's places lie on the participant's screen, and what the page needs to draw it."""

from typing import Any

from tomcom_tasks.families.kitchen.menu import FORMS, SLOTS, Ingredient, Menu, Recipe

# The page draws each place inside its box, so that gaze and picture agree.
REGIONS: dict[str, Any] = {
    "orders": {"box": [0.35, 0.02, 0.3, 0.22], "shows": ["order_1", "order_2"]},
    "robot_hand": {"box": [0.01, 0.26, 0.16, 0.23], "shows": "robot_hand", "label": "robot"},
    "pot": {"box": [0.19, 0.26, 0.15, 0.38], "shows": "pot"},
    "board": {"box": [0.347, 0.26, 0.15, 0.38], "shows": "board", "label": "cutting board"},
    "stack": {"box": [0.503, 0.26, 0.15, 0.38], "shows": list(SLOTS), "label": "assembly board"},
    "plate": {"box": [0.66, 0.26, 0.15, 0.38], "shows": "plate"},
    "human_hand": {"box": [0.83, 0.26, 0.16, 0.23], "shows": "human_hand", "label": "you"},
}
# Storage never changes, so a look at it reveals nothing and it is no region.
STORAGE = {
    "robot": [0.01, 0.505, 0.16, 0.295],
    "both": [0.19, 0.655, 0.62, 0.145],
    "human": [0.83, 0.505, 0.16, 0.295],
}


def view(menu: Menu) -> dict[str, Any]:
    listed = menu.model_dump(include={"ingredients", "recipes"})
    dishes = {name: _dish(menu, recipe) for name, recipe in menu.recipes.items()}
    return {"storage": STORAGE, "dishes": dishes, **listed}


def _dish(menu: Menu, recipe: Recipe) -> dict[str, Any]:
    """Its picture: a blend of all its variants, so that it does not reveal the true one."""

    def ingredient(item: str) -> Ingredient:
        form, _, name = item.partition(" ")
        return menu.ingredients[name if form in FORMS else item]

    stacks = [[ingredient(item) for item in stack] for stack in recipe.stacks.values()]
    wraps = [[it for it in stack if it.picture == "sheet"] for stack in stacks]
    fillings = [[it for it in stack if it.picture not in ("sheet", "rice")] for stack in stacks]
    return {
        "label": recipe.label,
        "picture": recipe.picture,
        "wraps": _blend(wraps),
        "fillings": _blend(fillings),
        "colours": _blend(stacks),
    }


def _blend(stacks: list[list[Ingredient]]) -> list[str]:
    """The mean colour of each layer that half of the stacks have, sorted to hide their order."""
    colours = []
    for height in range(len(SLOTS)):
        layer = [bytes.fromhex(each[height].colour[1:]) for each in stacks if height < len(each)]
        if 2 * len(layer) >= len(stacks):
            mean = bytes(sum(channel) // len(layer) for channel in zip(*layer, strict=True))
            colours.append(f"#{mean.hex()}")
    return sorted(colours)
