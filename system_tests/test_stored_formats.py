"""Files of format 1 keep their meaning, and a newer format is refused by name."""

import pytest
from users_files import READERS, STORED, read_as, stored_text

from tomcom_hw.lab import write_settings
from tomcom_hw.screen.layout import Marker
from tomcom_planner.policies.learning.learner import Row
from tomcom_ros.core.errors import InputError
from tomcom_study.session.protocol.stages import stages_of
from tomcom_tasks import World
from tomcom_tasks.checks.reachability import best_run


def read(name):
    return READERS[name](STORED / name)


def priors(task):
    return {aspect.name: aspect.prior.tolist() for aspect in task.aspects}


def test_an_explicit_task():
    task = read("task.yaml")
    switch, fuse, lamp, _ = task.aspects
    assert (task.name, task.language, task.say("score")) == ("Café", "fr", "Points")
    assert (switch.label, switch.value_labels, lamp.known) == (
        "wall switch",
        ("éteint", "on"),
        True,
    )
    assert (fuse.values, fuse.concentration, fuse.drift) == (("yes", "no"), 4, 0.001)
    assert priors(task) == {"switch": [1, 0], "fuse": [0.75, 0.25], "lamp": [1, 0], "door": [0, 1]}
    assert [(s.action, s.reward, s.state) for s in best_run(task, 0, 9)] == [
        ("flip", -2, ("on", "yes", "off", "open")),
        ("try", -1, ("on", "yes", "on", "open")),
    ]
    assert [(a.actor, a.label, a.key) for a in task.actions] == [
        *(("human", "flip", "f"), ("human", "Essayer", ""), ("human", "écouter", "")),
        *(("human", "wait", ""), ("robot", "flip", "")),
    ]
    (hint,), on = task.hints, task.encode(["on", "yes", "off", "open"])[None]
    assert (task.hint_text(hint, task.start), hint.reliability) == ("Is the fuse whole? yes", 0.9)
    assert (task.hint_costs(task.start[None]), task.hint_costs(on)) == (2, 3)
    assert task.readings(on).tolist() == [[1, 1]]
    assert (task.habit_logits({})[0, 1], task.parameters.lapse) == (1.5, 0.1)
    assert task.regions[0].box == (0, 0.1, 0.5, 0.5)


def test_a_kitchen():
    task = read("kitchen.yaml")
    steps = best_run(task, 0, 99)
    # Rice takes 6 actions, tuna 5, and assembling and serving 2. A dish gives 10.
    assert (len(steps), sum(step.reward for step in steps)) == (26, -6)
    assert {s.actor for s in steps if s.action == "take_tuna"} == {"robot"}
    assert priors(task)["recipe_nigiri"] == [0.7, 0.3]
    assert "Mind the pot" in [hint.text for hint in task.hints]


def test_a_grid():
    task = read("grid.yaml")
    way = [step.action for step in best_run(task, 0, 99)]
    assert way == ["up", "up", "right", "right", "down", "down"]
    assert priors(task)["goal"] == [0.25, 0.75]
    assert priors(task)["gate"] == pytest.approx([0.9, 0.1])


def test_a_button_task():
    task = read("buttons.yaml")
    presses = [s.action for s in best_run(task, 0, 99) if s.action not in ("go", "view_graph")]
    assert len(presses) == 3 * 2
    assert {action.removeprefix("robot_") for action in presses} <= {"red", "blue"}
    assert (task.settings.preview, task.parameters.policy) == (1.5, "tomcom")


def test_a_pomdp():
    task = read("tiger.pomdp")
    assert task.pomdp.rewards.tolist() == [[-1, -1], [0, -20]]
    assert task.pomdp.observations[0].tolist() == [[0.8, 0.2], [0.001, 0.999]]
    assert priors(task)["state"] == [0.25, 0.75]
    assert World(task, 0).offered() == [0, 1]


