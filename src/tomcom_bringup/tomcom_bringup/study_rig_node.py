"""A study's rig: the process with one session's devices, and with the nodes of its open trial.

The console starts it. It ends when the console does, and may be killed at any time.
"""

import gc
import shutil
import socket
import sys
import time
from contextlib import ExitStack, nullcontext
from math import inf
from pathlib import Path
from tempfile import TemporaryDirectory

from filelock import FileLock

from tomcom_bringup.runtime.devices import DeviceNodes
from tomcom_bringup.runtime.graph import Graph
from tomcom_bringup.runtime.operator_node import OperatorNode
from tomcom_bringup.runtime.processes import drawing_markers
from tomcom_bringup.runtime.run_folder import new_run
from tomcom_bringup.runtime.run_nodes import NODES, core_nodes, make_node
from tomcom_display.observer.health import NodeProblems
from tomcom_display.voice.check import check_voice
from tomcom_ros.core import topics
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.journal import Journal, read_run
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import Pause, RobotStatus
from tomcom_sim.bench_node import BenchNode
from tomcom_sim.stand_ins.bench import Bench, bench
from tomcom_study.session.console.freezes import ArmRest, Freezes
from tomcom_study.session.console.trial_node import TrialNode
from tomcom_study.session.console.wire import (
    FRESH_SECONDS,
    SUSPENDED,
    Command,
    Setup,
    Status,
    Wire,
)
from tomcom_study.session.memory.parameters import trial_parameters
from tomcom_study.session.protocol.plants import as_values
from tomcom_study.session.protocol.stages import Stage
from tomcom_study.session.rehearsal.people import person_for
from tomcom_study.session.store.clock import CRASH, FINISHED, READY, TrialClock
from tomcom_study.session.store.folder import StudyFolder
from tomcom_study.session.store.planning import RIG_LOCK
from tomcom_study.session.store.repairs import keep_original
from tomcom_study.session.store.session import Session

POLL_SECONDS = 0.05
STATUS_SECONDS = 0.1
RESULT_SECONDS = 1.5  # for her to see her score
ARM_SILENT_SECONDS = 2.0
VOICE_RETRY_SECONDS = 2.0
MOST_UNANSWERED = 15  # statuses, or about 2 s. Her screen stands still with the console.


