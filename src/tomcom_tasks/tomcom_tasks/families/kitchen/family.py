"""The kitchen family: a person and a robot cook the open orders from a list of recipes."""

from collections import Counter
from functools import partial

from tomcom_ros.files.document import validate
from tomcom_tasks.families.kitchen import screen as kitchen_screen
from tomcom_tasks.families.kitchen.menu import BOTH, CORRECT, EMPTY, FORMS, NO_ORDER, SLOTS, Menu
from tomcom_tasks.families.kitchen.values import KitchenValues
from tomcom_tasks.format.form import Data
from tomcom_tasks.model.task import Solver

ORDERS = ("order_1", "order_2")
WORKING_ON = "working_on"
FULL = {"not": EMPTY}
ORDER_DRIFT = 0.05  # per press: she thinks again about which order to work on


def expand(data: Data) -> tuple[Data, Solver]:
    menu = validate(Menu, data)
    menu.check()
    form = {
        "aspects": _aspects(menu),
        "actions": _actions(menu),
        "goal": dict.fromkeys(ORDERS, NO_ORDER),
        "events": {"limit": menu.orders, "cases": _new_orders(menu)},
        "senses": {"assemble_offered": {"offered": "assemble"}},
        "hints": _hints(menu),
        "regions": kitchen_screen.REGIONS,
        "view": kitchen_screen.view(menu),
    }
    return form, partial(KitchenValues, menu)


def _aspects(menu: Menu) -> Data:
    """`RecipeGroup` relies on this order."""
    anything = {"values": menu.items(*FORMS)}
    aspects: Data = {
        "human_hand": {**anything, "known": True, "label": "your hand"},
        "robot_hand": {**anything, "label": "robot's hand"},
        "pot": {"values": menu.items("cooked")},
        "board": {"values": menu.items("cut"), "label": "cutting board"},
        "plate": {"values": [EMPTY, *menu.recipes]},
        **dict.fromkeys(SLOTS, anything),
        **{order: {"values": [NO_ORDER, *menu.recipes], "known": True} for order in ORDERS},
    }
    for name, recipe in menu.recipes.items():
        false = menu.false_recipe if recipe.variants else 0.0
        aspects[f"recipe_{name}"] = {
            "values": list(recipe.stacks),
            "label": f"{recipe.label or name.replace('_', ' ')} recipe",
            "prior": {CORRECT: 1 - false}
            | {variant: false / len(recipe.variants) for variant in recipe.variants},
            "concentration": 2,
            "drift": menu.recipe_drift,
            "matters_when": [{order: name} for order in ORDERS],
        }
    # The robot plans for both orders. She may attend to one as if the other were not there.
    alone = menu.one_order if menu.open_orders > 1 else 0.0
    aspects[WORKING_ON] = {
        "values": [BOTH, *ORDERS],
        "label": "order to work on",
        "prior": {BOTH: 1 - alone} | dict.fromkeys(ORDERS, alone / 2),
        "drift": ORDER_DRIFT if alone else 0.0,
        "matters_when": {order: {"not": NO_ORDER} for order in ORDERS},
    }
    return aspects


def _actions(menu: Menu) -> Data:
    actions: Data = {}
    for who in ("human", "robot"):
        for name, action in _hand_actions(menu, who).items():
            actions.setdefault(name, []).append({**action, "who": who})
    return actions | _shared_actions(menu)


def _hand_actions(menu: Menu, who: str) -> Data:
    hand, raw = f"{who}_hand", list(menu.ingredients)
    actions: Data = {
        f"take_{name}": {"when": {hand: EMPTY}, "set": {hand: name}}
        for name, ingredient in menu.ingredients.items()
        if ingredient.storage in (who, "both")
    }
    for place, preposition in (("pot", "in"), ("board", "on")):
        actions[f"take_from_{place}"] = {
            "when": {hand: EMPTY, place: FULL},
            "set": {hand: {"from": place}, place: EMPTY},
        }
        actions[f"place_{preposition}_{place}"] = {
            "when": {hand: raw, place: EMPTY},
            "set": {place: {"from": hand}, hand: EMPTY},
        }
    actions["place_on_stack"] = {
        "when": {hand: FULL},
        "set": {hand: EMPTY},
        "cases": [{"when": _height(i), "set": {s: {"from": hand}}} for i, s in enumerate(SLOTS)],
    }
    if who == "human":
        shaped = {f"cooked {name}": f"shaped {name}" for name in raw}
        actions["shape"] = {"when": {hand: list(shaped)}, "set": {hand: {"map": shaped}}}
    actions["trash_held"] = {"when": {hand: FULL}, "set": {hand: EMPTY}, "label": "trash item"}
    return actions


