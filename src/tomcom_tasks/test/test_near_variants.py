"""The oracle of a variant's values is the task file with its addition pasted in, solved anew."""

import json
import re

import numpy as np
import pytest
import yaml

from tomcom_ros.core.records import HUMAN
from tomcom_tasks import World, load_task, parse_task

KITCHEN = """
format: 1
name: kitchen
family: kitchen
orders: 2
ingredients: {rice: {}, fish: {storage: human}, leaf: {storage: robot}}
recipes:
  ball:
    stack: [shaped rice, cut fish]
    variants:
      bare: [shaped rice]
  roll:
    stack: [cooked rice, cut leaf]
"""
PROCEDURE = """
format: 1
name: lamp
family: procedure
priors: {early: 0, skip: 0, wrong: 0}
steps:
  base: {}
  wire: {choices: [red, blue, green]}
  shade: {after: [base, wire], priors: {early: {wire: 0.2}}}
"""
EXPLICIT = """
format: 1
name: oven
aspects:
  heat: {values: [cold, warm, hot], known: true}
  cakes: {values: [0, 1], known: true}
  tin: {values: [round, square, flat], prior: {round: 0.8, square: 0.2}}
actions:
  heat_up: {when: {heat: {not: hot}}, set: {heat: {map: {cold: warm, warm: hot}}}}
  bake:
    Cases:
      - {When: {heat: hot, tin: round}, set: {cakes: 1}}
      - {reward: -4}
  fry: {cases: [{when: {tin: flat}, set: {cakes: 1}}, {reward: -4}]}
goal: {cakes: 1}
"""


def pasted(text, addition):
    """The file as someone would leave it who did what the addition's comment says."""
    data, new = (yaml.load(each, yaml.BaseLoader) for each in (text, addition))
    for name, action in new.pop("actions", {}).items():
        (key,) = (key for key in data["actions"][name] if key.lower() == "cases")
        number = int(re.search(r"in place of case (\d+)", addition)[1])
        data["actions"][name][key][number - 1 : number] = action["cases"]
    for section, entries in new.items():
        for name, keys in entries.items():
            own = data.setdefault(section, {}).setdefault(name, {})
            if "variants" in keys:
                keys["variants"] |= own.get("variants", {})
            own |= keys
    return parse_task(json.dumps(data))


def new_belief(task, listing):
    """The aspect and the value that only the second task lets her believe."""
    known = {(a.name, v) for a in task.aspects for v, p in zip(a.values, a.prior, strict=True) if p}
    pairs = [
        (j, i)
        for j, aspect in enumerate(listing.aspects)
        for i, value in enumerate(aspect.values)
        if aspect.prior[i] and i != listing.start[j] and (aspect.name, value) not in known
    ]
    return pairs[0] if len(pairs) == 1 else pairs


def translated(task, state, listing):
    values = listing.by_name(listing.decode(listing.start)) | task.by_name(task.decode(state))
    return listing.encode(list(values.values()))


def best(task, state, q):
    q = np.where(task.offered(state[None])[0, task.actions_of(HUMAN)], q, -np.inf)
    return (q >= q.max() - 1e-9).tolist()


def walk(task, count):
    """States on the way of partners who often err."""
    random, state = np.random.default_rng(0), World(task, 0).state
    for _ in range(count):
        yield state
        good = [*task.best_actions(state, HUMAN), *task.best_actions(state, "robot")]
        actions = good if random.random() < 0.7 else np.flatnonzero(task.offered(state[None])[0])
        state = task.step(state[None], int(random.choice(actions)))[0][0]
        state = World(task, 0).state if task.done(state[None])[0] else state


def agreement(text, numbers, states):
    """For each variant and state: whether her best actions are those of the pasted file."""
    task = parse_task(text)
    variants = task.near_variants
    for number in numbers:
        listing = pasted(text, variants.describe(number).addition)
        j, value = new_belief(task, listing)
        for state in walk(task, states):
            believed = translated(task, state, listing)
            assert listing.value(believed[None]) == pytest.approx(task.value(state[None]))
            believed[j] = value
            # A lit button would tell her better, and she would not know of a hidden fault.
            alike = (listing.offered(believed[None]) >= task.offered(state[None])).all()
            if variants.bearing(state)[number] and alike and "hidden" not in task.decode(state):
                (q,) = variants.q_values(state, np.array([number]))
                yield best(task, state, q) == best(task, state, listing.q_values(believed[None])[0])


def names(text):
    variants = parse_task(text).near_variants
    return [variants.describe(number).name for number in range(len(variants.rules))]


