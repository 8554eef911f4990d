"""Cassandra's file format."""

import re

import numpy as np
import pytest
from pomdp_samples import TIGER

from tomcom_ros.core.errors import InputError
from tomcom_tasks import World, load_task, parse_task
from tomcom_tasks.pomdp.reader import parse_pomdp

HEAD = "discount: 0.9\nstates: a b c\nactions: go\nobservations: 1\n"
BODY = "T: go identity\nO: go uniform\n"


def tables(pomdp):
    return [t.tolist() for t in (pomdp.transitions, pomdp.observations, pomdp.rewards, pomdp.start)]


def test_the_manuals_tiger():
    tiger = parse_pomdp(TIGER)
    even = [[0.5, 0.5]] * 2
    assert tables(tiger) == [
        [[[1, 0], [0, 1]], even, even],
        [[[0.85, 0.15], [0.15, 0.85]], even, even],
        [[-1, -1], [-100, 10], [10, -100]],
        [0.5, 0.5],
    ]
    assert (tiger.discount, tiger.action_names[1]) == (0.95, "open-left")


@pytest.mark.parametrize("seed", range(20))
def test_entries_of_every_form_override_one_another_as_in_a_whole_table(seed):
    random = np.random.default_rng(seed)
    shapes = {"T": (2, 3, 3), "O": (2, 3, 4), "R": (2, 3, 3, 4)}
    letters = {"T": "ass", "O": "aso", "R": "asso"}
    whole = {key: np.full(shape, 1 / shape[-1]) * (key != "R") for key, shape in shapes.items()}
    text = "discount:.5 values:cost states:s0 s1 s2 actions:a0 a1 observations:o0 o1 o2 o3\n"
    text += "T:* uniform O:*:* uniform\n"
    for key in random.choice(list("TORR"), 30):
        given = random.integers(2, 5) if key == "R" else random.integers(1, 3)
        place = [random.integers(-1, size) for size in shapes[key][:given]]
        names = [
            "*" if i < 0 else f"{random.choice([letter, ''])}{i}"
            for letter, i in zip(letters[key], place, strict=False)
        ]
        rest = shapes[key][given:]
        if key == "R":
            values = random.normal(size=rest)
        else:
            values = random.dirichlet(np.ones(rest[-1]), rest[:-1])
        whole[key][tuple(slice(None) if i < 0 else i for i in place)] = values
        if key != "R" and given == 2 and random.random() < 0.5:
            text += "".join(f"{key}:{':'.join(names)}:{i} {v}\n" for i, v in enumerate(values))
        else:
            text += f"{key} : {' : '.join(names)}\n{' '.join(map(str, values.ravel()))}\n"
    pomdp = parse_pomdp(text)
    assert pomdp.transitions == pytest.approx(whole["T"])
    assert pomdp.observations == pytest.approx(whole["O"])
    assert pomdp.rewards == pytest.approx(-np.einsum("ast,ato,asto->as", *whole.values()))


@pytest.mark.parametrize(
    ("start", "belief"),
    [
        ("", [1 / 3] * 3),
        ("start: uniform", [1 / 3] * 3),
        ("start:\n0.33 0.33 0.33", [1 / 3] * 3),
        ("start: 0 1 0", [0, 1, 0]),
        ("start: c", [0, 0, 1]),
        ("start: 1", [0, 1, 0]),
        ("start: a c", [0.5, 0, 0.5]),
        ("start include: 0 c", [0.5, 0, 0.5]),
        ("start exclude: a", [0, 0.5, 0.5]),
    ],
)
def test_each_form_of_start_is_also_where_reset_leads(start, belief):
    pomdp = parse_pomdp(f"{HEAD}{start}\n{BODY}T: go : b reset")
    assert pomdp.start == pytest.approx(belief)
    assert pomdp.transitions[0, 1] == pytest.approx(belief)


