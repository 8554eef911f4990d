"""Holds what the boards, the page and the arm have witnessed against the promises."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from math import inf

from soak import promises
from soak.promises import Key, Sighting
from soak.rig import Rig
from tomcom_display.participant.feed import public_id
from tomcom_ros.core import topics
from tomcom_ros.core.journal import Journal
from tomcom_ros.core.records import WIZARD

DECLINED = re.compile(r"Press (\d+) of (\S+) does not count\. (.*)")
# After the driver has had its chance to move the arm unconfirmed, for the motion to show.
WATCH_SECONDS = 1.0


class Audit:
    """`broken` has each breach once, with its promise. It is told of each as soon as found."""

    def __init__(self, rig: Rig, tell: Callable[[str], None]) -> None:
        self.broken: dict[str, str] = {}
        self._rig, self._tell = rig, tell
        self._megabytes: dict[str, list[float]] = defaultdict(list)
        self._presses: dict[str, int] = {}
        self._halted_at: float | None = -inf  # it has never been confirmed
        self._arm = {"halts": 0, "halts_in_motion": 0}

    def note(self, promise: str, breaches: Iterable[str]) -> None:
        for breach in breaches:
            if breach not in self.broken:
                self.broken[breach] = promise
                self._tell(f"BROKEN ({promise}): {breach}")

    def halt(self) -> None:
        """A fault has just begun after which the arm must wait for a confirmation."""
        if self._halted_at is None:
            motion = self._rig.bench.arm.call("motion")
            self._halted_at = motion["time"]
            self._arm["halts"] += 1
            self._arm["halts_in_motion"] += motion["time"] - motion["moved_at"] < 0.1

    def has_watched_arm(self) -> bool:
        """Whether unconfirmed motion would have shown by now."""
        allowed = self._rig.watchdog + promises.STOP_GRACE_SECONDS
        time = self._rig.bench.arm.call("motion")["time"]
        return self._halted_at is None or time > self._halted_at + allowed + WATCH_SECONDS

    def check_arm(self) -> None:
        """Call it just before the operator confirms."""
        moved_at = self._rig.bench.arm.call("motion")["moved_at"]
        if self._halted_at is not None and moved_at:
            breaches = promises.unconfirmed_motion(self._halted_at, moved_at, self._rig.watchdog)
            self.note("motion", breaches)
        self._halted_at = None

    def sample_memory(self) -> None:
        rig = self._rig
        for name, size in {**rig.nodes.megabytes(), "page": rig.browser.megabytes}.items():
            self._megabytes[name].append(size)
        self.note("memory", promises.growing_memory(self._megabytes))

    def check(self) -> None:
        rig = self._rig
        self._check_presses()
        sightings = self._sightings()
        self.note(
            "hints", promises.stale_hints(sightings, rig.watch.meant_for, rig.watch.reached_at)
        )
        for log in map(rig.nodes.log, rig.nodes.names):
            if b"Traceback" in log.read_bytes():
                self.note("running", [f"There is a traceback in {log}."])

    def _sightings(self) -> list[Sighting]:
        """With the hints' own ids, which her page does not get."""
        seen, watch = list(self._rig.browser.sightings.values()), self._rig.watch
        watch.catch_up()
        own = {public_id(each): each for each in watch.meant_for}
        return [replace(each, id=own.get(each.id, each.id)) for each in seen]

    def _check_presses(self) -> None:
        rig = self._rig
        # In this order: a press is made, then counted or declined, and then acknowledged.
        acknowledged = {key for key, done in self._made().items() if done}
        rig.watch.catch_up()
        answers = Journal(rig.folder, topics.ANSWERS).read_new()
        counted = [(step.source, step.sequence) for step in rig.watch.steps]
        counted += [(answer.source, answer.sequence) for answer in answers if answer.source]
        told = DECLINED.findall(rig.nodes.log("buttons").read_text(errors="replace"))
        declined = {(source, int(sequence)): reason for sequence, source, reason in told}
        made = {key: key in acknowledged for key in self._made()}
        self.note("presses", promises.lost_or_doubled(made, counted, declined))
        self._presses = {
            "made": len(made),
            "acknowledged": len(acknowledged),
            "counted": len(counted),
            "declined": len(declined.keys() - counted),
        }

    def _made(self) -> dict[Key, bool]:
        presses = (press for b in self._rig.bench.boards.values() for press in b.call("presses"))
        return {(source, sequence): acknowledged for source, sequence, acknowledged in presses}

    def figures(self) -> dict[str, object]:
        watch, seen = self._rig.watch, self._sightings()
        return {
            "steps": dict(Counter(step.actor for step in watch.steps)),
            "decisions": watch.decision.number + 1,
            "presses": self._presses,
            "hints": {
                "requested": len(watch.meant_for),
                "seen": len(seen),
                "seen_from_planner": sum(not each.id.startswith(WIZARD) for each in seen),
            },
            "arm": self._arm,
            # A brief soak has too few samples to show any growth.
            "memory_growth_mb": {
                name: round(promises.growth(samples), 1)
                for name, samples in self._megabytes.items()
                if len(samples) >= 2 * promises.MEMORY_SAMPLES
            },
        }
