"""Small tasks for the tests of the pages."""

import json

MARKUP = "<img src=x onerror=document.title=1><b>bold</b>"

LAMP = f"""
format: 1
name: "lamp {MARKUP}"
description: "{MARKUP}"
aspects:
  lamp: {{values: [dark, "lit {MARKUP}"], label: "lamp {MARKUP}"}}
  door: {{values: [shut, open], known: true}}
  code: {{values: [amber, violet], start: violet, prior: {{amber: 0.5, violet: 0.5}}}}
actions:
  switch: {{when: {{lamp: dark}}, set: {{lamp: "lit {MARKUP}"}}, label: "switch {MARKUP}"}}
  leave: {{when: {{lamp: {{not: dark}}}}, set: {{door: open}}}}
goal: {{door: open}}
hints:
  code: {{about: code, text: "code {MARKUP}"}}
"""
REGIONS = f"""
regions:
  ceiling: {{box: [0.3, 0.1, 0.4, 0.25], shows: lamp, label: "ceiling {MARKUP}"}}
"""

WARD = """
format: 1
name: round
aspects:
  at: {values: [ward, chart, home], known: true}
  dose: {values: [high, low]}
  drawer: {values: [left, right], start: left, labels: {left: Links}}
actions:
  go: {set: {at: {map: {ward: chart, chart: ward, home: home}}}}
  give: {set: {dose: low}}
  finish: {set: {at: home}}
goal: {at: home}
regions: {you: {shows: at}}
senses: {read: {when: {at: chart}, shows: dose}}
hints: {dose: {about: dose}, it_is_left: {about: drawer}}
"""

SNACK = json.dumps(
    {
        "format": 1,
        "name": "snack",
        "family": "kitchen",
        "orders": 1,
        "open_orders": 1,
        "ingredients": {
            "rice": {"picture": "rice"},
            "salmon": {"picture": "fish", "storage": "human", "colour": "#f9875a"},
            "tofu": {"storage": "robot"},
        },
        "recipes": {
            "bowl": {
                "label": f"bowl {MARKUP}",
                "stack": ["rice", "cut salmon"],
                "variants": {"with tofu": ["rice", "tofu"]},
            }
        },
    }
)


def maze():
    """22 by 15 cells with 126 doors, of which two beside the start are shut."""
    cells = [(x, y) for y in range(1, 15, 2) for x in range(2, 20)]
    doors = {
        f"d{x}_{y}": {"cell": [x, y], "closed": (x, y) in ((2, 1), (3, 1)), "believed_open": 0.5}
        for x, y in cells
    }
    return json.dumps(
        {
            "format": 1,
            "name": "maze",
            "family": "grid",
            "moves": "compass",
            "map": "\n".join("#" + "." * 20 + "#" if y % 2 else "." * 22 for y in range(15)),
            "start": "0 0",
            "doors": doors,
            "goals": {"a": {"cell": [21, 14]}, "b": {"cell": [0, 14]}},
            "goal": "a",
        }
    )
