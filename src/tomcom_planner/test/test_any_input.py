"""For any presses, raw gaze, hints and clock, beliefs are distributions and values are finite."""

from dataclasses import replace
from functools import cache
from math import isfinite

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tomcom_inference.evidence.maker import EvidenceMaker
from tomcom_inference.filters import FILTERS
from tomcom_planner.chain import Assistant
from tomcom_planner.gate.hints import make_hint, possible_hints
from tomcom_ros.core.records import Press, ScreenGaze
from tomcom_tasks import World, load_task

bundled = cache(load_task)
CASES = [
    *((task, name) for task in ("sushi", "grid_world") for name in FILTERS),
    ("buttons", "bank"),
    ("blind_spot", "bank"),
]
COORDINATES = st.floats(0, 1) | st.floats()
PICKS = st.integers(0, 1000)
# Each happens some nanoseconds after the one before. The clock may also leap, or go back.
HAPPENINGS = st.tuples(
    st.integers(0, 4 * 10**9) | st.sampled_from([-(10**12), 10**15]),
    st.one_of(
        st.tuples(st.just("press"), PICKS),
        st.tuples(st.just("hint"), PICKS),
        st.tuples(st.just("tick"), st.none()),
        st.tuples(st.just("gaze"), st.builds(ScreenGaze, x=COORDINATES, y=COORDINATES)),
    ),
)


def evidence_of(task, happenings):
    world, now, hints = World(task, seed=0), 10**18, sorted(possible_hints(task))
    maker = EvidenceMaker(task, task.parameters.gaze_width, world.first_evidence(now))
    yield maker.latest
    for later, (kind, what) in happenings:
        now += later
        if kind == "gaze":
            maker.gaze.add(replace(what, stamp=now))
        elif kind == "hint":
            maker.shown(make_hint(task, *hints[what % len(hints)], world.state, task.parameters))
        elif kind == "press" and (offered := world.offered()):
            action = task.actions[offered[what % len(offered)]]
            yield maker.step(world.press(Press(stamp=now, actor=action.actor, action=action.name)))
        else:
            yield maker.idle(now)


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(("task_name", "filter_name"), CASES)
@settings(derandomize=True, database=None, deadline=None, max_examples=8)
@given(happenings=st.lists(HAPPENINGS, min_size=15, max_size=40), offers=st.booleans())
def test_beliefs_and_values_stay_sound(task_name, filter_name, happenings, offers):
    task = bundled(task_name)
    changes = {"filter": filter_name, "particles": 40, "offers": offers}
    assistant = Assistant(task, task.parameters.changed(changes))
    for evidence in evidence_of(task, happenings):
        situation, decision = assistant.update(evidence)
        for aspect in situation.belief().aspects:
            assert min(aspect.probabilities) >= 0
            assert np.isclose(sum(aspect.probabilities), 1, rtol=0, atol=1e-9)
        awareness = situation.awareness()
        values = [option.value for option in (*decision.options, *decision.help_options)]
        assert all(map(isfinite, [awareness.loss, awareness.surprise, *values]))