def test_a_study():
    study = read("study.yaml")
    form, told, alone = study.form, study.parameters("told"), study.parameters("alone")
    assert (told.policy, told.threshold, told.hint_cost, told.lapse) == ("threshold", 0.25, 2, 0.1)
    assert (told.speaker, alone.speaker) == ("policy", "nobody")
    assert (study.task_of("practice").turn_cost, study.task_of("told").turn_cost) == (1, 2)
    assert [(s.page.title, s.seconds, s.rest) for s in stages_of(form, ("told", "alone"))] == [
        *(("Your task", 0, None), ("Eye tracker", 0, None), ("Practice 1", 60, None)),
        *(("Manche 1 sur 4", 300, None), ("Manche 2 sur 4", 300, 10), ("About the hints", 0, None)),
        *(("Manche 3 sur 4", 300, None), ("Manche 4 sur 4", 300, 10)),
    ]
    assert form.items["use"].choices == {-1: "no", 0: "partly", 1: "yes"}
    assert (form.participants, form.seed, form.scores) == (4, 7, {"worth": {"use": -0.5}})


def test_parameters_and_the_files_that_they_name():
    wanted = {"filter": "particle", "leaf": "published", "lapse": 0.001, "legible": False}
    assert read("parameters.yaml") == wanted
    model, table = read("offer_model.yaml"), read("learned.yaml")
    assert model.hmm.emissions[2][1] == pytest.approx([0.7, 0.299, 0.001])
    assert (model.acceptance.accepted, model.rewards.goal, model.rewards.approval) == (3, 3.5, 5)
    assert table.rows == {("rule", "flash", "no", "no", "0", "fine"): Row(-3, 0.001, 40, 20)}
    assert (table.task, table.hints, table.cost) == ("Café", ("fuse",), 1.5)


def test_a_lab():
    boards, gaze, robot, layout = (read(name) for name in READERS if name.startswith("lab/"))
    assert (boards.role_of(0x1E10), boards.boards["person"].wiring[3]) == ("person", 5)
    assert (gaze.model, gaze.port, gaze.closed_eye) == ("neon", 8080, 0.001)
    assert robot.taught() == {("shared", 4): (-0.5, 0, 0.1, 2.2, 2.2, 0)}
    assert (robot.limits.speed, robot.limits.workspace.z) == (0.1, (0.05, 0.3))
    assert (layout.dictionary, layout.drawn) == ("DICT_5X5_50", ())
    assert layout.screen.markers[2] == Marker(10, 800, 1100, 100)
    assert layout.boards["robot"].markers[0] == Marker(20, -45, 30, 60)


def test_tables():
    steps = [(step.stamp / 1e9, step.actor, step.action) for step in read("actions.csv")]
    assert steps == [(0, "human", "écouter"), (1.5, "robot", "flip"), (1250.25, "human", "try")]
    assert read("markers.csv")[1:] == [Marker(2, 1250.5, 0, 50), Marker(3, 0, 700.25, 50)]
    assert [row.cause for row in read("labels.csv").values() if row.is_correction] == ["clé"]


def test_a_lab_file_is_written_with_its_format_and_read_without(tmp_path):
    write_settings(tmp_path / "written.yaml", {"ports": ["/dev/board"]})
    assert (tmp_path / "written.yaml").read_text().startswith("format: 1\n")
    bare = stored_text("lab/robot.yaml").replace("format: 1\n", "")
    assert read_as("lab/robot.yaml", bare, tmp_path) == read("lab/robot.yaml")


@pytest.mark.parametrize("name", [name for name in READERS if "format: 1" in stored_text(name)])
def test_a_newer_format_is_refused_before_its_new_keys(name, tmp_path):
    newer = stored_text(name).replace("format: 1", "novelty: {a: b}\nformat: 2")
    with pytest.raises(InputError, match=rf"{name}, line \d .* format 1, not 2\. Upgrade tomcom"):
        read_as(name, newer, tmp_path)
