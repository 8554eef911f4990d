"""The course of a soak: rounds of faults, each followed by a recovery and an audit."""

import time
from collections import Counter
from collections.abc import Callable, Sequence
from math import inf
from operator import itemgetter
from random import Random
from time import monotonic

from soak import promises
from soak.audit import Audit
from soak.faults import Fault, all_faults, rounds
from soak.rig import Rig
from tomcom_bringup.runtime.processes import NODE_NAMES
from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.records import HUMAN
from tomcom_sim.bench_node import BenchNode

ARM = NODE_NAMES["robot"]
SPREAD_SECONDS = 2.0  # over which the faults of a round begin
FAULT_SECONDS = (2.0, 5.0)
RECOVERY_SECONDS = 240
LOOK_SECONDS = 0.1
# For a driver that is back to move the arm, if it wrongly would.
HESITATION_SECONDS = 1.5
CONFIRM_SECONDS = 3.0
# From this length on, the middle third renews no process and no page, so that a leak adds up.
LONG_SECONDS = 600


class CutShort(Exception):
    """The soak cannot go on."""


class Course:
    def __init__(self, rig: Rig, say: Callable[[str], None]) -> None:
        self._rig, self._say = rig, say
        self._random = Random(rig.watch.settings.seed)
        self._faults = all_faults(rig.nodes, rig.bench, rig.clock, rig.browser, self._random)
        self._audit = Audit(rig, self._tell)
        self._injected = Counter({fault.name: 0 for fault in self._faults})
        self._recoveries = [0.0]
        self._began = monotonic()

    def run(self, seconds: float) -> dict[str, object]:
        """For that long, and until each fault has come once."""
        rig, audit = self._rig, self._audit
        rig.graph.add(BenchNode(rig.folder, "muddled", rig.bench))
        try:
            self._recover()
            self._began = monotonic()
            for faults in rounds(self._faults, seconds, self._random):
                share = (monotonic() - self._began) / seconds
                if share >= 1 and all(self._injected.values()):
                    break
                calm = seconds >= LONG_SECONDS and 1 / 3 < share < 2 / 3
                if faults := [fault for fault in faults if not (calm and fault.renews)]:
                    self._inject(faults)
                    self._recoveries.append(self._recover())
                    audit.check()
        except CutShort as reason:
            audit.note("running", [str(reason)])
        lasted = monotonic() - self._began
        self._finish()
        return {
            "passed": not audit.broken,
            "broken": [{"promise": p, "breach": breach} for breach, p in audit.broken.items()],
            "seconds": round(lasted),
            "faults": dict(self._injected),
            "slowest_recovery_seconds": round(max(self._recoveries), 1),
            **audit.figures(),
        }

    def _tell(self, text: str) -> None:
        self._say(f"{monotonic() - self._began:6.0f} s  {text}")

    def _inject(self, faults: Sequence[Fault]) -> None:
        self._tell(", ".join(fault.name for fault in faults))
        events = []
        for fault in faults:
            begin = monotonic() + self._random.uniform(0, SPREAD_SECONDS)
            events.append((begin, fault, True))
        # An end is timed from the real beginning, so that a stall cannot shorten a fault.
        while events:
            events.sort(key=itemgetter(0))
            at, fault, begins = events.pop(0)
            self._spin(at - monotonic())
            if not begins:
                fault.end()
                continue
            fault.begin()
            self._injected[fault.name] += 1
            if fault.halts_arm:
                self._audit.halt()
            events.append((monotonic() + self._random.uniform(*FAULT_SECONDS), fault, False))

    def _recover(self) -> float:
        """Confirm the arm and wait until all is at work again. Gives the seconds that it took."""
        rig, watch, problems = self._rig, self._rig.watch, self._rig.operator.problems
        began, since, step = monotonic(), time.time(), len(watch.steps)
        actors = {HUMAN, *(each.actor for each in watch.steps)}
        unwell = set(rig.nodes.node_names)
        confirmed_at = -inf

        def lacking() -> list[str]:
            nonlocal confirmed_at
            if problems[ARM] and monotonic() - confirmed_at > CONFIRM_SECONDS:
                confirmed_at = monotonic()
                rig.operator.confirm()
            unwell.difference_update(name for name, problem in problems.items() if not problem)
            seen = any(each.first > since for each in list(rig.browser.sightings.values()))
            watch.wants_hint = not seen
            behind = (time.time_ns() + rig.clock.offset - watch.decision.stamp) / NANOSECONDS
            signs = {
                "a hint in the page": seen,
                "gaze in the evidence": watch.gazed_at > step,
                "a belief": watch.believed_at > step,
                "a decision by the stepped clock": watch.decision.step > step and 0 < behind < 10,
                "a ready arm": not problems[ARM],
            }
            return [
                *(sign for sign, there in signs.items() if not there),
                *(f"a step of the {a}" for a in actors - {s.actor for s in watch.steps[step:]}),
                *(f"{name} to be well ({problems.get(name, 'silent')})" for name in unwell),
            ]

        problems.clear()
        self._await(lambda: [] if ARM in problems else [f"{ARM} to report"])
        if problems[ARM] or not self._audit.has_watched_arm():
            self._spin(HESITATION_SECONDS)
        self._await(lambda: [] if self._audit.has_watched_arm() else ["the arm's clock"])
        self._audit.check_arm()
        self._await(lacking)
        self._audit.sample_memory()
        return monotonic() - began

    def _finish(self) -> None:
        """From the front of the chain to its end, so that each node finishes what it was given."""
        rig, watch = self._rig, self._rig.watch
        self._tell("Ending the run, and replaying it.")
        try:
            rig.nodes.stop(*NODE_NAMES.values())
            rig.nodes.stop(*(name for name in rig.nodes.names if "task" in name.split("+")))
            watch.catch_up()
            self._await(lambda: [] if watch.evidence.step == len(watch.steps) else ["evidence"])
            last = watch.evidence.number
            self._await(lambda: [] if watch.decision.number == last else ["the last decision"])
        except CutShort as reason:
            self._audit.note("running", [str(reason)])
        rig.nodes.stop()
        self._audit.check()
        if watch.evidence.number >= 0:
            self._audit.note("replay", promises.differences(rig.folder))

    def _await(self, lacking: Callable[[], Sequence[str]]) -> None:
        end = monotonic() + RECOVERY_SECONDS
        while things := lacking():
            if self._rig.watch.done and monotonic() > end - RECOVERY_SECONDS + 10:
                raise CutShort("The task is over. Choose one that lasts, such as a kitchen.")
            if monotonic() > end:
                raise CutShort(f"Waited {RECOVERY_SECONDS} s for {', '.join(things)}.")
            self._spin(LOOK_SECONDS)

    def _spin(self, seconds: float) -> None:
        rig = self._rig
        rig.graph.spin(lambda: False, seconds)
        if rig.graph.interrupted:
            raise KeyboardInterrupt
        if rig.browser.errors:
            raise CutShort(rig.browser.errors.pop())
        if crashed := rig.nodes.crashed():
            raise CutShort(f"The node {crashed[0]} has ended. See {rig.nodes.log(crashed[0])}.")
