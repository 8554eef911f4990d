"""`tomcom task learn`."""

import csv
import json

import pytest
import yaml

from tomcom_bringup.cli import main
from tomcom_ros import InputError, Press
from tomcom_ros.core import topics
from tomcom_ros.core.records import Run
from tomcom_study import learn_procedure, read_runs
from tomcom_study.session.store.bags import write_bag
from tomcom_tasks import World, load_task, parse_task

CHAIN = {"a": [], "b": ["a"], "c": ["b"], "d": ["c"]}


def write_logs(folder, runs):
    """A step is hers, unless it is given as (actor, step)."""
    paths = [folder / f"{i}.csv" for i in range(len(runs))]
    for path, run in zip(paths, runs, strict=True):
        rows = [(t, *(s if isinstance(s, tuple) else ("human", s))) for t, s in enumerate(run)]
        with path.open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([("time", "actor", "action"), *rows])
    return paths


@pytest.fixture
def learn(tmp_path, capsys):
    def run(runs):
        logs, out = write_logs(tmp_path, runs), tmp_path / "task.yaml"
        assert main(["task", "learn", *map(str, logs), "--out", str(out), "--json"]) == 0
        printed = capsys.readouterr()
        [(key, after)] = json.loads(printed.out).items()
        assert key == "after"
        return after, out.read_text("utf-8"), printed.err

    return run


def errors_on_replay(folder):
    runs = read_runs(sorted(folder.glob("*.csv")), task=load_task(folder / "task.yaml"))
    return [[step.action for step in run.steps if step.loss > 0] for run in runs]


@pytest.mark.parametrize(
    ("runs", "expected"),
    [
        (["a"], {"a": []}),
        (["abcd"], CHAIN),
        (["ab", "ba"], {"a": [], "b": []}),
        (["abcd", "acbd"], {"a": [], "b": ["a"], "c": ["a"], "d": ["b", "c"]}),
        (["abcd"] * 8 + ["acd", "abcbd", "adbc"], CHAIN),
        (["abcd"] * 2 + ["adbcd"] * 4, CHAIN),  # early, and again in its place
        (["abcd"] * 240 + ["acbd"] * 60, CHAIN),  # a false belief that many share
    ],
)
def test_the_direct_predecessors_are_printed(learn, runs, expected):
    assert learn(runs)[0] == expected


def test_mistakes_become_priors_and_replay_as_errors(learn, tmp_path):
    _, text, warnings = learn(["abcd"] * 6 + ["cabd", "acd", "abcdd", "a"])
    assert "'c' came before 'b' in 1 of 8" in warnings
    steps = yaml.safe_load(text)["steps"]
    assert steps["c"]["priors"] == {"early": {"b": pytest.approx(1.1 / 10)}}
    assert steps["b"]["priors"] == {"skip": pytest.approx(2.04 / 12, abs=0.005)}
    assert "priors" not in steps["d"]  # the last log ended before it opened
    assert "% sure, kept in 7 of 8" in text
    assert errors_on_replay(tmp_path) == [[]] * 6 + [["c"], ["c"], ["d"], []]


def test_who_did_a_step_may_do_it(learn, tmp_path):
    robot, both = ("robot", "b"), ("Robot", "c")
    after, text, _ = learn([["a", robot, "c", "d"], ["a", robot, both, "d"]])
    assert after == CHAIN
    steps = yaml.safe_load(text)["steps"].values()
    assert [step.get("who") for step in steps] == [None, "robot", "both", None]
    assert len(errors_on_replay(tmp_path)) == 2


def test_any_name_survives(learn, tmp_path):
    names = ["no", "1", "010", "a: b", "größe 寿司", "wait", "x #2", 'say "hi", ok', "~", "[a]"]
    names += ["<<"]
    names += ["two\nlines", "a\N{NO-BREAK SPACE}b", "no.state", "offer/accept", "Q", "q", "{x}"]
    after, text, _ = learn([[*names, ("robot", "last")]] * 2)
    assert after == {step: names[i - 1 : i] for i, step in enumerate([*names, "last"])}
    assert {"no", "1", "010", "~"} < yaml.safe_load(text)["steps"].keys()
    assert errors_on_replay(tmp_path) == [[], []]


def test_another_letter_case_is_the_same_step_and_nothing_waits_for_a_stray_one(learn):
    after, _, warnings = learn(["abcd"] * 6 + ["aBcd", "abxcd"])
    assert {step: after[step] for step in after.keys() - {"x"}} == CHAIN
    assert "'x' is in only 1" in warnings


def test_the_order_of_the_logs_does_not_matter(tmp_path):
    logs = write_logs(tmp_path, ["abcde", "bacde", "abdce", "acbe"])
    assert learn_procedure(logs).text == learn_procedure(logs[::-1]).text
    assert learn_procedure(tmp_path).text == learn_procedure(logs).text


def test_an_existing_file_stays(tmp_path, capsys):
    [log] = write_logs(tmp_path, ["ab"])
    before = log.read_bytes()
    assert main(["task", "learn", str(log), "--out", str(log)]) == 2
    assert "the file exists" in capsys.readouterr().err
    assert log.read_bytes() == before


@pytest.mark.parametrize(
    ("run", "message"),
    [
        ([("ann", "a")], "line 2: 'ann' is no actor"),
        ([f"s{i}" for i in range(61)], "line 62: with 's60' the steps pass the limit of 60"),
        ("a" * 1001, "line 1002: a demonstration has at most 1,000 actions"),
        (["a" * 301], "line 2: name the step with 1 to 300 characters"),
        ([("world", "ring"), "declare_finished"], "No demonstration holds a step"),
        ([("robot", "a")], "The robot did every step"),
        ([], "there is no action"),
    ],
)
def test_a_bad_log_is_refused_and_leaves_no_file(tmp_path, capsys, run, message):
    [log] = write_logs(tmp_path, [run])
    assert main(["task", "learn", str(log), "--out", str(tmp_path / "task.yaml")]) == 2
    assert message in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == [log]


def test_too_many_demonstrations_are_refused():
    with pytest.raises(InputError, match="the limit is 1,000"):
        learn_procedure([[Press(actor="human", action="a")]] * 1001)


def test_a_recording_of_a_procedure_gives_its_steps_without_tools_and_variants(tmp_path):
    steps = {"fit": {"tools": ["key"], "choices": ["short", "long"]}, "fit lid": {"after": ["fit"]}}
    keys = {"format": 1, "name": "box", "family": "procedure", "tools": ["key"], "steps": steps}
    task = parse_task(json.dumps(keys))
    world = World(task, 0)
    run = Run(version="0.2.0", task=task.text, parameters=task.parameters.model_dump_json())
    presses = [Press(actor="human", action=a) for a in ("take_key", "fit short", "fit lid")]
    write_bag(tmp_path, [(topics.RUN, run), *((topics.STEPS, world.press(p)) for p in presses)])
    assert learn_procedure(tmp_path).after == {"fit": [], "fit lid": ["fit"]}
