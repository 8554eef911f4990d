"""What the node tells planners of its bench, since they may run on another computer."""

from tomcom_hw.robot.paths import backed_off
from tomcom_hw.robot.settings import RobotSettings
from tomcom_ros.core.records import Place, RobotLayout


def layout_of(settings: RobotSettings) -> RobotLayout:
    box = settings.limits.workspace
    lower, upper = zip(box.x, box.y, box.z, strict=True) if box else ((), ())
    return RobotLayout(
        places=tuple(
            Place(
                board=board,
                button=button,
                pressed=pose[:3],
                front=tuple(backed_off(pose, settings.clearance)[:3]),
            )
            for (board, button), pose in settings.taught().items()
        ),
        rest=settings.rest[:3] if settings.rest else (),
        lower=lower,
        upper=upper,
        speed=settings.limits.speed,
        acceleration=settings.limits.acceleration,
    )