def _height(height: int) -> Data:
    """The condition that the topmost item lies in this slot."""
    top = {SLOTS[height - 1]: FULL} if height else {}
    return top | dict.fromkeys(SLOTS[height:], EMPTY)


def _shared_actions(menu: Menu) -> Data:
    raw = list(menu.ingredients)
    cleared = dict.fromkeys(SLOTS, EMPTY)
    actions: Data = {
        "cook": {"when": {"pot": raw}, "set": {"pot": {"map": {n: f"cooked {n}" for n in raw}}}},
        "cut": {"when": {"board": raw}, "set": {"board": {"map": {n: f"cut {n}" for n in raw}}}},
        "assemble": {"when": {"plate": EMPTY}, "set": cleared, "cases": _assemblies(menu)},
        "serve": {"when": {"plate": FULL}, "set": {"plate": EMPTY}, "cases": _servings(menu)},
        "trash_top": {
            "cases": [{"when": _height(i + 1), "set": {s: EMPTY}} for i, s in enumerate(SLOTS)]
        },
        "trash_stack": {"set": cleared, "cases": [{"when": {slot: FULL}} for slot in SLOTS]},
        "trash_dish": {"when": {"plate": FULL}, "set": {"plate": EMPTY}},
    }
    return {name: {**action, "who": "both"} for name, action in actions.items()}


def _assemblies(menu: Menu) -> list[Data]:
    """A stack that fits both orders becomes the first, unless she works on the second alone."""
    ways = [
        (n, v, stack) for n, recipe in menu.recipes.items() for v, stack in recipe.stacks.items()
    ]
    dishes = Counter(stack for _, stack in {(name, tuple(stack)) for name, _, stack in ways})
    shared = [way for way in ways if dishes[tuple(way[2])] > 1]
    first, second = ORDERS
    always: Data = {}
    groups = ((second, {WORKING_ON: second}, shared), (first, always, ways), (second, always, ways))
    return [
        {
            "when": {order: name, f"recipe_{name}": variant, **condition}
            | dict.fromkeys(SLOTS, EMPTY)
            | dict(zip(SLOTS, stack, strict=False)),
            "set": {"plate": name},
        }
        for order, condition, group in groups
        for name, variant, stack in group
    ]


def _servings(menu: Menu) -> list[Data]:
    """To one who works on one order alone, that dish ends the task and any other is wrong."""
    right, wrong = menu.serve_reward - 1, -menu.serve_reward - 1
    finished = dict.fromkeys(ORDERS, NO_ORDER) | {WORKING_ON: BOTH}
    dishes = [(order, {"plate": name, order: name}) for order in ORDERS for name in menu.recipes]
    return [
        *({"when": d | {WORKING_ON: o}, "set": finished, "reward": right} for o, d in dishes),
        *({"when": {WORKING_ON: o, o: {"not": NO_ORDER}}, "reward": wrong} for o in ORDERS),
        *({"when": dish, "set": {order: NO_ORDER}, "reward": right} for order, dish in dishes),
        {"reward": wrong},
    ]


def _new_orders(menu: Menu) -> list[Data]:
    """An empty order is refilled with a dish that is not open already, if there is one."""
    cases = []
    for order, other in (ORDERS, ORDERS[::-1])[: menu.open_orders]:
        for name in menu.recipes:
            different = {other: {"not": name}} if len(menu.recipes) > 1 else {}
            cases.append({"when": {order: NO_ORDER, **different}, "set": {order: name}})
    return cases


def _hints(menu: Menu) -> Data:
    hints: Data = {
        f"recipe_{name}": {
            "about": f"recipe_{name}",
            "text": f"{recipe.label or name.replace('_', ' ').capitalize()}: "
            + ", then ".join(recipe.stack),
        }
        for name, recipe in menu.recipes.items()
    }
    return hints | {
        "robot_hand": {"about": "robot_hand", "text": "Look at what the robot holds"},
        "pot": {"about": "pot", "text": "Look at the pot"},
        "board": {"about": "board", "text": "Look at the cutting board"},
        "stack": {"about": list(SLOTS), "text": "Look at the assembly board"},
        "plate": {"about": "plate", "text": "Look at the plate"},
        WORKING_ON: {
            "about": WORKING_ON,
            "text": "Mind both orders: the robot may be making the other one",
        },
    }
