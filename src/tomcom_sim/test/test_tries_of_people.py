"""What a simulated person makes of a failed try, and of not knowing."""

from types import SimpleNamespace

import numpy as np

from tomcom_ros.core.records import HUMAN, Press, Step
from tomcom_sim.episode.causes import SLIP, Causes
from tomcom_sim.people.person import Person, Traits
from tomcom_tasks import World, load_task


def test_she_searches_no_place_twice():
    task = load_task("fetch")
    traits = Traits(false_beliefs=1, rationality=1000, slip=0)
    for seed in range(10):
        world, searched = World(task, seed), []
        person = Person(traits, task, world.state, np.random.default_rng(seed))
        while (action := person.act()) != "take":
            assert action not in searched
            searched.append(action)
            person.watch(world.press(Press(actor=HUMAN, action=action)))
        assert searched[-1] == "search_desk"


def test_an_error_is_never_put_down_to_what_she_does_not_know():
    task = load_task("buttons")
    truth = World(task, 0).state.copy()
    truth[[a.name for a in task.aspects].index("phase")] = 2
    belief = truth.copy()
    belief[0] = 0  # she has lost her place, and asks for it
    causes = Causes(task, SimpleNamespace(belief=belief))
    step = Step(step=1, actor=HUMAN, action="view_node", reward=0, loss=1, state=())
    causes.press(task.decode(truth), step)
    assert causes.causes == {1: SLIP}
