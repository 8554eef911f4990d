"""In a browser: gaze counts only while her page is in view, live and when it is pooled again."""

from heapq import merge

import pytest

pytest.importorskip("rclpy", reason="needs ROS 2")
pytest.importorskip("playwright.sync_api", reason="needs playwright")

from display_rig import until
from test_participant_page import HIDE

from tomcom_inference.evidence_node import EvidenceNode
from tomcom_ros.core import topics
from tomcom_ros.core.journal import Journal
from tomcom_ros.core.records import ScreenGaze
from tomcom_study.recording.reader import Recording
from tomcom_study.replay.repooling import pooled_again
from tomcom_study.session.store.bags import write_bag
from tomcom_tasks import load_task

TASK = load_task("fetch")
X, Y, WIDTH, HEIGHT = TASK.regions[0].box
FRAME = """() => {
    const frame = Object.assign(document.createElement("iframe"), {src: "/participant"});
    document.body.append(frame);
}"""


class Reader:
    """She stares at one region, and the evidence node ticks fast."""

    def __init__(self, rig):
        self.rig, self.gaze, self.node = rig, [], None
        self._timer = rig.probe.create_timer(0.02, self._look)
        self.restart()

    def _look(self):
        self.gaze.append(ScreenGaze(stamp=self.rig.probe.now(), x=X + WIDTH / 2, y=Y + HEIGHT / 2))
        self.rig.send[topics.GAZE](self.gaze[-1])

    def restart(self):
        """Both the display and the evidence node."""
        self.rig.stop_display()
        if self.node:
            self.node.destroy_node()
        self.rig.start_display(int(self.rig.url.rpartition(":")[2]))
        self.node = EvidenceNode(self.rig.folder)
        self.node.settings = self.node.settings.changed({"idle_seconds": 0.1})
        self.rig.add(self.node)

    def journal(self, topic):
        return Journal(self.rig.folder, topic).read_new()

    def until(self, counts):
        """Waits for a new evidence with attention, or for two without that and blind time."""
        first = len(self.journal(topics.EVIDENCE))

        def reached():
            last = self.journal(topics.EVIDENCE)[first:][-2:]
            if counts:
                return any(each.attention[0] for each in last)
            return [sum(each.attention) + each.blind for each in last] == [0, 0]

        until(reached)


@pytest.fixture
def read(start):
    readers = []

    def read(**options):
        readers.append(Reader(start(TASK.text, **options)))
        return readers[-1]

    yield read
    for reader in readers:
        reader.rig.stop_display()
        reader.node.destroy_node()


def test_gaze_counts_only_while_her_page_is_in_view(read, visit, tmp_path):
    she = read(watched=True)
    she.until(counts=False)
    hers, copy = visit(she.rig, "/participant"), visit(she.rig, "/participant")
    she.until(counts=True)
    hers.evaluate(HIDE, True)
    she.until(counts=False)
    copy.close()
    she.restart()
    she.until(counts=False)
    hers.evaluate(HIDE, False)
    she.until(counts=True)
    hers.goto(she.rig.display.address("/observer"))
    she.until(counts=False)
    hers.evaluate(FRAME)  # as in a study
    she.until(counts=True)
    hers.evaluate("document.querySelector('iframe').style.visibility = 'hidden'")
    she.until(counts=False)

    live = she.journal(topics.EVIDENCE)
    kept = {
        topics.GAZE: list(she.gaze),
        topics.BLANK: she.journal(topics.BLANK),
        topics.EVIDENCE: live,
    }
    messages = ([(topic, each) for each in records] for topic, records in kept.items())
    (bag := tmp_path / "bag").mkdir()
    write_bag(bag, merge(*messages, key=lambda message: message[1].stamp))
    again = list(pooled_again(Recording(bag), TASK, 0.06, live))[1:]
    assert any(each.attention[0] for each in again)
    assert [sum(each.attention) + each.blind for each in (again[0], again[-1])] == [0, 0]


def test_no_gaze_counts_for_a_frozen_page_or_a_display_that_has_stopped(read, visit):
    she = read(watched=True)
    hers = visit(she.rig, "/participant")
    she.until(counts=True)
    debugger = hers.context.new_cdp_session(hers)
    debugger.send("Debugger.enable")
    debugger.send("Debugger.pause")  # its socket stays open and answers pings
    she.until(counts=False)
    debugger.send("Debugger.resume")
    she.until(counts=True)
    for timer in she.rig.display.timers:
        timer.cancel()
    she.until(counts=False)


def test_a_simulated_person_needs_no_page(read):
    she = read()
    she.until(counts=True)
    assert she.journal(topics.BLANK) == []