class Rig:
    def __init__(
        self, session: Session, setup: Setup, wire: Wire[Command], bench: Bench | None
    ) -> None:
        self._session, self._setup, self._wire, self._bench = session, setup, wire, bench
        self._next: Command | None = Command(kind="open")
        self._trial: TrialNode | None = None
        self._status = Status()
        self._told_at = 0.0
        self._unanswered = 0
        self._arm_ready, self._arm_heard_at = False, -inf
        self._reported: set[str] = set()
        self._troubles: dict[str, str] = {}
        self._mute = ""  # why the trial that is to open could not speak
        self._leaving = False

    def run(self) -> None:
        video = self._session.path / "video" if self._session.consent.video else None
        with DeviceNodes(self._setup.lab, self._setup.motion, video) as self._devices:
            while not self._leaving:
                opening, self._next = self._next or Command(kind="open"), None
                if self._serve(opening):
                    self._status.ended = opening.stage
                # The next graph would freeze this one's garbage, and so keep it for good.
                gc.unfreeze()
                gc.collect()

    def _serve(self, opening: Command) -> bool:
        """One graph, with a trial or without. Gives whether that trial came to its end."""
        self._status = Status(ended=self._status.ended, arm_answer=self._status.arm_answer)
        self._trial = trial = None
        self._mute = ""
        stage = next((each for each in self._session.stages if each.id == opening.stage), None)
        if stage:
            self._prepare(stage, opening.text)
            self._test_voice(stage)
        drawn = stage and self._setup.domain is not None  # rviz could not find a free domain
        with drawing_markers(self._setup.lab) if drawn else nullcontext(), Graph() as graph:
            if stage and not self._mute:
                self._trial = trial = self._add_trial(graph, stage)
            self._operator = self._add_operator(graph)

            def over() -> bool:
                ended = trial and trial.clock.ending
                return bool(self._leaving or graph.interrupted or self._next or ended)

            while stage and self._mute and not over():
                graph.spin(over, VOICE_RETRY_SECONDS)
                if self._test_voice(stage):
                    self._next = self._next or opening
            graph.spin(over, inf)
            self._leaving |= graph.interrupted
            if trial is None:
                return False
            trial.pause(CRASH)
            if trial.clock.ending == FINISHED:
                graph.spin(lambda: self._leaving, RESULT_SECONDS)
            graph.settle()
        return bool(trial.clock.ending)

    def _prepare(self, stage: Stage, outage: str) -> None:
        session = self._session  # still as on the disk: a calibration ends this process
        folder = session.trial_path(stage)
        begun = any(not mark.paused for mark in TrialClock(folder).marks)
        if not (begun or Journal(folder, topics.STEPS).read_new()):
            # It holds nothing of hers, and a calibration may have changed its parameters.
            shutil.rmtree(folder, ignore_errors=True)
            task, parameters = (
                session.task(stage),
                trial_parameters(session, stage),
            )
            new_run(task, parameters, folder, simulated=self._setup.stand_ins)
        clock = TrialClock(folder)
        if clock.running:
            clock.mark(Pause(stamp=clock.last_alive(), paused=True, reason=outage))
        elif not clock.marks:
            clock.mark(Pause(stamp=time.time_ns(), paused=True, reason=READY))
        keep_original(folder)

    def _test_voice(self, stage: Stage) -> bool:
        """The loudspeaker may have been unplugged since the console began."""
        run, self._mute = read_run(self._session.trial_path(stage)), ""
        try:
            check_voice(Parameters.model_validate_json(run.parameters))
        except InputError as error:
            self._mute = str(error)
        return not self._mute

    def _add_trial(self, graph: Graph, stage: Stage) -> TrialNode:
        lab, folder = self._setup.lab, self._session.trial_path(stage)
        pages = {"play": lab is None, "watched": lab is not None, "lab": lab, "relayed": True}
        nodes = {each.get_name(): graph.add(each) for each in core_nodes(folder, **pages)}
        display, inference = nodes["display"], nodes["inference"]
        graph.add(make_node("robot", folder, arm=self._setup.motion))
        if self._bench:
            taught = as_values(self._session.planted(stage) if stage.scored else [])
            graph.add(BenchNode(folder, self._setup.person, self._bench, taught))
        self._status.stage, self._status.url = stage.id, display.url
        probes, arm = self._session.probes(stage), ArmRest() if self._setup.motion else None
        freezes = Freezes(folder, probes, lambda: inference.situation, arm) if probes else None
        return graph.add(TrialNode(folder, stage.seconds, freezes))

    def _add_operator(self, graph: Graph) -> OperatorNode:
        operator = graph.add(OperatorNode(self._hear_operator))
        troubles = NodeProblems()
        self._troubles = {}

        def on_report(name: str, problem: str) -> None:
            self._reported.add(name)
            troubles.report(name, problem)
            self._troubles = troubles.current()

        def on_arm(arm: RobotStatus) -> None:
            self._arm_ready, self._arm_heard_at = arm.ready, time.monotonic()

        operator.watch_health(on_report)
        operator.listen(topics.ROBOT_STATUS, on_arm)
        operator.create_timer(POLL_SECONDS, self._poll)
        return operator

    def _hear_operator(self, text: str) -> None:
        """Only the answer to a confirmation; the nodes' troubles have their own place."""
        if text.partition(": ")[0] not in {*self._reported, *self._devices.names, *NODES}:
            self._status.arm_answer = text

    def _poll(self) -> None:
        if heard := self._wire.receive():
            self._unanswered = 0
        elif self._trial and self._unanswered > MOST_UNANSWERED:
            self._trial.pause(SUSPENDED)
        orders = [order for order in heard if order.kind != "awake"]
        for order in orders:
            self._obey(order)
        # A driver that never came up would not do so after a restart either.
        self._leaving |= self._wire.broken or not self._reported.isdisjoint(self._devices.ended())
        if orders or time.monotonic() - self._told_at >= STATUS_SECONDS:
            self._tell()

    def _obey(self, order: Command) -> None:
        trial, fresh = self._trial, time.monotonic() - order.sent < FRESH_SECONDS
        if order.kind == "open":
            self._next = order
        elif order.kind == "confirm" and fresh and not self._operator.confirming:
            self._status.arm_answer = "Confirming…"
            self._operator.confirm(order.text)
        elif trial and order.kind == "pause":
            trial.pause(order.text)
        elif trial and fresh and order.stage == self._status.stage:
            if order.kind == "go":
                trial.go(int(order.text or 0))
            elif order.kind == "hint":
                trial.hint(order.text)

    def _tell(self) -> None:
        status, devices, self._told_at = self._status, self._devices, time.monotonic()
        status.problems = {
            "nodes": "",
            **{
                name: "" if name in self._operator.problems else "Starting…"
                for name in devices.names
            },
            **self._troubles,
            **({"voice": self._mute} if self._mute else {}),
            **dict.fromkeys(devices.ended(), "Its node has ended. Run `tomcom doctor`."),
        }
        heard = self._told_at - self._arm_heard_at < ARM_SILENT_SECONDS
        status.arm_ready = heard and self._arm_ready
        status.arm_proposal = self._operator.proposal if heard else ""
        if self._trial:
            self._trial.describe(status)
        self._wire.send(status)
        self._unanswered += 1


def _run(folder: StudyFolder, session: Session, setup: Setup, wire: Wire[Command]) -> None:
    with ExitStack() as stack:
        stand_ins = None
        if setup.stand_ins:
            lab = Path(stack.enter_context(TemporaryDirectory()))
            stand_ins = stack.enter_context(bench(lab))
            person = setup.person or person_for(folder, session)
            setup = setup.model_copy(update={"lab": lab, "person": person})
        Rig(session, setup, wire, stand_ins).run()


def main() -> None:
    setup, path, descriptor = sys.argv[1], Path(sys.argv[2]), int(sys.argv[3])
    wire = Wire(socket.socket(fileno=descriptor), Command)
    try:
        # An earlier rig may still be closing its recording.
        with FileLock(path.parents[1] / RIG_LOCK):
            for session in (folder := StudyFolder(path.parents[1])).sessions:
                if session.pseudonym == path.name:
                    with FileLock(path / RIG_LOCK):  # for which her withdrawal waits
                        _run(folder, session, Setup.model_validate_json(setup), wire)
    except (InputError, OSError) as error:
        sys.exit(f"tomcom: {error}")


if __name__ == "__main__":
    main()
