"""A file beyond a limit is refused before the work that it would cause."""

import json

import pytest
from users_files import READERS, read_as, stored_text

from tomcom_ros.core.errors import InputError
from tomcom_ros.files.text import MAX_BYTES

YAML = [name for name in READERS if name.endswith(".yaml")]
GRID, KITCHEN = stored_text("grid.yaml"), stored_text("kitchen.yaml")
TWO_VALUES = {"values": [0, 1]}


def chain(width, length):
    """Each list holds aliases of the one before."""
    return "a0: &a0 [x]\n" + "".join(
        f"a{i + 1}: &a{i + 1} [{f'*a{i},' * width}]\n" for i in range(length)
    )


def task(**keys):
    small = {"aspects": {"a": TWO_VALUES}, "actions": {"go": {"set": {"a": 1}}}, "goal": {"a": 1}}
    return json.dumps({"format": 1, "name": "large"} | small | keys)


def pomdp(states, actions, observations):
    counts = f"states: {states} actions: {actions} observations: {observations}"
    return f"discount: 0.9 {counts} T: * uniform O: * uniform R: * : * : * : * 1"


def many(count, value):
    return {f"n{i}": value for i in range(count)}


@pytest.mark.parametrize("name", READERS)
def test_a_huge_file(name, tmp_path):
    (path := tmp_path / name).parent.mkdir(exist_ok=True)
    with path.open("wb") as file:
        file.truncate(100 * MAX_BYTES)
    with pytest.raises(InputError, match=f"{name}: the file is over 50 MB"):
        READERS[name](path)


@pytest.mark.parametrize("name", YAML)
@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("- " * 100_000, "nested over 40 deep"),
        (chain(1, 900), "nest this over 40 deep"),
        (chain(9, 30), "passes 500,000 keys and values"),
        ("a: &a [*a]", "Use fewer aliases"),
    ],
    ids=["deep", "deep by aliases", "aliases that multiply", "an alias within itself"],
)
def test_yaml_that_nests_or_multiplies(name, text, message, tmp_path):
    with pytest.raises(InputError, match=f"{name}, line .*{message}"):
        read_as(name, text, tmp_path)


TOO_MUCH = [
    ("actions.csv", stored_text("actions.csv") + "\n" * 10**6, "over 1,000,000 lines"),
    ("task.yaml", task(aspects=many(2001, TWO_VALUES)), r"\(aspects\).*at most 2,000"),
    ("task.yaml", task(actions=many(2001, {})), r"\(actions\).*at most 2,000"),
    ("task.yaml", task(actions={"go": {"cases": [{}] * 5001}}), "at most 5,000"),
    ("task.yaml", task(events={"limit": 10**6, "cases": []}), "100000"),
    ("grid.yaml", GRID.replace("  ...\n  .#.\n  ...\n", f"  {'.' * 999}\n" * 999), "10,000 poses"),
    ("grid.yaml", GRID + "".join(f"  d{i}: {{cell: [0, 1]}}\n" for i in range(500)), "at most 500"),
    (
        "kitchen.yaml",
        KITCHEN.replace("plain:", "".join(f"v{i}: [rice]\n      " for i in range(199)) + "plain:"),
        "at most 200",
    ),
    ("tiger.pomdp", pomdp(10**12, 2, 2), "from 1 to 9,999"),
    ("tiger.pomdp", pomdp(2, 2001, 2), "from 1 to 2,000"),
    ("tiger.pomdp", pomdp(9000, 9, 2), "50,000,000 is the most"),
    ("tiger.pomdp", pomdp(1001, 1, 1000), "over 1,000,000,000"),
    ("tiger.pomdp", pomdp("a " * 10**5, 2, 2), "over 9,999 words"),
]


@pytest.mark.parametrize(("name", "text", "message"), TOO_MUCH, ids=[row[2] for row in TOO_MUCH])
def test_too_much_of_one_thing(name, text, message, tmp_path):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read_as(name, text, tmp_path)


def test_a_press_each_second_for_three_hours_is_read(tmp_path):
    rows = "".join(f"{second},human,écouter\n" for second in range(3 * 3600))
    assert len(read_as("actions.csv", f"time,actor,action\n{rows}", tmp_path)) == 3 * 3600
