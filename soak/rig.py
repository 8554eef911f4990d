"""All that a soak runs: the stand-ins, the nodes as a lab launches them, and a browser."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from soak.browser import Browser
from soak.clock import SteppedClock
from soak.nodes import Nodes
from soak.watch_node import WatchNode
from tomcom_bringup.runtime.devices import configured
from tomcom_bringup.runtime.graph import Graph
from tomcom_bringup.runtime.operator_node import OperatorNode
from tomcom_bringup.runtime.processes import Process, device_processes, free_port, run_processes
from tomcom_hw.robot.settings import read_robot
from tomcom_ros.core.journal import read_run
from tomcom_ros.core.parameters import Parameters
from tomcom_sim.stand_ins.bench import Bench, bench


@dataclass(frozen=True)
class Rig:
    folder: Path
    bench: Bench
    watchdog: float  # of the arm, in seconds
    clock: SteppedClock
    nodes: Nodes
    browser: Browser
    graph: Graph  # this process's own nodes, which no fault touches
    watch: WatchNode
    operator: OperatorNode


@contextmanager
def open_rig(folder: Path) -> Iterator[Rig]:
    """For the run in `folder`, to which it adds the folder `logs`."""
    with ExitStack() as stack:
        lab, logs = Path(stack.enter_context(TemporaryDirectory())), folder / "logs"
        logs.mkdir()
        clock = SteppedClock(lab)
        stand_ins = stack.enter_context(bench(lab))
        port = free_port(0)
        parameters = Parameters.model_validate_json(read_run(folder).parameters)
        display = {"lab": str(lab), "watched": True, "port": port}
        processes = [
            *device_processes(lab, configured(lab), motion=True),
            *run_processes(folder, parameters, display, arm=True),
            Process("markers", {"lab": str(lab)}),
        ]
        nodes = Nodes(processes, logs, clock.environment)
        stack.callback(nodes.stop)
        for name in nodes.names:
            nodes.start(name)
        browser = stack.enter_context(closing(Browser(f"http://127.0.0.1:{port}/participant")))
        log = stack.enter_context((logs / "operator.log").open("w", 1, encoding="utf-8"))
        graph = stack.enter_context(Graph())
        yield Rig(
            folder=folder,
            bench=stand_ins,
            watchdog=read_robot(lab).watchdog,
            clock=clock,
            nodes=nodes,
            browser=browser,
            graph=graph,
            watch=graph.add(WatchNode(folder)),
            operator=graph.add(OperatorNode(partial(print, file=log))),
        )
