"""The straight moves of a press, and the checks that each passes before it is sent."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import acos, atan2, ceil, copysign, cos, dist, hypot, isfinite, sin

from tomcom_hw.robot.settings import FILE, RobotSettings

APPROACH, PRESS, RETRACT = "approach", "press", "retract"
# A straight move past the base's axis makes the shoulder whip round.
BASE_RADIUS = 0.2
# A tool this near to the line along which a button is pressed may be touching that button.
CONTACT_RADIUS = 0.01
# A board is taken to reach this far to the side of each taught button.
BOARD_RADIUS = 0.06
# What a measured pose may differ from the commanded one.
SLACK, SLACK_RADIANS = 0.002, 0.02
# Between the poses at which the joints are checked.
STEP_METRES, STEP_RADIANS = 0.02, 0.1

Vector = Sequence[float]


class LimitError(Exception):
    """A move that must not be sent."""


@dataclass(frozen=True)
class Move:
    phase: str
    target: Vector
    speed: float
    via: tuple[Vector, ...] = ()  # points that it curves past; see `bends`
    tried: bool = True  # false for a line that teaching has not shown to be free


def quaternion(pose: Vector) -> tuple[float, float, float, float]:
    """x, y, z, w of a pose's rotation vector."""
    angle = hypot(*pose[3:])
    scale = sin(angle / 2) / angle if angle else 0.0
    return pose[3] * scale, pose[4] * scale, pose[5] * scale, cos(angle / 2)


def turn(one: Vector, other: Vector) -> float:
    """The angle between two poses. Opposite rotation vectors can be the same half turn."""
    overlap = sum(a * b for a, b in zip(quaternion(one), quaternion(other), strict=True))
    return 2 * acos(min(1.0, abs(overlap)))


def distance(one: Vector, other: Vector) -> float:
    return dist(one[:3], other[:3])


def same_pose(one: Vector, other: Vector) -> bool:
    return distance(one, other) <= SLACK and turn(one, other) <= SLACK_RADIANS


def interpolate(start: Vector, end: Vector, share: float) -> Vector:
    """The pose after this share of a straight move, in which the tool makes the shortest turn."""
    one, other, half = quaternion(start), quaternion(end), turn(start, end) / 2
    side = copysign(1, sum(a * b for a, b in zip(one, other, strict=True)))
    kept, taken = (sin(half * s) / sin(half) if half else s for s in (1 - share, share))
    *axis, w = (kept * a + side * taken * b for a, b in zip(one, other, strict=True))
    scale = 2 * atan2(hypot(*axis), w) / (hypot(*axis) or 1.0)
    point = (a + share * (b - a) for a, b in zip(start[:3], end[:3], strict=True))
    return [*point, *(scale * part for part in axis)]


def along(corners: Sequence[Vector]) -> Iterator[Vector]:
    """A dense row of poses on the straight moves from one to the next, without the first."""
    for start, end in pairwise(corners):
        steps = ceil(max(distance(start, end) / STEP_METRES, turn(start, end) / STEP_RADIANS)) or 1
        yield from (interpolate(start, end, step / steps) for step in range(1, steps + 1))


def backed_off(pose: Vector, metres: float) -> Vector:
    """The pose moved backwards along the tool's z axis."""
    x, y, z, w = quaternion(pose)
    axis = (2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y))
    return (*(p - metres * a for p, a in zip(pose[:3], axis, strict=True)), *pose[3:])


def distance_to_line(point: Vector, start: Vector, end: Vector) -> float:
    along = sum((p - s) * (e - s) for p, s, e in zip(point, start, end, strict=True))
    share = min(1.0, max(0.0, along / (dist(start, end) ** 2 or 1.0)))
    return dist(point, [s + share * (e - s) for s, e in zip(start, end, strict=True)])


