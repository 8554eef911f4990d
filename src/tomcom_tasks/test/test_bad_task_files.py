"""A wrong task file gives one message with the file, the line and the cure."""

import json
import random
import re
from itertools import permutations

import pytest
import yaml
from task_samples import CORRIDOR, GRID_WORLD, LAMP, SNACK, TEA, changed

from tomcom_ros.core.errors import InputError
from tomcom_tasks import World, load_task, parse_task
from tomcom_tasks.format.loading import BUNDLED

SAMPLES = {"tea": TEA, "lamp": LAMP, "snack": SNACK, "grid": GRID_WORLD, "corridor": CORRIDOR}
SAMPLES["buttons"] = changed(
    (BUNDLED / "buttons.yaml").read_text("utf-8"), "length: 5", "length: 2"
)
LOCATED = re.compile(r"bad\.yaml, line (\d+)\b.*: .+[.?]", re.DOTALL)


def complaint(text, solve=True):
    """The line and the message, or None if the file is fine."""
    try:
        task = parse_task(text, "bad.yaml")
        state = World(task, 0).state[None]
        if solve:
            task.q_values(state)
    except InputError as error:
        found = LOCATED.fullmatch(str(error))
        assert found, str(error)
        return int(found[1]), str(error)
    return None


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("TOMCOM_CACHE", str(tmp_path))


# The sample, what is replaced in it and by what, and part of the message. The line is that of
# the replacement.
MISTAKES = [
    ("tea", "format: 1", "format: 2", "Upgrade tomcom"),
    ("tea", "format: 1\n", "", "starts with 'format: 1'"),
    ("tea", "name: tea", "family: kitchn", "Did you mean 'kitchen'?"),
    ("tea", "hints:", "hint:", "Did you mean 'hints'?"),
    ("tea", "hints:", "view:", "Only a family"),
    ("tea", "hints:", "goal:", "stands twice"),
    ("tea", "  cup:", "\tcup:", "Indent with spaces"),
    ("tea", "known: true", "known: \x07", "control character U+0007"),
    ("tea", "known: true", "knwn: true", "Did you mean 'known'?"),
    ("tea", "known: true", "known: perhaps", "valid boolean"),
    ("tea", "[cold, hot]", "[cold, hot, cold]", "'cold' stands twice"),
    ("tea", "[cold, hot]", "cold", "Write a list"),
    ("tea", "start: right", "start: rigth", "Did you mean 'right'?"),
    ("tea", "0.75", "0.5", "sum to 0.75"),
    ("tea", "{kettle: cold}", "{ketle: cold}", "Did you mean 'kettle'?"),
    ("tea", "{kettle: cold}", "{kettle: }", "has no value"),
    ("tea", "{kettle: cold}", "{kettle: []}", "No state fits"),
    ("tea", "{kettle: cold}", "{<<: cold}", "alias of a mapping"),
    ("tea", "{kettle: hot}}", "{kettle: {from: tin}}}", "'left' is not a value of kettle"),
    ("tea", "who: both", "key: up", "no key 'up'"),
    ("tea", "who: both", "who: cat", "'human', 'robot' or 'both'"),
    ("tea", "reward: 5", "reward: nan", "finite number"),
    ("tea", "reward: 5", "reward: 1e308", "less than or equal to 1000000"),
    ("tea", "boil:", "wait:", "This name is taken"),
    ("tea", "about: tin", "about: pot", "Use one of: kettle, tin, cup."),
    ("tea", "hint_cost: 0.5", "hint_kost: 1", "Did you mean 'hint_cost'?"),
    ("tea", "hint_cost: 0.5", "offer_model: mine.yaml", "Give it with --set"),
    ("tea", "hint_cost: 0.5", "hint_cost: 0,5", "cannot be '0,5'"),
    ("tea", "boil: {", "boil: {reward: 2, ", "circle"),
    ("lamp", "[0, 0, 0.5, 0.5]", "[0, 0, 0.5]", "too short"),
    ("lamp", "[flip, try]", "[flop]", "Did you mean 'flip'?"),
    ("snack", "cut tuna]", "cut tunna]", "Did you mean 'cut tuna'?"),
    ("snack", "[rice, cut tuna]", "[shaped rice, cut tuna]", "only false variants"),
    ("snack", "tuna: {", "from_pot: {", "This name is taken"),
    ("snack", "tuna: {storage: robot}", "tuna:", "has no value"),
    ("snack", '"#f4efe2"', "white", "#[0-9a-fA-F]"),
    ("snack", "orders: 4", "open_orders: 3", "less than or equal to 2"),
    ("grid", "start: 2 0 N", "start: 2 1 N", "a pose on the floor"),
    ("grid", "start: 2 0 N", "start: 0 2 N", "on the goal"),
    ("grid", "[3, 5]", "[5, 3]", "no floor"),
    ("grid", "goal: g1", "goal: g3", "one of the goals"),
    ("grid", "map: |\n  ....", "map: |\n  ...", "rows of equal length"),
    # Without the bar, a row that starts with a wall would be lost as a comment.
    ("grid", "map: |", "map:", "Write 'map: |'"),
    ("corridor", "[[1, 0]]", "[[1, 1]]", "no floor"),
    ("corridor", "goal: near", "goal: near\ndoors: {d: {cell: [1, 0]}}", "No way leads here"),
    ("corridor", "map: |\n  .....", "map: " + "." * 10_001, "Make it smaller"),
]


