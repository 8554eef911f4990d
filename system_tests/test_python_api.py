"""Uses each name of docs/python.md with its documented arguments, as a lab's program would."""

import json
from dataclasses import replace

import numpy as np
import pytest
from my_lab import Chatty, Eyes, Line, Trusting, doors, install

from tomcom_inference import PublicSelf, Situation, Tracker, evidence_of, look_back
from tomcom_planner import Assistant
from tomcom_planner.motions import Thresholds, false_projective, original, public_self
from tomcom_ros import Decision, Evidence, Hint, InputError, Option, Parameters, Press, Step
from tomcom_sim import Outcome, Trace, simulate, total
from tomcom_study import Estimate, Fit, LearnedProcedure, PastRun, fit, learn_procedure, read_runs
from tomcom_tasks import Task, World, load_task, parse_task, solve

PRESSES = [Press(actor="human", action=name) for name in ("walk", "left", "right")]


@pytest.fixture
def installed(tmp_path, monkeypatch):
    install(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)


def test_records_take_the_fields_of_their_messages():
    option = Option(name="prize", value=1.0)
    press = Press(stamp=1, source="board", sequence=2, actor="human", action="walk")
    step = Step(**vars(press), step=1, reward=-1.0, loss=0.0, state=("doors", "right"))
    gaze = {
        "attention": (1.0,),
        "blind": 0.0,
        "away": 0.0,
        "arm_attention": 0.0,
        "arm_revealed": 0.0,
    }
    told = {"hints": (), "dictated": "", "offer": "", "answer": "", "reaction": 0, "changes": ()}
    taken = {"stamp": 1, "number": 1, "step": 1}
    evidence = Evidence(**taken, actor="human", action="walk", state=step.state, **gaze, **told)
    offer = {"helping": False, "takeover": "", "help_options": (), "help_reason": ""}
    chosen = {
        "policy": "mine",
        "hint": "prize",
        "action": "",
        "options": (option,),
        "reason": "So.",
    }
    decision = Decision(**taken, **chosen, **offer)
    card = {"name": decision.hint, "action": "", "text": "Go", "seconds": 2.0, "cost": 1.0}
    hint = Hint(stamp=1, id="1", source="me", step=evidence.step, reason=decision.reason, **card)
    assert replace(hint, step=2).name == "prize"
    with pytest.raises(AttributeError):
        hint.step = 2


def test_a_task_describes_itself():
    task = doors()
    assert isinstance(task, Task)
    assert (task.name, parse_task(task.text).name) == ("doors", "doors")
    assert isinstance(task.parameters, Parameters)
    assert task.parameters.changed({"hint_cost": 1.5}).hint_cost == 1.5
    assert task.parameters.changed({"custom.patience": "3"}).custom["patience"] == 3
    with pytest.raises(InputError, match="hint_cost"):
        task.parameters.changed({"hint_cots": 1.5})
    place, prize = task.aspects
    assert (prize.name, tuple(prize.values)) == ("prize", ("left", "right"))
    assert (place.known, prize.known, place.fixed) == (True, False, False)
    assert np.allclose(prize.prior, [0.8, 0.2])
    assert prize.concentration > 0
    assert (task.actions[0].name, task.actions[0].actor) == ("walk", "human")
    [hint], [region], [sense] = task.hints, task.regions, task.senses
    assert (hint.name, list(hint.aspects), hint.reliability) == ("prize", [1], 0.95)
    assert (region.name, list(region.aspects)) == ("sign", [1])
    assert tuple(region.box) == (0.25, 0.1, 0.5, 0.5)
    assert (sense.name, sense.reliability) == ("feet", 0.9)
    assert sense.readings >= len(place.values)
    assert (list(task.offsets), task.wait) == ([0, 3, 5], None)
    assert task.decode(task.start) == ("hall", "right")


