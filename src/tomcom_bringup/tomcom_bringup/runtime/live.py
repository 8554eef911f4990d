"""A live run from start to summary. Importing this module needs ROS."""

import os
from dataclasses import dataclass
from pathlib import Path

from tomcom_bringup.cli.common import Result, counted, open_browser, say
from tomcom_bringup.runtime.commentary_node import CommentaryNode
from tomcom_bringup.runtime.devices import DeviceNodes
from tomcom_bringup.runtime.graph import Graph
from tomcom_bringup.runtime.operator_node import OperatorNode
from tomcom_bringup.runtime.processes import drawing_markers
from tomcom_bringup.runtime.run_nodes import core_nodes, make_node
from tomcom_ros.core import topics
from tomcom_sim.bench_node import BenchNode
from tomcom_sim.node import ParticipantNode
from tomcom_sim.stand_ins.bench import Bench

STAND_IN_SECONDS = 120  # for the drivers to find their stand-ins


@dataclass(frozen=True, kw_only=True)
class Setting:
    folder: Path
    seconds: float
    port: int
    headless: bool
    lsl: bool = False
    play: bool = False
    participant: str = ""  # a simulated one
    lab: Path | None = None
    motion: bool = False
    bench: Bench | None = None


def run_live(setting: Setting) -> Result:
    folder, domain = setting.folder, os.environ["ROS_DOMAIN_ID"]
    say(f"The nodes are in ROS domain {domain}. To join them: export ROS_DOMAIN_ID={domain}")
    with (
        DeviceNodes(setting.lab, setting.motion) as devices,
        drawing_markers(setting.lab),
        Graph() as graph,
    ):
        real = setting.lab is not None and setting.bench is None
        pages = {"play": setting.play, "port": setting.port, "lab": setting.lab, "watched": real}
        commentary = graph.add(CommentaryNode(folder, say, topics.HINTS_SHOWN))
        if setting.lsl:
            from tomcom_study.lsl_node import LslNode

            graph.add(LslNode(folder))
        display, *_ = map(graph.add, core_nodes(folder, **pages))
        say(f"{display.directions}\nCtrl-C ends the run.")
        if not setting.headless:
            watching = display.address("/observer" if real else "/")
            open_browser(f"{display.url}/participant" if setting.play else watching)
        if setting.lab is not None:
            _attend(graph, devices, setting)
        # The robot begins once the devices are there.
        graph.add(make_node("robot", folder, arm=setting.motion))
        if setting.bench is not None:
            graph.add(BenchNode(folder, setting.participant, setting.bench))
        elif setting.participant:
            graph.add(ParticipantNode(folder, setting.participant))
        commentary.began = commentary.now()
        graph.spin(lambda: commentary.done, setting.seconds)
        display.hush()
        devices.stop()
        graph.settle()
        display.conclude()
    counts = commentary.counts
    if lacking := commentary.lacking:
        say(f"Beliefs that were late or malformed: {lacking} of {lacking + counts['beliefs']}.")
    say(
        f"The {'simulated ' * bool(setting.participant)}person took "
        f"{counted(counts['actions'], 'action')} with {counted(counts['errors'], 'error')}, "
        f"and saw {counted(counts['hints'], 'hint')}.\nRecording: {folder}"
    )
    return {**counts, "recording": str(folder), "domain": int(domain)}


def _attend(graph: Graph, devices: DeviceNodes, setting: Setting) -> None:
    operator = graph.add(OperatorNode(say))

    def report_ended() -> None:
        ended = ", ".join(devices.ended())
        operator.complain(ended and f"The node of {ended} has ended. Run `tomcom doctor`.")

    operator.create_timer(0.5, report_ended)
    if setting.bench is None:
        if setting.motion:
            operator.confirm_at_terminal()
        return

    # At a bench of stand-ins, the demo is its own operator.
    def well(*names: str) -> bool:
        return bool(devices.ended()) or all(operator.problems.get(name) == "" for name in names)

    graph.spin(lambda: well("buttons", "gaze") and operator.reaches_arm(), STAND_IN_SECONDS)
    if not graph.interrupted:
        operator.confirm()
        graph.spin(lambda: not operator.confirming, STAND_IN_SECONDS)
