"""A whole lab of stand-ins: the arm, three button boards and the eye tracker."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from tomcom_hw.lab import write_settings
from tomcom_ros.core.records import BOARDS
from tomcom_ros.install.extras import require
from tomcom_sim.stand_ins.process import StandIn


@dataclass(frozen=True)
class Bench:
    arm: StandIn
    boards: dict[str, StandIn]
    tracker: StandIn


def require_libraries() -> None:
    require("robot", "rtde_control")
    require("buttons", "serial")
    require("gaze", "av", "cv2", "pupil_labs.realtime_api")


@contextmanager
def bench(lab: Path) -> Iterator[Bench]:
    """Start them, and write the lab folder that leads the real drivers to them."""
    from tomcom_sim.stand_ins import board, scene, ur_bench

    with ExitStack() as stack:
        arm = stack.enter_context(StandIn("ur"))
        boards = {name: stack.enter_context(StandIn("board")) for name in BOARDS}
        tracker = stack.enter_context(StandIn("neon"))
        write_settings(lab / "robot.yaml", ur_bench.demo_settings(arm.about["address"]))
        write_settings(lab / "buttons.yaml", board.demo_settings(boards))
        write_settings(lab / "gaze.yaml", tracker.about)
        write_settings(lab / "screen.yaml", scene.demo_settings())
        yield Bench(arm, boards, tracker)
