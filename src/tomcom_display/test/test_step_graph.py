"""The layout of a graph of steps."""

from itertools import combinations

import numpy as np
import pytest

from tomcom_display.summary.step_graph import BOX, lay_out
from tomcom_tasks.model.parts import OrderedStep


@pytest.mark.parametrize(("count", "density"), [(1, 0), (20, 0), (12, 0.3), (30, 0.1), (60, 0.04)])
def test_no_box_meets_another_or_an_arrow_and_all_arrows_lead_down(count, density):
    random, steps = np.random.default_rng(count), []
    for i in range(count):
        after = tuple(step.name for step in steps if random.random() < density)
        steps.append(OrderedStep(f"s{i}", "long words " * (i % 9), "human", after, ("note",)))
    graph = lay_out(steps)
    for a, b in combinations(graph.boxes, 2):
        assert abs(a.x - b.x) > BOX or abs(a.y - b.y) > (a.height + b.height) / 2
    assert len(graph.arrows) == sum(len(step.after) for step in steps)
    for box in graph.boxes:
        assert BOX / 2 <= box.x <= graph.width - BOX / 2
        assert box.height / 2 <= box.y <= graph.height - box.height / 2
    middles = np.array([(box.x, box.y) for box in graph.boxes])
    reach = np.array([(BOX, box.height) for box in graph.boxes]) / 2 - 1e-6
    for points in map(np.array, graph.arrows):
        assert (np.diff(points[:, 1]) >= 0).all()
        assert not (np.abs(points[:, None] - middles) < reach).all(axis=2).any()
