"""Hints and causes on a procedure, where many false beliefs matter and each only for a while."""

from dataclasses import replace

import pytest
from tiny_tasks import Script

from tomcom_inference import look_back
from tomcom_planner.chain import Chain
from tomcom_ros.core.records import SILENCE
from tomcom_sim import simulate
from tomcom_tasks import load_task, parse_task

BAKING = parse_task("""
format: 1
name: baking
family: procedure
tools: [brush]
steps:
  flour: {choices: [plain, strong]}
  yeast: {choices: [dry, fresh]}
  salt: {choices: [fine, coarse]}
  heat: {choices: [hot, warm]}
  knead: {after: [flour, yeast, salt]}
  shape: {after: knead}
  score: {after: shape}
  glaze: {after: score, tools: brush, priors: {skip: 0.2}}
  bake: {after: [glaze, heat], who: robot}
""")
RIGHT = ["heat hot", "yeast dry", "salt fine", "flour plain", "knead", "shape", "score"]
WRONG = [*RIGHT[:3], "flour strong", *RIGHT[4:]]
GLAZE = ["take_brush", "glaze"]
IDLE = ""


def assisted(actions, seconds=2.0, task=BAKING):
    """What follows the start and each action, with every hint shown."""
    script, chain, results, shown = Script(task), Chain(task, task.parameters), [], ()
    for action in actions:
        script.human(action) if action else script.idle()
    for evidence in script.evidence:
        stamp = round(evidence.number * seconds * 1e9)
        results.append(chain.update(replace(evidence, stamp=stamp, hints=shown)))
        shown = (results[-1].decision.hint,) if results[-1].decision.hint else ()
    return results


def hints(results):
    return [(i, each.decision.hint) for i, each in enumerate(results) if each.decision.hint]


def test_a_faultless_run_that_puts_a_step_off_gets_no_hint():
    assert not hints(assisted([*RIGHT[1:], *GLAZE, "heat hot"]))


def test_a_step_without_its_tool_is_no_sign_of_a_false_belief():
    assert not hints(assisted([*RIGHT, "glaze", "glaze", *GLAZE]))


def test_an_ordering_leaves_no_debt_once_either_step_is_done():
    def gain(**settings):
        task = replace(BAKING, parameters=BAKING.parameters.changed(settings))
        options = {o.name: o.value for o in assisted(RIGHT[:5], task=task)[-1].decision.options}
        return options["score.after.shape"] - options[SILENCE]

    assert gain(caution=0) == pytest.approx(gain(leaf="published"), abs=1e-3)


def test_a_hint_is_neither_repeated_nor_missed_within_its_reading_time():
    results = assisted(WRONG, seconds=0.7)
    assert hints(results) == [(4, "flour.choice")]
    assert results[-1].situation.heed > 0.75
    assert hints(assisted(WRONG, seconds=6))[:2] == [(4, "flour.choice"), (5, "flour.choice")]


def test_one_who_has_missed_two_hints_is_told_again_when_all_stands_still():
    results = assisted([*WRONG, *GLAZE, "return_brush", *[IDLE] * 20], seconds=6)
    told = [i for i, _ in hints(results)]
    assert told[:2] == [4, 5] and told[2] >= len(WRONG)
    assert len(told) <= 6 and told[-1] < len(results) - 10  # and then she is left in peace


def causes(actions):
    script = Script(BAKING)
    for action in actions:
        script.human(action)
    presses = look_back(BAKING, BAKING.parameters, script.evidence)
    return [each.cause.aspect for each in presses if each.cause]


def test_what_she_builds_on_a_wrong_variant_has_that_cause_even_if_she_finds_it_herself():
    assert causes([*WRONG[:5], "undo_flour", *RIGHT[3:]]) == ["flour.choice"] * 2


def test_a_press_that_takes_two_false_beliefs_is_no_slip():
    actions = [*RIGHT[:3], "flour strong", "knead", "score", *GLAZE]
    assert causes(actions)[2] in {"flour.choice", "shape.needed", "score.after.shape"}


def test_a_simulated_wrong_variant_and_what_follows_are_one_sequence():
    task = load_task("gearbox")
    traces = simulate(task, task.parameters.changed({"policy": "none"}), "muddled", range(3))
    named = [(t.sequences[step], cause) for t in traces for step, cause in t.causes.items()]
    variants = [each for each in named if each[1].endswith(".choice")]
    assert len(set(variants)) < len(variants)
    assert not any(cause.endswith(".fault") for _, cause in named)