@pytest.mark.parametrize(
    "data",
    [
        TIGER.replace("\n", "\r\n").encode("utf-8-sig"),
        TIGER.encode("utf-16"),
        ("# Bühler\n" + TIGER).encode("cp1252"),
        TIGER.replace(" ", "\t").replace("\n", "  # note: T\n\n").encode(),
        TIGER.replace(" : ", ":").replace("-100", "- 1e2").replace(" 10", " +10.").encode(),
        TIGER.replace(" 0.15", "\xa0.15").encode(),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, data):
    (path := tmp_path / "tiger.POMDP").write_bytes(data)
    assert tables(load_task(path).pomdp) == tables(parse_pomdp(TIGER))


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("0.95", "95", 2, "from 0 to 1"),
        ("0.95", "1.0", 2, "none can be reached from the state 'tiger-left'"),
        ("0.95", "0,95", 2, "'0,95' is no number"),
        ("discount: 0.95", "", 8, "'discount:' is missing"),
        ("values: reward", "values: gain", 3, "values: cost"),
        ("values: reward", "discount: 0.5", 3, "also stands in line 2"),
        ("states: tiger-left tiger-right", "states: 9000", 4, "fewer states"),
        ("growl-left", "growl-right", 6, "stands twice"),
        ("T: listen", "T: lisen", 9, "'listen'"),
        ("T: listen", "T: 3", 9, "Count from 0 to 2"),
        ("T: listen", "T listen", 9, "colon is missing"),
        ("0.15 0.85", "0.15 0.75", 13, "'O: listen : tiger-right' sum to 0.9"),
        ("0.15 0.85", "-0.15 1.15", 13, "no chance"),
        ("0.15 0.85", "0.15", 13, "needs 4 numbers and has 3"),
        ("0.15 0.85", "0.15 0.85 0", 13, "one too many"),
        ("* 10", "* nan", 14, "no number"),
        ("* 10", "* 1e300", 14, "Scale all rewards"),
        ("* 10", "* : * 10", 14, "Remove a colon"),
        ("T: * uniform", "start: 0.5 0.4 T: * uniform", 8, "sums to 0.9"),
        ("T: * uniform", "start exclude: 0 1 T: * uniform", 8, "no state to start in"),
        ("T: * uniform", "T: * : * reset\nstart: 0", 9, "Move it"),
        ("turns: 20", "turns: 0", 1, "from 1 to 1000"),
    ],
)
def test_a_mistake_is_named_with_its_line_and_cure(old, new, line, words):
    with pytest.raises(InputError, match=f"^tiger, line {line}: .*{re.escape(words)}"):
        parse_task(TIGER.replace(old, new, 1), "tiger")


def test_a_colon_may_stand_before_a_value():
    header = "discount: 0.9 states: 2 actions: 1 observations: 1 "
    entries = "T: 0 : * : 1 @ 1.0 O: 0 : * : 0 @ 1 R: 0 : 0 : * : * @ -2.5"
    pomdp = parse_pomdp(header + entries.replace("@", ":"))
    assert pomdp.transitions.tolist() == [[[0, 1], [0, 1]]]
    assert pomdp.rewards.ravel().tolist() == [-2.5, 0]


def test_a_row_that_was_never_set_is_named():
    with pytest.raises(InputError, match=r"'T: open-left : tiger-left' sum to 0\. Add that row"):
        parse_pomdp(TIGER.replace("T: * uniform", ""))


@pytest.mark.parametrize(
    "name",
    ["T", "start", "uniform", "wait", "no", "format", "1.5", "{state}", "<b>", "左", "x" * 300],
)
def test_any_word_can_name_a_state_an_action_and_an_observation(name):
    task = parse_task(re.sub("tiger-left|listen|growl-left", name, TIGER))
    assert tables(task.pomdp) == tables(parse_pomdp(TIGER))
    assert World(task, 0).offered() == [0, 1, 2]


def test_a_damaged_file_is_read_or_refused_with_its_line():
    random, messages = np.random.default_rng(0), []
    junk = [*"TOR:*#-+01²", "", "\n", "start", "include", "reset", "identity", "1e999", "9" * 50]
    for _ in range(400):
        words = re.split(r"(\s+)", TIGER)
        for at in random.integers(len(words), size=random.integers(1, 4)):
            words[at] = junk[random.integers(len(junk))]
        try:
            parse_pomdp("".join(words), "tiger")
        except InputError as error:
            messages.append(str(error))
    assert 200 < len(messages) < 400
    assert [m for m in messages if not re.fullmatch(r"tiger, line \d+: .{10,250}", m)] == []


@pytest.mark.parametrize("actions", range(2, 12))
def test_rounding_errors_are_no_stake_where_all_actions_are_worth_the_same(actions):
    head = f"discount: 0.95 states: 2 actions: {actions} observations: 3\n"
    task = parse_task(head + "T: * identity O: * uniform R: * : * : * : * 0.1")
    assert (task.parameters.rationality, task.parameters.hint_cost) == (30, 0.25)
