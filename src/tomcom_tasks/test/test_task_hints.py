"""Hints in a task file: their costs, times, styles and words."""

import numpy as np
import pytest

from tomcom_ros.core.errors import InputError
from tomcom_tasks import load_task, parse_task

DOOR = """
format: 1
name: door
aspects:
  busy: {values: [no, yes], known: true}
  key: {values: [mat, pot], start: pot, prior: {mat: 1}, labels: {pot: im Topf}}
  door: {values: [shut, open], known: true}
actions:
  open: {when: {key: pot}, set: {door: open}}
  work: {set: {busy: yes}}
goal: {door: open}
hints:
  plain: {about: key}
  blink: {about: key, style: flash, cost: 0.25, reliability: 0.5}
  story:
    about: key
    text: "Der Schlüssel liegt {key}"
    seconds: 9
    cost:
      - {when: {busy: yes, key: pot}, cost: 4}
      - {when: {busy: yes}, cost: 2}
"""


def test_the_first_cost_that_fits_applies_and_otherwise_one():
    task = parse_task(DOOR)
    states = [("no", "pot", "shut"), ("yes", "pot", "shut"), ("yes", "mat", "shut")]
    costs = task.hint_costs(np.array([task.encode(state) for state in states]))
    assert costs.tolist() == [[1, 0.25, 1], [1, 0.25, 4], [1, 0.25, 2]]


def test_each_hint_has_its_own_time_style_and_reliability():
    assert [(h.seconds, h.style, h.reliability) for h in parse_task(DOOR).hints] == [
        (None, "explanation", 0.95),
        (1.0, "flash", 0.5),
        (9.0, "explanation", 0.95),
    ]


def test_a_hint_tells_the_present_value_in_the_tasks_words():
    task = parse_task(DOOR)
    plain, _, story = task.hints
    assert task.hint_text(plain, task.start) == "key: im Topf"
    assert task.hint_text(story, task.start) == "Der Schlüssel liegt im Topf"
    assert task.hint_text(story, task.encode(["no", "mat", "shut"])).endswith("liegt mat")


@pytest.mark.parametrize(("name", "aspect"), [("sushi", "pot"), ("grid_world", "goal")])
def test_a_familys_hints_can_be_changed_and_added_to(name, aspect):
    plain = load_task(name)
    more = f"\nhints:\n  {aspect}: {{cost: 3}}\n  blink: {{about: {aspect}, style: flash}}\n"
    task = parse_task(plain.text + more)
    names = [hint.name for hint in task.hints]
    assert names == [*(hint.name for hint in plain.hints), "blink"]
    costs = dict(zip(names, task.hint_costs(task.start[None])[0], strict=True))
    assert costs == dict.fromkeys(names, 1) | {aspect: 3}


def test_a_mistake_in_a_cost_names_its_line():
    with pytest.raises(InputError, match=r"line 21 \(hints > story > cost > item 2.*'busy'"):
        parse_task(DOOR.replace("{busy: yes}, cost: 2", "{bussy: yes}, cost: 2"))
