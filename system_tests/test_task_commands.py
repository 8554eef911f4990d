"""`tomcom task check` and `show`, and simulated people on a task that a user wrote."""

import json

import pytest
from pomdp_samples import TIGER
from task_samples import TEA, changed

from tomcom_bringup.cli import main
from tomcom_display.summary.page import TaskSummary
from tomcom_sim.episode.simulation import simulate
from tomcom_sim.episode.trace import total
from tomcom_sim.people.registry import make_participant
from tomcom_tasks import load_task, parse_task
from tomcom_tasks.checks import reachability as exploration
from tomcom_tasks.solvers.diagram import attempts

CRACKABLE = changed(TEA, "[cold, hot]", "[cold, hot, cracked]")
CRACKING = changed(CRACKABLE, "cold}}  # the water is wasted", "cracked}}")
UNHINTED = changed(
    TEA, "  tin: {about: tin, text: The tea is on the right}", "  k: {about: kettle}"
)


def with_actions(lines):
    return changed(TEA, "goal:", "".join(f"  {line}\n" for line in lines) + "goal:")


@pytest.fixture
def run(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(command, text, *options):
        """The result, or else the one line of complaint."""
        (tmp_path / "mine.yaml").write_text(text, encoding="utf-8")
        code = main(["task", command, "mine.yaml", "--json", *options])
        out, error = capsys.readouterr()
        assert (code, bool(out)) in ((0, True), (2, False))
        return json.loads(out) if out else error.splitlines()[-1]

    return run


def test_a_sound_task_gets_its_size_and_time(run):
    result = run("check", TEA)
    sizes = {"aspects": 3, "states": 8, "reached": 3, "actions": 5, "search_complete": True}
    assert result.items() >= sizes.items()
    assert 0 < result["step_ms"] <= result["slowest_step_ms"]


MISTAKES = {
    "unknown name": (changed(TEA, "{tin: left}", "{tin: lefft}"), 12, "Did you mean 'left'?"),
    "sum": (changed(TEA, "0.25", "0.35"), 5, "sum to 1.1"),
    "dead end": (CRACKING, 9, "dead end: after boil, brew_left, the goal cannot be reached"),
    "dead end by an event": (
        CRACKABLE + "events: {limit: 1, cases: [{when: &h {kettle: hot}, set: {kettle: cracked}}, "
        "{when: *h}]}",
        24,
        "after boil, (an event)",
    ),
    "unreachable": (
        changed(TEA, "goal: {cup: tea}", "goal: {cup: tea, tin: left}"),
        19,
        "unreachable from the start. 'tin' never becomes 'left'",
    ),
    "goal by an event alone": (
        changed(TEA, "goal: {cup: tea}", "goal: {cup: tea, tin: left}")
        + "events: {limit: 1, cases: [{when: {cup: tea}, set: {cup: empty, tin: left}}]}",
        19,
        "Only an event leads here",
    ),
    "over at once": (changed(TEA, "goal: {cup: tea}", "goal: {cup: empty}"), 19, "at the start"),
    "over after the events": (
        changed(TEA, "goal: {cup: tea}", "goal: {}").replace("reward: 5", "reward: -1")
        + "events: {limit: 1, cases: [{set: {kettle: hot}}]}",
        19,
        "at the start",
    ),
    "hidden case": (with_actions(["hum: {cases: [{}, {when: {tin: left}}]}"]), 19, "always fits"),
    "hidden cost": (
        changed(TEA, "about: tin,", "about: tin, cost: [2, {when: {tin: left}, cost: 3}],"),
        21,
        "always fits",
    ),
    "comma": (with_actions(["hum: {label: one, two}"]), 19, "quote what holds a comma"),
    "family's hint": (
        "format: 1\nname: b\nfamily: buttons\nhints: {grap: {cost: 2}}",
        4,
        "no such",
    ),
    "formula": (with_actions(["hum: {set: {cup: +1}}"]), 19, "has no formulas"),
    "policy": (changed(TEA, "hint_cost: 0.5", "policy: tomcon"), 23, "Did you mean 'tomcom'?"),
    "circle": (with_actions(["sing: {reward: 1}"]), 19, "circle"),
}


@pytest.mark.parametrize(("text", "line", "words"), MISTAKES.values(), ids=MISTAKES)
def test_a_mistake_is_named_with_its_line(run, text, line, words):
    complaint = run("check", text)
    assert complaint.startswith(f"tomcom: mine.yaml, line {line} (")
    assert words in complaint


WARNINGS = {
    "prior": (UNHINTED, "line 5 (aspects > tin): No hint can mend a false belief about 'tin'"),
    "unseen robot": (TEA, "about 'kettle', which the robot can change unseen"),
    "buttons": (
        with_actions(f"hum{i}: {{}}" for i in range(17)),
        "only on the screen: hum15, hum16",
    ),
    "telltale": (with_actions(["sniff: {when: {tin: left}}"]), "is lit gives 'tin' away"),
    "covered": (TEA + "regions: {a: {box: [0, 0.6, 1, 0.3]}}", "buttons will cover part of this"),
    "keys": (with_actions(["hum: {key: x}", "sing: {key: X}"]), "'hum' has this key too"),
}


@pytest.mark.parametrize(("text", "words"), WARNINGS.values(), ids=WARNINGS)
def test_a_warning_fails_only_a_strict_check(run, text, words):
    warnings = run("check", text)["warnings"]
    assert any(words in warning for warning in warnings)
    assert run("check", text, "--strict") == f"tomcom: {warnings[0]}"


def test_a_button_may_give_away_what_a_sense_accounts_for(run):
    text = with_actions(["sniff: {when: {tin: left}}"]) + "senses: {light: {offered: sniff}}"
    assert not any("away" in each for each in run("check", text)["warnings"])


def test_solve_says_what_its_value_leaves_out(run, tmp_path, capsys):
    (tmp_path / "jobs.yaml").write_text(TEA + "events: {limit: 1, cases: [{set: {kettle: hot}}]}")
    assert (main(["task", "solve", "jobs.yaml"]), main(["task", "solve", "buttons"])) == (0, 2)
    out, error = capsys.readouterr()
    assert "later events" in out
    assert "depends on chance and the clock" in error


def test_actions_that_exclude_each_other_share_buttons(run):
    many = [f"{k}{i}: {{when: {{kettle: {k}}}}}" for k in ("cold", "hot") for i in range(12)]
    assert not any("buttons" in each for each in run("check", with_actions(many))["warnings"])


def test_a_search_that_is_cut_short_says_so_and_still_finds_a_dead_end(run, monkeypatch):
    monkeypatch.setattr(exploration.explore, "__defaults__", (2,))
    result = run("check", TEA)
    assert (result["search_complete"], result["dead_ends_ruled_out"]) == (False, True)
    assert "dead end: after boil, brew_left" in run("check", CRACKING)
    monkeypatch.setattr(exploration.explore, "__defaults__", (1,))
    assert "dead end: after boil, brew_left" in run("check", CRACKING)


@pytest.mark.parametrize("command", ["check", "show", "solve"])
def test_a_task_that_is_too_large_is_refused_with_its_cause(run, monkeypatch, command):
    monkeypatch.setattr(attempts, "WORK", 1e6)
    monkeypatch.setattr(attempts, "BRIEF_WORK", 1e6)
    dials = "".join(f"  dial{i}: {{values: {list(range(10 + i))}}}\n" for i in range(20))
    text = with_actions(f"copy{i}: {{set: {{dial{i + 1}: {{from: dial{i}}}}}}}" for i in range(19))
    text = changed(text, "goal: {cup: tea}", "goal: {cup: tea, dial19: 0}")
    complaint = run(command, changed(text, "actions:", dials + "actions:"))
    assert "line 3 (aspects): The task is too large" in complaint
    assert "The largest are: dial19 (29 values)" in complaint


def test_show_draws_every_state_and_keeps_text_as_text(run, tmp_path):
    text = changed(CRACKING, "name: tea", "name: ../<b>tea")
    page = (tmp_path / run("show", text)["drawing"]).read_text(encoding="utf-8")
    assert (tmp_path / "_b_tea.task.html").is_file()
    assert "&lt;b&gt;tea" in page
    assert page.count("<circle") == 4
    assert all(page.count(f'<circle class="{kind}"') == 1 for kind in ("start", "goal", "stuck"))
    assert '<li class="human">brew_right</li>' in page


def test_show_writes_figures_for_a_paper(run, tmp_path):
    names = [f"tea.task.{name}.{kind}" for name in ("states", "actions") for kind in ("svg", "pdf")]
    assert run("show", TEA)["figures"] == names
    assert ">brew_right<" in (tmp_path / names[0]).read_text(encoding="utf-8")
    assert (tmp_path / run("show", TEA, "--out", "tea.png")["drawing"]).read_bytes()[1:4] == b"PNG"


def test_show_makes_up_no_belief_where_the_task_has_no_prior():
    beliefs = {row[-1] for row in TaskSummary(load_task("buttons"), 0).aspects()[1:]}
    assert beliefs == {"the truth, always", "what she has seen and still remembers"}


def test_show_knows_what_chance_changes_in_a_pomdp():
    assert "state, observation, turn" in TaskSummary(parse_task(TIGER), 0).text()


def test_show_writes_over_no_task_file(run, tmp_path):
    assert "ends in .html" in run("show", TEA, "--out", "mine.yaml")
    assert "Choose another place" in run("show", TEA, "--out", "gone/tea.html")
    assert (tmp_path / "mine.yaml").read_text(encoding="utf-8") == TEA


PRIOR = ", prior: {left: 0.75, right: 0.25}"


@pytest.mark.parametrize("prior", [PRIOR, ""], ids=["with a prior", "without"])
def test_any_task_gets_a_mistaken_person_who_finishes_it_and_is_helped(prior):
    task = parse_task(changed(TEA, PRIOR, prior))
    assert task.aspects[1].prior.tolist() == ([0.75, 0.25] if prior else [0.2, 0.8])
    person = make_participant("mistaken", task, task.start, 0)
    assert task.decode(person.belief) == ("cold", "left", "empty")
    policies = (task.parameters.changed({"policy": policy}) for policy in ("none", "tomcom"))
    alone, helped = (
        total(trace.outcome for trace in simulate(task, parameters, "mistaken", 5))
        for parameters in policies
    )
    assert alone.unfinished == helped.unfinished == 0
    assert helped.errors < alone.errors


def test_she_is_mistaken_even_where_the_file_foresees_no_false_belief():
    task = parse_task(changed(TEA, PRIOR, "").partition("hints:")[0])
    person = make_participant("mistaken", task, task.start, 0)
    assert task.decode(person.belief) == ("hot", "left", "empty")