def back_off(settings: RobotSettings, pose: Vector) -> list[Move]:
    """The move that lifts the tool off a board, if it is on or just above one."""
    for button in sorted(settings.taught().values(), key=lambda button: distance(button, pose))[:1]:
        above, out = backed_off(button, settings.clearance), backed_off(button, 1.0)
        height = sum((p - b) * (o - b) for p, b, o in zip(pose[:3], button, out, strict=False))
        aside = [p - b for p, b in zip(pose[:3], backed_off(button, height), strict=False)]
        if -CONTACT_RADIUS < height < settings.clearance - SLACK and hypot(*aside) < BOARD_RADIUS:
            if hypot(*aside) >= CONTACT_RADIUS:
                above = (*(a + shift for a, shift in zip(above, aside, strict=False)), *pose[3:])
            return [Move(RETRACT, above, slow_speed(settings))]
    return []


def way_back(settings: RobotSettings, start: Vector, tried: bool) -> list[Move]:
    """To the rest pose, if there is one. `tried` is whether `start` is on a taught line."""
    # A stop may have left the tool on a button, across which it must not be dragged.
    moves = [Move(APPROACH, move.target, move.speed) for move in back_off(settings, start)]
    if settings.rest and not same_pose(start, settings.rest):
        moves.append(_travel(settings, settings.rest, tried))
    return moves


def plan_press(
    settings: RobotSettings, start: Vector, board: str, button: int, tried: bool = True
) -> list[Move]:
    """Raises `LimitError` unless the whole press, with the way back, is within the limits."""
    down = settings.taught().get((board, button))
    if down is None:
        raise LimitError(
            f"Button {button} of the board '{board}' is not taught. Run: tomcom calibrate robot"
        )
    above = backed_off(down, settings.clearance)
    moves = [
        *way_back(settings, start, tried),
        _travel(settings, above, tried or settings.rest is not None),
        Move(PRESS, down, slow_speed(settings)),
        Move(RETRACT, above, slow_speed(settings)),
    ]
    if settings.rest:
        moves.append(Move(RETRACT, settings.rest, settings.limits.speed))
    for move in moves:
        check_move(settings, start, move)
        start = move.target
    return moves


def check_move(settings: RobotSettings, start: Vector, move: Move) -> None:
    """ur_rtde sends whatever it is given, NaN and short lists included."""
    if len(move.target) != 6 or not all(map(isfinite, move.target)):
        raise LimitError(f"The target {move.target} is not six finite numbers.")
    if not 0 < move.speed <= settings.limits.speed:
        raise LimitError(f"The speed {move.speed} m/s is not within the limit in {FILE}.")
    # A box holds the whole line if it holds both ends.
    check_inside(settings, start, "The tool", SLACK)
    check_inside(settings, move.target, "The target")
    for ends in pairwise([start, *move.via, move.target]):
        check_base(*ends)


def check_base(start: Vector, end: Vector) -> None:
    if distance_to_line((0, 0), start[:2], end[:2]) < BASE_RADIUS:
        raise LimitError(
            f"The way to {place(end)} passes within {BASE_RADIUS} m of the base's axis. "
            "Put the boards and the rest pose on one side of the arm."
        )


def check_inside(settings: RobotSettings, pose: Vector, what: str, slack: float = 0.0) -> None:
    workspace = settings.limits.workspace
    if workspace is None:
        raise LimitError(f"{FILE} sets no workspace. Run: tomcom calibrate robot")
    if not workspace.holds(pose, slack):
        raise LimitError(
            f"{what} at {place(pose)} is outside the workspace. "
            f"Bring it inside, or widen limits > workspace in {FILE}."
        )


def refusals(settings: RobotSettings) -> dict[tuple[str, int], str]:
    """The taught buttons that the limits keep the arm from pressing, each with the reason."""
    refused = {}
    for (board, button), pose in settings.taught().items():
        try:
            plan_press(settings, settings.rest or pose, board, button)
        except LimitError as error:
            refused[board, button] = str(error)
    return refused


def _travel(settings: RobotSettings, target: Vector, tried: bool) -> Move:
    speed = settings.limits.speed if tried else slow_speed(settings)
    return Move(APPROACH, target, speed, tried=tried)


def slow_speed(settings: RobotSettings) -> float:
    return min(settings.limits.press_speed, settings.limits.speed)


def place(pose: Vector) -> str:
    return "({:.3f}, {:.3f}, {:.3f})".format(*pose[:3])
