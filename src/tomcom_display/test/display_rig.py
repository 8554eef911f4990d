"""A real task node and display node, with a third that speaks for the rest of the graph."""

import time
from collections import defaultdict
from threading import Event, Thread

from rclpy.executors import SingleThreadedExecutor

from tomcom_display.node import DisplayNode
from tomcom_ros.core import topics
from tomcom_ros.core.journal import create_run
from tomcom_ros.core.records import Hint
from tomcom_ros.node.presses import PressSender
from tomcom_ros.node.run import RunNode
from tomcom_tasks.format.loading import parse_task
from tomcom_tasks.node import TaskNode

PATIENCE = 20
HEARD = (
    topics.STATE, topics.STEPS, topics.PRESSES, topics.GAZE, topics.HINTS_SHOWN,
    topics.HINTS_DROPPED,
)  # fmt: skip
SPOKEN = (
    topics.HINTS, topics.HINT_REQUESTS, topics.HINTS_DROPPED, topics.BELIEF, topics.AWARENESS,
    topics.DECISIONS, topics.EVIDENCE, topics.GAZE, topics.CAUSES, topics.VARIANTS,
)  # fmt: skip


def until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return result


class Rig:
    def __init__(self, folder, text, seed=None, **options):
        self.task = parse_task(text)
        seeded = {} if seed is None else {"seed": seed}
        create_run(folder, text, self.task.parameters.changed(seeded), 0)
        self.folder, self._options = folder, options
        self.probe = RunNode("probe", folder)
        self.heard = defaultdict(list)
        for topic in HEARD:
            self.probe.listen(topic, self.heard[topic].append)
        self.send = {topic: self.probe.sender(topic) for topic in SPOKEN}
        self._presses = PressSender(self.probe)
        self._hints = 0
        self._task_node = TaskNode(folder)
        self.start_display()
        until(lambda: self.heard[topics.STATE])

    def start_display(self, port=0):
        self.display = DisplayNode(self.folder, port=port, token="secret", **self._options)
        self.url = self.display.url
        self._executor = SingleThreadedExecutor()
        for node in (self.probe, self._task_node, self.display):
            self._executor.add_node(node)
        self._stop = Event()
        self._thread = Thread(target=self._spin)
        self._thread.start()

    def add(self, node):
        self._executor.add_node(node)

    def stop_display(self):
        self._stop.set()
        self._thread.join()
        self.display.close()
        self._executor.shutdown()
        self.display.destroy_node()

    def close(self):
        if not self._stop.is_set():
            self.stop_display()
        self.probe.destroy_node()
        self._task_node.destroy_node()

    def _spin(self):
        while not self._stop.is_set():
            self._executor.spin_once(timeout_sec=0.05)

    @property
    def state(self):
        return self.heard[topics.STATE][-1]

    def actions(self):
        return [step.action for step in self.heard[topics.STEPS]]

    def act(self, *actions, actor="human"):
        """Press buttons as a board would."""
        goal = self.state.step + len(actions)
        for action in actions:
            self._presses.press(actor, action)
        until(lambda: self.state.step == goal)

    def hint(self, name, **fields):
        self._hints += 1
        text = next((hint.text for hint in self.task.hints if hint.name == name), "")
        usual = {"step": self.state.step, "text": text, "seconds": 600.0, "reason": "It pays."}
        hint = Hint(id=f"h{self._hints}", source="planner", name=name, **usual | fields)
        self.send[topics.HINTS](hint)
        return hint

    def fates(self, hint):
        """Waits until the hint was shown or dropped, and gives each report of it."""
        kinds = {"shown": topics.HINTS_SHOWN, "dropped": topics.HINTS_DROPPED}
        return until(
            lambda: [(k, h) for k, t in kinds.items() for h in self.heard[t] if h.id == hint.id]
        )