def test_a_task_applies_its_rules():
    task = doors()
    states = np.array([task.start, task.encode(["doors", "right"])])
    assert task.offered(states).tolist() == [[True, False, False], [False, True, True]]
    after, rewards, offered = task.step(states, task.action_number("human", "right"))
    assert (task.done(after).tolist(), offered.tolist()) == ([False, True], [False, True])
    assert rewards[1] == task.q_values(states)[1].max() == -1
    assert solve(task)(states).tolist() == [-2, -1]
    assert len(set(task.readings(states)[:, 0])) == 2
    world = World(task, 1)
    assert world.plans.q_values(task.start[None]).max() == solve(task)(task.start[None])[0]
    assert [world.press(press).loss > 0 for press in PRESSES] == [False, True, False]
    assert world.done
    assert task.decode(world.state) == ("out", "right")


def test_the_wrong_door_shows_a_false_belief():
    task = doors()
    evidence = list(evidence_of(task, task.parameters, PRESSES))
    tracker = Tracker(task, task.parameters)
    situation = [tracker.update(each) for each in evidence[:2]][-1]
    assert isinstance(situation, Situation)
    assert (situation.task, situation.evidence, situation.done) == (task, evidence[1], False)
    assert (list(situation.truth), situation.matters[1]) == ([1, 1], True)
    assert situation.belief_in(1)[0] > 0.5
    assert situation.variants == ()
    assert 0.5 < situation.uptake(task.hints[0]) < task.hints[0].reliability
    assert tracker.fork().update(evidence[2]).belief() == tracker.update(evidence[2]).belief()
    assert situation.holds(1) == pytest.approx([0.38, 0.095])
    unsure = situation.posterior.weights @ situation.posterior.unknown
    assert [*unsure, *situation.unsure] == pytest.approx([0, 0.5] * 2)
    assert situation.prediction.argmax() == task.action_number("human", "left")
    posterior = situation.posterior
    chances = posterior.weights @ posterior.shares
    assert chances @ (posterior.states[:, 1] == 0) == pytest.approx(posterior.mean[3])
    assert situation.belief().step == situation.awareness().step == 1
    walk, wrong, _ = look_back(task, task.parameters, evidence)
    assert (wrong.evidence.action, walk.cause) == ("left", None)
    assert wrong.belief.aspects[0].probabilities[0] > 0.5
    assert wrong.cause.aspect == "prize"


def test_a_filter_sees_each_evidence_in_numbers():
    task, made = doors(), []

    def make(model, start):
        made.append(Trusting(model, start))
        return made[-1]

    start, walk, left, _ = evidence_of(task, task.parameters, PRESSES)
    tracker = Tracker(task, task.parameters, make_filter=make)
    for each in (start, walk, replace(left, hints=("prize",), attention=(1.0,), blind=0.0)):
        tracker.update(each)
    seen = made[-1].seen[-1]
    assert (seen.previous, seen.choice, seen.press) == (0, 1, 1)
    assert list(seen.before) == list(seen.after) == [1, 1]
    assert [list(each.aspects) for each in (*seen.hints, *seen.looks)] == [[1], [1]]
    assert all(0 < each.chance <= 1 for each in (*seen.hints, *seen.looks))
    assert not len(seen.changes.aspects)
    assert 0 <= seen.random.random() < 1
    situation, decision = Assistant(task, task.parameters, make_filter=make).update(start)
    assert (situation.belief_in(1)[1], decision.hint) == (1, "")
    assistant = Assistant(task, task.parameters, make_filter=make, make_policy=Chatty)
    assert assistant.update(start)[1].hint == "prize"


def test_only_a_move_that_she_sees_tells_her_its_goal():
    worlds, actions = np.zeros((1, 1)), np.array([[-1.0], [1.0]])
    minds = PublicSelf.begin(Line(), Eyes(True), Eyes(True), worlds, 2, prior=np.ones(1))
    minds = minds.perceiving(np.ones(1))
    assert minds.after(actions[1]).attributed()[1] > 0.7
    assert minds.after(actions[1]).worlds.tolist() == [[1]]
    assert minds.seen_by(Eyes(False)).after(actions[1]).attributed()[1] == pytest.approx(0.5)
    thresholds = Thresholds(0.01, 0.1)
    assert original(minds, 1, actions, thresholds) == 1
    assert false_projective(minds, 0, actions, thresholds) == 0
    assert public_self(minds, 1, actions, thresholds) == 1


