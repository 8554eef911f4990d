"""The evidence node pools gaze by its stamps, whatever the clocks do."""

import pytest

from tomcom_bringup.runtime.graph import Graph
from tomcom_inference import evidence_node
from tomcom_inference.evidence_node import MISTIMED, EvidenceNode
from tomcom_ros.core import topics
from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.journal import create_run
from tomcom_ros.core.records import HUMAN, Press, ScreenGaze
from tomcom_ros.node.run import RunNode
from tomcom_tasks import World, load_task

MS = NANOSECONDS // 1000
TASK = load_task("fetch")
ROOM, NEWSPAPER = (
    {"x": x + width / 2, "y": y + height / 2}
    for x, y, width, height in (r.box for r in TASK.regions)
)


class Rig:
    """The node's clocks are the test's, in milliseconds."""

    def __init__(self, graph, folder, monkeypatch):
        self.time, self.clock_step, self._graph = 0, 0, graph
        monkeypatch.setattr(EvidenceNode, "now", lambda _: (self.time + self.clock_step) * MS)
        monkeypatch.setattr(evidence_node, "monotonic_ns", lambda: self.time * MS)
        monkeypatch.setattr(evidence_node, "monotonic", lambda: self.time / 1000)
        self._heard = []
        on_gaze = EvidenceNode._on_gaze
        monkeypatch.setattr(EvidenceNode, "_on_gaze", lambda *a: self._heard.append(on_gaze(*a)))
        create_run(folder, TASK.text, TASK.parameters.changed({"idle_seconds": 60}), 0)
        probe = graph.add(RunNode("probe", folder))
        self._send_gaze, self._send_step = probe.sender(topics.GAZE), probe.sender(topics.STEPS)
        self._evidence, self._world = [], World(TASK, 0)
        probe.listen(topics.EVIDENCE, self._evidence.append)
        self.node = graph.add(EvidenceNode(folder))
        graph.spin(lambda: self._evidence, 60)

    def look(self, stamps, at):
        for stamp in stamps:
            count = len(self._heard) + 1
            self._send_gaze(ScreenGaze(stamp=stamp * MS, **at))
            self._graph.spin(lambda count=count: len(self._heard) == count, 60)

    def press(self, stamp):
        """The seconds on the room, on the newspaper, and blind."""
        step = self._world.press(Press(stamp=stamp * MS, actor=HUMAN, action="read_newspaper"))
        self._send_step(step)
        self._graph.spin(lambda: self._evidence[-1].step == step.step, 60)
        return pytest.approx((*self._evidence[-1].attention, self._evidence[-1].blind))


@pytest.fixture
def rig(tmp_path, monkeypatch):
    with Graph() as graph:
        yield Rig(graph, tmp_path, monkeypatch)


def test_gaze_from_after_a_press_waits_and_no_evidence_waits_for_gaze(rig):
    rig.time = 500
    rig.look([100, 200], ROOM)
    rig.look([300, 400], NEWSPAPER)
    assert rig.press(200) == (0.2, 0, 0)
    assert rig.press(500) == (0, 0.2, 0)
    rig.look([500], ROOM)
    assert rig.press(500) == (0.1, 0, 0)


def test_a_clock_that_is_set_forward_is_no_time_without_gaze(rig):
    rig.clock_step = 30_000
    rig.time = 200
    rig.look([30_100, 30_200], ROOM)
    assert rig.press(30_200) == (0.2, 0, 0)


@pytest.mark.parametrize("offset", [-1500, 3_600_000])
def test_gaze_by_another_clock_raises_an_alarm_until_it_is_mended(rig, offset):
    for rig.time in (2000, 8000):
        assert not rig.node.problem
        rig.look([rig.time + offset], ROOM)
    assert rig.node.problem == MISTIMED
    rig.look([8000], ROOM)
    assert not rig.node.problem
