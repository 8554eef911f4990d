"""The manual's topic reference, and the example node that rests on it."""

import subprocess
import sys

from bag_rig import ROOT, until

from tomcom_bringup.runtime.graph import Graph
from tomcom_ros.core import topics
from tomcom_ros.core.topics import Delivery
from tomcom_ros.node.base import BaseNode
from tomcom_study.recorder_node import STANDARD

QOS = {
    Delivery.EVENT: "reliable",
    Delivery.LATCHED: "latched",
    Delivery.STREAM: "best effort",
    Delivery.HISTORY: "history",
}


def test_the_manual_has_each_topics_type_qos_and_rate():
    lines = (ROOT / "docs/reference/topics.md").read_text().splitlines()
    rows = [
        [cell.strip(" `") for cell in line.split("|")[1:]] for line in lines if line[:3] == "| `"
    ]
    assert all(row[4] for row in rows)
    ours = {(name, kind, qos) for name, kind, qos, *_ in rows if "/" not in kind}
    assert ours == {(t.name, t.record.__name__, QOS[t.delivery]) for t in topics.ALL}
    standard = {(name, f"{t.__module__.split('.')[0]}/{t.__name__}") for name, t, _ in STANDARD}
    assert standard <= {(name, kind) for name, kind, *_ in rows}


def test_the_example_node_supplies_gaze():
    command, heard = [sys.executable, ROOT / "examples/gaze_node.py"], []
    with Graph() as graph, subprocess.Popen(command, stdin=subprocess.PIPE, text=True) as example:
        probe = graph.add(BaseNode("probe"))
        probe.listen(topics.GAZE, heard.append)
        began = probe.now()
        probe.create_timer(0.05, lambda: print("0.25 0.5\nblink", file=example.stdin, flush=True))
        until(graph, lambda: len({each.known for each in heard}) == 2)
    assert example.returncode == 0
    assert {(each.x, each.y) for each in heard if each.known} == {(0.25, 0.5)}
    assert began < heard[0].stamp < heard[-1].stamp