@pytest.mark.usefixtures("installed")
def test_an_outside_package_adds_a_task_a_policy_a_filter_and_a_person():
    task = load_task("my_doors")
    parameters = task.parameters.changed({"policy": "chatty", "filter": "trusting"})
    [trace] = simulate(task, parameters, "walker", 1)
    [again] = simulate(task, parameters, "walker", 1, make_filter=Trusting, make_policy=Chatty)
    assert isinstance(trace, Trace)
    assert trace.parameters.policy == "chatty"
    assert [step.action for step in trace.steps] == ["walk", "left", "right"]
    assert len(trace.evidence) == len(trace.decisions) == len(trace.beliefs)
    # A plug-in that failed would have left a silent decision.
    at_steps = [trace.decisions[each.number] for each in trace.evidence if not each.glance]
    assert [decision.hint for decision in at_steps[:3]] == ["prize"] * 3
    assert {hint.name for hint in trace.hints} == {"prize"}
    assert not any(trace.causes.values())  # she knew where the prize was
    outcome = total([trace.outcome, again.outcome])
    assert isinstance(outcome, Outcome)
    assert (outcome.actions, outcome.errors, outcome.unfinished) == (6, 2, 0)
    assert (outcome.belief_errors, outcome.error_sequences) == (0, 0)
    assert (outcome.guesses, outcome.checks, trace.guesses) == (0, 0, set())
    assert (outcome.sentences, outcome.cut_off, outcome.failed) == (0, 0, 0)
    assert outcome.hints == 2 * len(trace.hints)
    assert outcome.reward == 2 * trace.outcome.reward < -12


@pytest.mark.usefixtures("installed")
def test_an_outside_package_adds_a_family():
    keys = {"format": 1, "name": "mine", "family": "doors"}
    task = parse_task(json.dumps(keys | {"Doors": 2}))
    assert (task.name, task.q_values(task.start[None]).max()) == ("mine", -2)
    with pytest.raises(InputError, match="two doors"):
        parse_task(json.dumps(keys | {"doors": 3}))


def test_logs_and_runs_of_your_own_are_fitted(tmp_path):
    task = load_task("grid_world")
    walk = ["left", "right", "right", "left"] * 5
    rows = [f"{time},human,{action}" for time, action in enumerate(walk)]
    (tmp_path / "ann.csv").write_text("\n".join(["time,actor,action", *rows]))
    [run] = read_runs([tmp_path / "ann.csv"], changes={"lapse": 0.2}, task=task)
    assert "ann" in run.name
    assert (run.condition, run.counted, run.simulated) == ("none", True, False)
    assert (len(run.steps), len(run.hints), run.parameters.lapse) == (20, 0, 0.2)
    presses = [Press(actor="human", action=action) for action in walk]
    evidence = list(evidence_of(task, run.parameters, presses))
    own = PastRun(participant="bo", task=run.task, parameters=run.parameters, evidence=evidence)
    assert own.evidence[-1].action == run.evidence[-1].action
    assert list(own.tables()["steps"]["action"]) == walk
    found = fit([run, own], only=["lapse"], per_person=True, scored=True, cores=1)
    assert isinstance(found, Fit)
    assert set(found.people) == {run.participant, "bo"}
    assert 0 <= found.held_out(own).lapse <= 1
    assert found.priors == []
    [estimate] = found.pooled
    assert isinstance(estimate, Estimate)
    assert (estimate.name, estimate.given) == ("lapse", 0.2)
    assert estimate.status
    assert estimate.summary
    assert estimate.low <= estimate.value <= estimate.high


def test_a_procedure_is_learned_from_presses():
    presses = [Press(actor="human", action=step) for step in ("boil", "pour")]
    learned = learn_procedure([presses] * 3, name="tea")
    assert isinstance(learned, LearnedProcedure)
    assert learned.after == {"boil": [], "pour": ["boil"]}
    assert parse_task(learned.text).name == "tea"
    [only] = learned.orderings
    assert (only.earlier, only.later, only.kept, only.broken) == ("boil", "pour", 3, 0)
    assert 0.5 < only.sure <= 1