@pytest.mark.parametrize(("sample", "old", "new", "cure"), MISTAKES, ids=lambda part: part[:24])
def test_a_mistake_is_named_with_its_line_and_cure(sample, old, new, cure):
    text = SAMPLES[sample]
    line, message = complaint(changed(text, old, new))
    assert cure in message
    if cure == "circle":  # either of its actions may be named
        assert re.search("actions > (boil|brew_left)", message)
    else:
        assert line == 1 + text.count("\n", 0, text.index(old))


@pytest.mark.parametrize(
    "text",
    ["", " \n", "# nothing\n", "[1, 2]", "hello", "[" * 600, '"\\U99999999"', "a: &a [*a]"],
    ids=lambda text: text[:12],
)
def test_what_is_no_task_at_all_is_refused_at_the_first_line(text):
    assert complaint(text)[0] == 1


def test_an_alias_bomb_is_refused():
    levels = [f"  a{i}: &a{i} [{', '.join([f'*a{i - 1}'] * 9)}]" for i in range(1, 12)]
    text = TEA + "view:\n  a0: &a0 x\n" + "\n".join(levels)
    assert "Use fewer aliases" in complaint(text)[1]


def test_a_task_that_is_too_large_to_solve_says_so():
    names = [f"a{i}" for i in range(40)]
    aspects = {name: {"values": ["x", "y"]} for name in names}
    turn = {name: {"from": names[i - 1]} for i, name in enumerate(names)}
    text = (
        "format: 1\nname: large\n"
        f"aspects: {aspects}\n"
        f"actions: {{turn: {{set: {turn}}}}}\ngoal: {{a0: y}}\n"
    )
    line, message = complaint(text)
    assert line == 3
    assert "have 1.1e+12 combinations" in message
    assert "split the task" in message


def test_a_kitchen_that_is_too_large_to_solve_says_so():
    stacks = [[f"shaped {name}" for name in p] for p in permutations("abcdefghij", 5)][::501][:60]
    recipes = {
        f"r{i}": {"stack": stacks[i], "variants": dict(enumerate(stacks[i + 1 : i + 6]))}
        for i in range(0, 60, 6)
    }
    ingredients = {name: {} for name in "abcdefghij"}
    text = (
        f"format: 1\nname: feast\nfamily: kitchen\ningredients: {ingredients}\nrecipes: {recipes}"
    )
    line, message = complaint(text)
    assert line == 5
    assert "Use fewer variants" in message


@pytest.mark.parametrize(
    ("name", "message"),
    [("suhsi", "Did you mean 'sushi'"), ("gone.yaml", "Check the path"), (".", "Check the path")],
)
def test_a_wrong_name_or_path_is_refused(name, message):
    with pytest.raises(InputError, match=message):
        load_task(name)


def test_a_binary_file_is_refused(tmp_path):
    (tmp_path / "photo.yaml").write_bytes(random.Random(0).randbytes(999))
    with pytest.raises(InputError, match=r"photo\.yaml"):
        load_task(tmp_path / "photo.yaml")


def replacements(data, value):
    """Copies of the data, each with one of its parts replaced."""
    yield value
    if isinstance(data, dict):
        for key, part in data.items():
            yield from ({**data, key: other} for other in replacements(part, value))
    elif isinstance(data, list):
        for i, part in enumerate(data):
            yield from ([*data[:i], other, *data[i + 1 :]] for other in replacements(part, value))


@pytest.mark.parametrize("sample", ["lamp", "snack", "corridor", "buttons"])
def test_a_wrong_type_anywhere_never_crashes(sample):
    data = yaml.load(SAMPLES[sample], yaml.BaseLoader)
    wrong = ["-1", [], [[]], {}, {"x": "y"}]
    copies = [copy for value in wrong for copy in replacements(data, value)]
    texts = [json.dumps(copy) for copy in copies]
    refused = [complaint(text, solve=sample != "snack") for text in texts]
    assert sum(map(bool, refused)) > len(texts) / 2


def mutated(text, chance):
    pieces = re.findall(r"\w+|\s+|.", text)
    i = chance.randrange(len(pieces))
    pieces[i] = chance.choice(["", pieces[i] * 2, chance.choice(pieces), *"[]{}:,#&*!|\t\n'-0é"])
    return "".join(pieces)


@pytest.mark.parametrize(("name", "count"), [("grid_world", 200), ("sushi", 50)])
def test_a_slip_of_the_finger_in_a_bundled_task_never_crashes(name, count):
    text = re.sub(r"(?m)^#.*\n", "", (BUNDLED / f"{name}.yaml").read_text(encoding="utf-8"))
    chance = random.Random(0)
    refused = [complaint(mutated(text, chance), solve=name != "sushi") for _ in range(count)]
    assert sum(map(bool, refused)) > count / 2
