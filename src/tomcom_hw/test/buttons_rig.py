"""What the tests of the button boards share: a minimal task, and nodes to start and end."""

import subprocess
import sys
from contextlib import contextmanager

from diagnostic_msgs.msg import DiagnosticArray

from tomcom_bringup.runtime.graph import Graph
from tomcom_hw.buttons.node import ButtonsNode
from tomcom_ros.core import topics
from tomcom_ros.core.records import HUMAN, Light, Lights, PressAck, RobotStatus
from tomcom_ros.node.base import BaseNode

PATIENCE = 60
RED, BLUE = "#e5484d", "#3e8bff"


def light(board, button, action, colour=RED, actor=HUMAN):
    looks = {"label": action, "colour": colour, "shape": "circle", "key": ""}
    return Light(actor=actor, action=action, board=board, button=button, **looks)


class Desk(BaseNode):
    """Plays the task and the arm. Like the task, it counts each source and sequence once."""

    def __init__(self, graph):
        super().__init__("desk")
        self.graph = graph
        self.answering = True
        self.heard = []
        self.counted = {}
        self.health = None
        self.values = {}
        self._ack = self.sender(topics.ACKS)
        self._lights = self.sender(topics.LIGHTS)
        self._status = self.sender(topics.ROBOT_STATUS)
        self.listen(topics.PRESSES, self._on_press)
        self.create_subscription(DiagnosticArray, "/diagnostics", self._on_report, 20)
        graph.add(self)
        self.begin_run()

    def _on_press(self, press):
        self.heard.append(press)
        if self.answering:
            if accepted := press.stamp >= self._began:
                self.counted.setdefault((press.source, press.sequence), press)
            self._ack(PressAck(source=press.source, sequence=press.sequence, accepted=accepted))

    def _on_report(self, report):
        for status in report.status:
            if status.name == "tomcom: buttons":
                self.health = status.message
                self.values = {pair.key: pair.value for pair in status.values}

    @property
    def actions(self):
        return [press.action for press in self.counted.values()]

    def begin_run(self):
        self._began = self.now()

    def show(self, *lights):
        self._lights(Lights(stamp=self.now(), step=0, lights=lights))

    def arm(self, phase, button):
        pose = {"position": (), "orientation": (), "safety": "normal", "ready": True}
        self._status(
            RobotStatus(stamp=self.now(), phase=phase, board="shared", button=button, **pose)
        )

    def until(self, condition):
        self.graph.spin(condition, PATIENCE)
        assert condition(), f"diagnostics: {self.health}; counted: {self.actions}"

    def until_reported(self, text):
        self.health = None
        self.until(lambda: text in (self.health or ""))

    def until_lit(self, board, button, colour):
        self.until(lambda: board.call("colours")[button] == colour)

    @contextmanager
    def node(self, lab):
        node = ButtonsNode(lab)
        executor = self.executor
        executor.add_node(node)
        try:
            yield node
        finally:
            executor.remove_node(node)
            node.close()
            node.destroy_node()


@contextmanager
def open_desk():
    with Graph() as graph:
        desk = Desk(graph)
        yield desk


@contextmanager
def node_process(lab):
    command = [sys.executable, "-m", "tomcom_hw.buttons.node", "--ros-args", "-p", f"lab:={lab}"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()
