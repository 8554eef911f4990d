"""Small task files for the tests."""

import re
from pathlib import Path

import numpy as np

from tomcom_ros.core.records import HUMAN, Press
from tomcom_tasks import Task
from tomcom_tasks.format.loading import BUNDLED
from tomcom_tasks.model.arrays import States

MANUAL = Path(__file__).resolve().parents[3] / "docs/reference/task-file.md"
TEA = re.findall(r"```yaml\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)[0]
GRID_WORLD = (BUNDLED / "grid_world.yaml").read_text(encoding="utf-8")

SNACK = """\
format: 1
name: snack
family: kitchen
orders: 4
ingredients:
  rice: {storage: human, colour: "#f4efe2"}
  tuna: {storage: robot}
recipes:
  nigiri:
    stack: [shaped rice, cut tuna]
    variants:
      plain: [rice, cut tuna]
  bowl:
    stack: [tuna, cooked rice]
"""

CORRIDOR = """\
format: 1
name: corridor
family: grid
map: |
  .....
moves: compass
start: 0 0
goals:
  near: {cell: [2, 0], seen_from: [[1, 0]]}
  far: {cell: [4, 0]}
goal: near
"""

# Uses every key of the explicit form.
LAMP = """\
format: 1
name: lamp
description: Light the lamp.
turn_cost: 2
wait: true
aspects:
  switch: {values: [off, on], label: wall switch}
  fuse: {values: [good, blown], prior: {good: 0.5, blown: 0.5}, concentration: 4, drift: 0.1}
  lamp: {values: [off, on], known: true, matters_when: [{switch: on}]}
  door: {values: [shut, open]}
actions:
  flip:
    - {who: human, key: f, label: flip it, set: {switch: {map: {off: on, on: off}}}}
    - {who: robot, when: {switch: {not: on}}, set: {switch: {to: on}}}
  try:
    cases:
      - {when: {fuse: [good]}, set: {lamp: {from: switch}}, reward: -1}
      - {}
goal: [{lamp: on}]
events:
  limit: 1
  cases: [{when: {switch: on}, set: {door: open}}]
senses:
  hum: {readings: [{when: {fuse: good, switch: on}, reading: hum}], reliability: 0.8}
  lit: {offered: try}
regions:
  wall: {box: [0, 0, 0.5, 0.5], shows: switch}
hints:
  fuse: {about: [fuse], text: Check the fuse, reliability: 0.9}
habits:
  again: {weight: 1.5, after: {flip: [flip, try]}}
parameters: {lapse: 0.1}
"""


def changed(text: str, old: str, new: str) -> str:
    assert old in text
    return text.replace(old, new, 1)


def press(action: str, actor: str = HUMAN) -> Press:
    return Press(source="test", sequence=0, actor=actor, action=action)


def state_of(task: Task, **values: str) -> States:
    """The start, with some aspects changed."""
    start = dict(zip((a.name for a in task.aspects), task.decode(task.start), strict=True))
    return task.encode(list((start | values).values()))


def all_states(task: Task) -> States:
    sizes = [len(aspect.values) for aspect in task.aspects]
    return np.ascontiguousarray(np.indices(sizes, np.int16).reshape(len(sizes), -1).T)
