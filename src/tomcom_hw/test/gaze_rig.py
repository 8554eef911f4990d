"""The gaze node, and a listener to all that it says."""

from statistics import median

import pytest
import yaml
from diagnostic_msgs.msg import DiagnosticArray

from tomcom_ros.core import topics
from tomcom_ros.node.base import BaseNode

PATIENCE = 90
RECENT = 30


def write_lab(folder, settings):
    (folder / "gaze.yaml").write_text(yaml.safe_dump(settings))
    return folder


class Listener(BaseNode):
    def __init__(self, graph):
        super().__init__("listener")
        self._graph = graph
        self.camera, self.screen, self.reports = [], [], []
        self.listen(topics.CAMERA_GAZE, self.camera.append)
        self.listen(topics.GAZE, self.screen.append)
        self.create_subscription(DiagnosticArray, "/diagnostics", self._on_report, 20)
        graph.add(self)

    def _on_report(self, report):
        self.reports += [status for status in report.status if status.name == "tomcom: gaze"]

    def detail(self, key):
        values = self.reports[-1].values if self.reports else ()
        return next((pair.value for pair in values if pair.key == key), None)

    def wait(self, condition):
        met = False

        def done():
            nonlocal met
            return (met := bool(condition()))

        self._graph.spin(done, PATIENCE)
        if not met:
            pytest.fail(f"Waited in vain. Last: {self.reports[-1:]}, {self.screen[-1:]}")

    def hears(self, words):
        """Wait for a new report that holds these words."""
        first = len(self.reports)
        self.wait(lambda: any(words in status.message for status in self.reports[first:]))
        return next(status for status in self.reports[first:] if words in status.message)

    def _fresh(self, samples, count):
        since = self.now()
        return lambda: (
            samples[-count:] if len(samples) >= count and samples[-count].stamp > since else []
        )

    def sees(self, x, y, board=""):
        """Wait for a run of new, known samples around a point, and give them."""
        recent = self._fresh(self.screen, RECENT)

        def there():
            run = recent()
            known = run and all(sample.known and sample.board == board for sample in run)
            return known and median(abs(s.x - x) + abs(s.y - y) for s in run) < 0.015

        self.wait(there)
        return recent()

    def loses(self, samples, count=3):
        """Wait for a run of new, unknown samples."""
        recent = self._fresh(samples, count)
        self.wait(lambda: recent() and not any(sample.known for sample in recent()))

    def unbroken(self, count, rate):
        """The latest samples are all known, and none is missing among them."""
        run = self.camera[-count:]
        if len(run) < count or not all(sample.known for sample in run):
            return False
        return abs(run[-1].stamp - run[0].stamp - (count - 1) * 1e9 / rate) < 2e6

    def in_order(self):
        streams = ([s.stamp for s in samples] for samples in (self.camera, self.screen))
        return all(stamps and stamps == sorted(set(stamps)) for stamps in streams)