def test_a_recipe_varies_by_one_item_and_the_listed_variants_are_left_out():
    found = names(KITCHEN)
    assert len(found) == 25
    swaps = {"cut leaf in place of cut fish", "cooked fish in place of cut fish"}
    assert swaps | {"no shaped rice", "cut fish below shaped rice"} < set(found)
    assert "no cut fish" not in found


def test_a_recipes_variants_are_valued_nearly_as_their_tables_would():
    same = list(agreement(KITCHEN, range(0, 25, 6), 80))
    assert len(same) > 250 and np.mean(same) >= 0.97


def test_a_recipes_values_do_not_depend_on_what_was_asked_before_or_with_them():
    task = parse_task(KITCHEN)
    states, numbers = np.array(list(walk(task, 150))), np.arange(25)
    together, other = task.near_variants.q_table(states, numbers), parse_task(KITCHEN).near_variants
    for state, rows in zip(states[::-1], together[::-1], strict=True):
        assert other.q_values(state, numbers[::-1]).tolist() == rows[::-1].tolist()


def test_the_first_sieve_keeps_each_variant_of_a_recipe_that_explains_an_error():
    task, kept, bearing = parse_task(KITCHEN), 0, 0
    variants = task.near_variants
    for state in walk(task, 100):
        numbers = np.flatnonzero(variants.bearing(state))
        explains = np.array([best(task, state, q) for q in variants.q_values(state, numbers)])
        offered = task.offered(state[None])[0, task.actions_of(HUMAN)]
        for error in np.flatnonzero(offered & (task.losses(state, HUMAN) > 0)).tolist():
            sieved = variants.may_explain(state, error)
            assert set(numbers[explains[:, error]]) <= set(sieved)
            kept, bearing = kept + len(sieved), bearing + len(numbers)
    assert 0 < kept < bearing / 2


def test_a_variant_pasted_as_text_is_listed_and_no_longer_generated():
    number = names(KITCHEN).index("cut leaf in place of cut fish")
    line = parse_task(KITCHEN).near_variants.describe(number).addition.splitlines()[-1]
    text = KITCHEN.replace("      bare:", f"{line}\n      bare:")
    assert "cut leaf in place of cut fish" in parse_task(text).aspects[-3].values
    assert len(names(text)) == 24


def test_a_procedure_offers_exactly_the_beliefs_that_its_file_leaves_out():
    needless = [f"{step} is needless" for step in ("base", "wire", "shade")]
    expected = [*needless, "blue", "green", "shade need not wait for base"]
    found = names(PROCEDURE)
    assert sorted(found) == sorted(expected)
    assert not load_task("gearbox").near_variants.rules
    same = list(agreement(PROCEDURE, [i for i, name in enumerate(found) if " " in name], 30))
    assert len(same) > 40 and all(same)
    listing = pasted(PROCEDURE, parse_task(PROCEDURE).near_variants.describe(2).addition)
    assert [a.prior.tolist() for a in listing.aspects if a.name == "wire.choice"] == [
        pytest.approx([0.9, 0.05, 0.05])
    ]


def test_an_explicit_file_varies_values_and_tests():
    tests = [f"bake, case 1: heat is {value}" for value in ("anything", "cold", "warm")]
    assert names(EXPLICIT) == ["flat", *tests]
    assert all(agreement(EXPLICIT, [0], 10))


@pytest.mark.parametrize(("number", "heats"), [(1, "cold warm hot"), (2, "cold"), (3, "warm")])
def test_another_test_makes_its_action_best_where_the_pasted_file_does(number, heats):
    task = parse_task(EXPLICIT)
    listing = pasted(EXPLICIT, task.near_variants.describe(number).addition)
    j, value = new_belief(task, listing)
    assert [hint.aspects.tolist() for hint in listing.hints] == [[j]]
    for heat in task.aspects[0].values:
        state = task.encode([heat, "0", "round"])
        believed = translated(task, state, listing)
        assert listing.q_values(believed[None]) == pytest.approx(task.q_values(state[None]))
        believed[j] = value
        for q in (
            task.near_variants.q_values(state, np.array([number])),
            listing.q_values(believed[None]),
        ):
            assert (q[0, 1] > -4) == (heat in heats.split())


@pytest.mark.parametrize("name", ["medication", "fetch", "blind_spot"])
def test_additions_to_the_bundled_files_load(name):
    task = load_task(name)
    for number in range(0, len(task.near_variants.rules), 13):
        listing = pasted(task.text, task.near_variants.describe(number).addition)
        assert len(listing.aspects) == len(task.aspects) + 1


def test_a_task_without_rules_to_vary_has_no_variants():
    assert not load_task("grid_world").near_variants.rules
