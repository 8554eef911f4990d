"""The faults of a soak, and the order in which they come."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from math import ceil
from random import Random

from soak.browser import Browser
from soak.clock import SteppedClock
from soak.nodes import Nodes
from tomcom_bringup.runtime.processes import NODE_NAMES
from tomcom_sim.stand_ins.bench import Bench

LONGEST_STEP_SECONDS = 3600
MOST_AT_ONCE = 3
ROUND_SECONDS = 20  # about what faults and the recovery from them take


@dataclass(frozen=True)
class Fault:
    name: str
    begin: Callable[[], object]
    end: Callable[[], object] = lambda: None
    halts_arm: bool = False  # which then needs a confirmation
    renews: bool = False  # a process or the page, and so hides a leak


def all_faults(
    nodes: Nodes, bench: Bench, clock: SteppedClock, browser: Browser, random: Random
) -> list[Fault]:
    def step(sign: int) -> float:
        return sign * float(LONGEST_STEP_SECONDS ** random.random())

    def step_tracker() -> None:
        bench.tracker.call("set_clock", ahead=step(random.choice((-1, 1))))

    faults = [
        Fault(
            f"{name} killed",
            partial(nodes.kill, name),
            partial(nodes.start, name),
            halts_arm=name == NODE_NAMES["robot"],
            renews=True,
        )
        for name in nodes.names
    ]
    boards = {f"{role} board": board for role, board in bench.boards.items()}
    for name, device in {"arm": bench.arm, "eye tracker": bench.tracker, **boards}.items():
        drop, restore = ("unplug", "plug") if name in boards else ("vanish", "appear")
        switches = {
            "dropped": (partial(device.call, drop), partial(device.call, restore)),
            **{
                kind: (partial(device.call, method), partial(device.call, method, on=False))
                for kind, method in (("silent", "silence"), ("babbling", "babble"))
            },
        }
        for kind, (begin, end) in switches.items():
            faults.append(Fault(f"{name} {kind}", begin, end, halts_arm=device is bench.arm))
    return [
        *faults,
        Fault("arm stopped", partial(bench.arm.call, "safety", mode="protective"), halts_arm=True),
        Fault("arm safeguarded", partial(bench.arm.call, "safeguard", seconds=0.3), halts_arm=True),
        Fault("clock stepped forwards", lambda: clock.step(step(1))),
        Fault("clock stepped back", lambda: clock.step(step(-1))),
        Fault("eye tracker's clock stepped", step_tracker),
        Fault("browser reloaded", browser.reload, renews=True),
    ]


def rounds(faults: Sequence[Fault], seconds: float, random: Random) -> Iterator[list[Fault]]:
    """Faults that come together, dealt from a shuffled deck so that none is left out for long.

    A short soak has more at once, to get through the deck in its time.
    """
    fewest = ceil(len(faults) / max(1, seconds // ROUND_SECONDS))
    while True:
        deck = random.sample(faults, len(faults))
        while deck:
            count = max(fewest, random.randint(1, MOST_AT_ONCE))
            yield deck[:count]
            del deck[:count]
