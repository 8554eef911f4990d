"""In a live run, a hint comes between presses if she has not seen what matters."""

from dataclasses import replace

import pytest

from tomcom_bringup.runtime.graph import Graph
from tomcom_bringup.runtime.run_folder import new_run
from tomcom_bringup.runtime.run_nodes import core_nodes
from tomcom_inference import evidence_node
from tomcom_ros.core import topics
from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.records import ROBOT, ScreenGaze
from tomcom_ros.node.base import BaseNode
from tomcom_ros.node.presses import PressSender
from tomcom_study.replay.source import from_recording, replay
from tomcom_tasks import parse_task

TASK = parse_task(
    """
format: 1
name: cups
aspects:
  ball: {values: [left, right]}
  found: {values: [not yet, found], known: true}
actions:
  swap: {who: robot, when: {ball: left}, set: {ball: right}}
  lift_left: {cases: [{when: {ball: left}, set: {found: found}}, {reward: -20}]}
  lift_right: {cases: [{when: {ball: right}, set: {found: found}}, {reward: -20}]}
goal: {found: found}
regions:
  cups: {shows: ball, box: [0.1, 0.3, 0.2, 0.2]}
hints:
  ball: {about: ball, text: "The ball is on the {ball}"}
parameters: {notice: 0, idle_seconds: 600}
""",
    "cups",
)
CUPS, AWAY = {"x": 0.2, "y": 0.4}, {"x": 0.8, "y": 0.9}
TENTH = NANOSECONDS // 10


@pytest.mark.parametrize(("place", "told"), [(AWAY, ["ball"]), (CUPS, [])])
def test_after_a_swap_she_is_told_before_she_presses_unless_she_looks(
    place, told, tmp_path, monkeypatch
):
    clock, looks = [NANOSECONDS], []  # the nodes' time is the test's
    monkeypatch.setattr(BaseNode, "now", lambda _: clock[0])
    monkeypatch.setattr(evidence_node, "monotonic_ns", lambda: clock[0])
    on_gaze = evidence_node.EvidenceNode._on_gaze
    monkeypatch.setattr(
        evidence_node.EvidenceNode, "_on_gaze", lambda *a: looks.append(on_gaze(*a))
    )
    new_run(TASK, TASK.parameters, folder := tmp_path / "run")
    with Graph() as graph:
        probe, evidence, decisions, hints = graph.add(BaseNode("probe")), [], [], []
        probe.listen(topics.EVIDENCE, evidence.append)
        probe.listen(topics.DECISIONS, decisions.append)
        probe.listen(topics.HINTS, hints.append)
        send_gaze, presses = probe.sender(topics.GAZE), PressSender(probe)
        for node in core_nodes(folder):
            graph.add(node)
        graph.spin(lambda: decisions, 60)

        def look(at, tenths):
            for _ in range(tenths):
                clock[0] += TENTH
                looks.clear()
                send_gaze(ScreenGaze(stamp=clock[0], **at))
                graph.spin(lambda: looks, 60)

        look(AWAY, 3)
        presses.press(ROBOT, "swap")
        graph.spin(lambda: decisions[-1].step == 1, 60)
        assert "she may be about to look" in decisions[-1].reason
        look(place, 15)
        look(AWAY, 10)
        graph.spin(lambda: not evidence[-1].awaited and len(decisions) == len(evidence), 60)
        assert [each.hint for each in decisions if each.hint] == told
        graph.spin(lambda: len(hints) == len(told), 60)
        assert [hint.name for hint in hints] == told
        assert evidence[-1].step == 1
        assert all(evidence[each.number].glance for each in decisions if each.hint)
        # The glances have not put the idle tick off.
        clock[0] = next(each.stamp for each in evidence if each.actor) + 600 * NANOSECONDS
        graph.spin(lambda: not evidence[-1].glance and len(decisions) == len(evidence), 60)
        assert not (evidence[-1].glance or evidence[-1].actor)
    again = list(replay(from_recording(folder)))
    assert all(replace(e.decision, stamp=0) == replace(e.recorded, stamp=0) for e in again)
