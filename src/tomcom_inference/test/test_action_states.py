"""The hidden Markov model of an action, its file, and its features."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from tomcom_inference import Tracker
from tomcom_inference.action_states import learning
from tomcom_inference.action_states.estimator import Estimator
from tomcom_inference.action_states.features import Features
from tomcom_inference.action_states.hmm import LOWEST, SIZES, STATES, Hmm
from tomcom_inference.action_states.model import parse_model
from tomcom_inference.evidence.maker import EvidenceMaker
from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.records import Pause, Press, Reaction
from tomcom_tasks import World, load_task

HMM = parse_model("").hmm


def states_after(*features):
    return [STATES[i] for i in HMM.filtered(np.array(features)).argmax(axis=1)]


def test_the_published_trace():
    trace = [(0, 0, -1, 0), (0, 0, 1, 0), (0, 0, 1, 0), (0, 0, 1, 0), (0, -1, 0, 0)]
    expected = ["not_ready", "in_progress", "in_progress", "help_needed", "aborted"]
    assert states_after(*trace) == expected
    assert states_after(*trace, (0, 0, 1, 0))[-1] == "in_progress"  # she only wanted no help
    assert states_after((1, 0, -1, 0), (1, 0, 1, 0)) == ["ready", "in_progress"]


def test_filter_likelihood_and_counts_match_the_enumeration_of_all_paths():
    random = np.random.default_rng(0)
    rows = [random.dirichlet(np.ones(size), 6) for size in (6, 6, *SIZES)]
    hmm = Hmm(rows[0][0], rows[1], tuple(rows[2:]))
    features = hmm.sample(4, 1, random)[1]
    last, moves, emitted = np.zeros(6), np.zeros((6, 6)), np.zeros((6, 3))
    for path in product(range(6), repeat=4):
        chance = hmm.start[path[0]] * hmm.transitions[path[:-1], path[1:]].prod()
        for emission, values in zip(hmm.emissions, (features[:, 0] - LOWEST).T, strict=True):
            chance *= emission[path, values].prod()
        last[path[-1]] += chance
        np.add.at(moves, (path[:-1], path[1:]), chance)
        np.add.at(emitted, (path, features[:, 0, 2] + 1), chance)
    counts = learning.expected_counts(hmm, features)
    assert hmm.filtered(features)[-1, 0] == pytest.approx(last / last.sum())
    assert learning.log_likelihood(hmm, [features]) == pytest.approx(np.log(last.sum()))
    assert counts[1] == pytest.approx(moves / last.sum())
    assert counts[4] == pytest.approx(emitted / last.sum())


def test_learning_finds_that_people_work_longer_before_they_need_help():
    patient = parse_model("format: 1\ntransitions: {in_progress: [0, 0, 0.8, 0.05, 0, 0.15]}").hmm
    random = np.random.default_rng(1)
    seen, unseen = ([patient.sample(40, 150, random)[1]] for _ in range(2))
    learnt = learning.learn(HMM, seen)
    assert learnt.transitions == pytest.approx(patient.transitions, abs=0.08)
    assert learning.log_likelihood(learnt, unseen) > learning.log_likelihood(HMM, unseen)


def test_only_the_stretches_in_which_an_action_was_due_are_learnt_from():
    dues = ([0], [0], [1], [], [0])
    run = [Features(np.full((2, 4), t), due, progress=False) for t, due in enumerate(dues)]
    assert [batch[:, 0, 0].tolist() for batch in learning.stretches([run])] == [
        [0, 1, 2],
        [4],
        [2, 3],
    ]


def test_a_model_is_written_as_it_is_read_and_what_it_omits_stays():
    model = parse_model("format: 1\neffects: {done: [0, 1]}\nrewards: {goal: 3}")
    again = parse_model(model.text())
    assert (again.rewards.goal, again.rewards.approval) == (3, 5)
    assert again.hmm.transitions == pytest.approx(HMM.transitions)
    assert again.hmm.emissions[3][5].tolist() == [0, 1]


def test_features_that_the_model_calls_impossible_give_no_nan():
    never = "format: 1\neffects: {" + ", ".join(f"{state}: [1, 0]" for state in STATES) + "}"
    assert parse_model(never).hmm.update(None, np.array([1, 0, 1, 1])).sum() == pytest.approx(1)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("format: 2\nnovelty: 1", "line 1 .*format 1, not 2"),
        ("start: [1, 0, 0, 0, 0, 0]", "starts with 'format: 1'"),
        ("format: 1\nactivity:\n  redy: [1, 0, 0]", "line 3 .*Did you mean 'ready'"),
        ("format: 1\nactivity:\n  ready: [1, 0]", "line 3 .*3 chances: of unrelated, idle"),
        ("format: 1\neffects:\n  done: [0.5, 0.6]", "line 3 .*sum to 1.1"),
        ("format: 1\nrewards:\n  disapproval: 10", "line 3 .*less than 0"),
        ("- 1", "starts with"),
    ],
)
def test_a_bad_model_is_refused_with_its_line(text, message):
    with pytest.raises(InputError, match=f"^mine.yaml, .*{message}"):
        parse_model(text, "mine.yaml")


class Run:
    """Each method gives the action states by name."""

    def __init__(self, name):
        self.task = task = load_task(name)
        self.world = World(task, 0)
        self.maker = EvidenceMaker(task, task.parameters.gaze_width, self.world.first_evidence())
        self._tracker = Tracker(task, task.parameters)
        self._estimator = Estimator(task, task.parameters)
        self.start = self._estimate(self.maker.latest)

    def _estimate(self, evidence):
        record = self._estimator.update(self._tracker.update(evidence)).record()
        return {each.action: each for each in record.actions}

    def press(self, action, actor="human"):
        press = Press(stamp=self.maker.latest.stamp + NANOSECONDS, actor=actor, action=action)
        return self._estimate(self.maker.step(self.world.press(press)))

    def idle(self, at=None, board=""):
        if isinstance(at, str):
            left, top, width, height = next(r.box for r in self.task.regions if r.name == at)
            at = left + width / 2, top + height / 2
        if at:
            self.maker.gaze.add_look(*at, 3.0, board)
        return self._estimate(self.maker.idle(self.maker.latest.stamp + 3 * NANOSECONDS))


@pytest.fixture
def fetch():
    run = Run("fetch")
    (run.right,) = (name for name, each in run.start.items() if each.due)
    run.wrong = [name for name in run.start if name.startswith("search") and name != run.right]
    return run


def test_searching_in_vain_gives_the_published_states_and_finding_makes_the_next_ready(fetch):
    tries = [fetch.press(wrong) for wrong in fetch.wrong[:3]]
    assert [t[fetch.right].state for t in tries] == ["in_progress", "in_progress", "help_needed"]
    assert tries[-1]["take"].state == "not_ready"
    found = fetch.press(fetch.right)
    assert (found[fetch.right].state, found["take"].state) == ("done", "ready")
    assert fetch.press("take", "robot")["take"].state == "done"


def test_activity_follows_her_gaze_and_her_presses(fetch):
    def activity(states):
        return states[fetch.right].activity

    assert activity(fetch.idle()) == 0  # without a tracker
    assert activity(fetch.idle("room")) == 1
    assert activity(fetch.idle("newspaper")) == -1
    assert activity(fetch.idle((1.6, 0.5))) == -1
    assert activity(fetch.idle((0.5, 1.4), board="person")) == 0
    assert activity(fetch.idle()) == -1  # she has turned away
    assert activity(fetch.press("read_newspaper")) == -1
    assert activity(fetch.idle()) == 0  # she pressed unseen, so the tracker has failed


@pytest.mark.parametrize("cover", ["pause", "blank"])
def test_a_covered_screen_does_not_pass_for_a_working_tracker(fetch, cover):
    tell = getattr(fetch.maker.gaze, cover)
    tell(Pause(stamp=0, paused=True))
    fetch.idle()
    tell(Pause(stamp=fetch.maker.latest.stamp, paused=False))
    assert fetch.idle()[fetch.right].activity == 0


def test_a_reaction_is_neutral_until_the_robot_has_acted():
    run = Run("sushi")
    run.maker.reacted(Reaction(value=-1))
    assert not any(each.reaction for each in run.idle().values())
    run.press("take_rice", "robot")
    run.maker.reacted(Reaction(value=-100))
    assert {each.reaction for each in run.idle().values() if each.due} == {-1}


def test_an_action_that_is_due_again_is_no_longer_done():
    run = Run("grid_world")
    for _ in range(20):
        best = run.task.actions[run.task.best_actions(run.world.state, "human")[0]].name
        if (state := run.press(best)[best]).due:
            break
    assert (state.due, state.state) == (True, "done")
    assert [run.idle()[best].state for _ in range(6)][-1] == "help_needed"


def test_preconditions_are_those_that_she_believes():
    task = load_task("sushi")
    situation = Tracker(task, task.parameters).update(World(task, 0).first_evidence())
    believed = situation.posterior.states.copy()
    pot = [aspect.name for aspect in task.aspects].index("pot")
    believed[:, pot] = task.aspects[pot].values.index("rice")
    mistaken = replace(situation, posterior=replace(situation.posterior, states=believed))
    cook = task.action_number("human", "cook")
    for each, expected in ((situation, False), (mistaken, True)):
        states = Estimator(task, task.parameters).update(each).record()
        assert states.actions[cook].preconditions == expected
