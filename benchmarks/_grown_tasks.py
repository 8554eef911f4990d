"""Task files of any size."""

import json
from itertools import permutations
from random import Random

TOOLS = ("hex_key", "screwdriver", "spanner")
INGREDIENTS = ("rice", "nori", "tuna", "salmon", "trout", "shrimp", "crab", "cucumber", "avocado")


def assembly(aspects: int) -> str:
    """Parts to fasten in order. She may be wrong about each one's tool, and each has a hint.

    No aspect is declared to matter only at times, so the filter and the planner weigh all at once.
    """
    parts = [f"part_{n}" for n in range(aspects - 1)]
    task = {
        "aspects": {"fastened": {"values": list(range(aspects)), "known": True}}
        | {part: {"values": TOOLS, "start": Random(part).choice(TOOLS)} for part in parts},
        "actions": {
            tool: {
                "cases": [
                    *(
                        {"when": {"fastened": n, part: tool}, "set": {"fastened": n + 1}}
                        for n, part in enumerate(parts)
                    ),
                    {},
                ]
            }
            for tool in TOOLS
        },
        "goal": {"fastened": len(parts)},
        "hints": {part: {"about": part} for part in parts},
    }
    return json.dumps({"format": 1, "name": "assembly", **task})


def kitchen(recipes: int) -> str:
    """Dishes of two items with one false variant each, of which two are on order at a time."""
    pairs = list(permutations(INGREDIENTS, 2))
    Random(0).shuffle(pairs)
    task = {
        "ingredients": {name: {} for name in INGREDIENTS},
        "recipes": {
            f"{base}_{top}": {
                "stack": [base, f"cut {top}"],
                "variants": {"cooked": [base, f"cooked {top}"]},
            }
            for base, top in pairs[:recipes]
        },
    }
    return json.dumps({"format": 1, "name": "menu", "family": "kitchen", **task})
