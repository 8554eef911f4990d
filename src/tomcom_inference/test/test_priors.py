import numpy as np
import pytest

from tomcom_inference import Tracker
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.files.parameter_files import read_parameter_file
from tomcom_tasks import World, load_task, parse_task

LINE = '{"top_drawer": {"hydroxyzine": 0.9}}'


def first(task, **changes):
    tracker = Tracker(task, task.parameters.changed(changes))
    return tracker.update(World(task, 0).first_evidence())


@pytest.mark.parametrize("name", ["bank", "linearised", "particle"])
def test_priors_act_as_if_the_task_file_gave_them(name):
    task = load_task("medication")
    edited = task.text.replace("0.7, hydroxyzine: 0.3", "0.1, hydroxyzine: 0.9")
    given = first(task, filter=name, priors=LINE).posterior.mean
    assert given == pytest.approx(first(parse_task(edited), filter=name).posterior.mean)
    assert not np.allclose(given, first(task, filter=name).posterior.mean)
    assert task.aspects[-1].prior.tolist() == [0.7, 0.3]


def test_other_values_share_the_rest_as_in_the_file():
    priors = {"recipe_salmon_nigiri": {"with trout": 0.81}}
    aspects = first(load_task("sushi"), priors=priors).model.aspects
    (prior,) = (each.prior for each in aspects if each.name in priors)
    assert prior == pytest.approx([0.16, 0.81, 0.01, 0.01, 0.01])


@pytest.mark.parametrize(
    "text",
    [
        "priors:\n  top_drawer:\n    hydroxyzine: 0.9",
        "priors: '{top_drawer: {hydroxyzine: .9}}'",
        "priors: mine.yaml",
        "/**:\n  ros__parameters:\n    Priors: {top_drawer: {hydroxyzine: 0.9}}",
    ],
)
def test_priors_in_a_parameter_file(tmp_path, text):
    (tmp_path / "mine.yaml").write_text("top_drawer: {hydroxyzine: 0.90}")
    (tmp_path / "p.yaml").write_text(text)
    values = read_parameter_file(tmp_path / "p.yaml")
    assert values == {"priors": LINE}
    assert Parameters().changed(values).priors == LINE


@pytest.mark.parametrize(
    ("priors", "message"),
    [
        ("{top_draw: {hydroxyzine: 1}}", "no aspect 'top_draw'.*top_drawer"),
        ("{top_drawer: {hydroxizine: 1}}", "no value 'hydroxizine'.*hydroxyzine"),
        ("{top_drawer: {hydroxyzine: 70%}}", "'70%' is no chance"),
        ("\n", "Write each aspect"),
        ("top_drawer: 0.7", "values with their chances"),
        ("{top_drawer: {hydroxyzine: 0.7, hydralazine: 0.7}}", "sum to 1.4"),
        ("{top_drawer: {hydroxyzine: 0.2, hydralazine: 0.2}}", "sum to 0.4"),
        ("{at: {ward: 1}}", "always knows 'at'"),
    ],
)
def test_bad_priors_are_refused_with_the_cause(priors, message):
    with pytest.raises(InputError, match=message):
        first(load_task("medication"), priors=priors)


def test_priors_that_name_their_task_hold_for_that_task_alone(caplog):
    named = {"medication/top_drawer": {"hydroxyzine": 0.9}}
    assert first(load_task("medication"), priors=named).model.aspects[-1].prior[1] == 0.9
    other = load_task("blind_spot")
    assert first(other, priors=named).model.aspects == other.aspects
    assert "priors for medication do not apply to blind_spot" in caplog.text
