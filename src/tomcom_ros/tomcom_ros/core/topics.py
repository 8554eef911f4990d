"""The table of topics. Names are relative to the namespace."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from typing import Any, Generic, TypeVar

from tomcom_ros.core import records

NAMESPACE = "/tomcom"

R = TypeVar("R", bound=records.Stamped)


class Delivery(Enum):
    EVENT = "reliable"
    LATCHED = "reliable, transient local"
    HISTORY = "reliable, transient local, with the earlier messages"
    STREAM = "best effort"


@dataclass(frozen=True)
class Topic(Generic[R]):
    name: str
    record: type[R]
    delivery: Delivery = Delivery.EVENT

    @property
    def type_name(self) -> str:
        return f"tomcom_msgs/msg/{self.record.__name__}"


# How a link of the chain hands out a record, whether to ROS, to a recording or to nobody.
Publish = Callable[[Topic[Any], Any], object]


def discard(topic: Topic[Any], record: object) -> None:
    """Publishes to nobody."""


RUN = Topic("run", records.Run, Delivery.LATCHED)
PAUSE = Topic("run/pause", records.Pause, Delivery.LATCHED)
PROBES = Topic("probes", records.Probe)
CHANGES = Topic("changes", records.Change)
PRESSES = Topic("buttons/presses", records.Press)
ACKS = Topic("buttons/acks", records.PressAck)
LIGHTS = Topic("buttons/lights", records.Lights, Delivery.LATCHED)
ROBOT_STATUS = Topic("robot/status", records.RobotStatus, Delivery.STREAM)
ROBOT_PROPOSAL = Topic("robot/proposal", records.RobotProposal, Delivery.LATCHED)
ROBOT_LAYOUT = Topic("robot/layout", records.RobotLayout, Delivery.LATCHED)
REACH_PLANS = Topic("robot/plans", records.ReachPlan)
CAMERA_GAZE = Topic("gaze/camera", records.CameraGaze, Delivery.STREAM)
GAZE = Topic("gaze/screen", records.ScreenGaze, Delivery.STREAM)
STATE = Topic("task/state", records.TaskState, Delivery.LATCHED)
STEPS = Topic("task/steps", records.Step)
ATTEMPTS = Topic("task/attempts", records.Attempt, Delivery.LATCHED)
OUTCOME_REPORTS = Topic("outcomes/reports", records.OutcomeReport)
OUTCOMES = Topic("outcomes", records.OutcomeReport)
EVIDENCE = Topic("evidence", records.Evidence, Delivery.HISTORY)
BELIEF = Topic("belief", records.Belief, Delivery.LATCHED)
USED_BELIEF = Topic("belief/used", records.Belief, Delivery.LATCHED)
AWARENESS = Topic("awareness", records.Awareness, Delivery.LATCHED)
CAUSES = Topic("causes", records.Cause)
VARIANTS = Topic("variants", records.Variants, Delivery.LATCHED)
ACTION_STATES = Topic("action_states", records.ActionStates, Delivery.LATCHED)
REACTIONS = Topic("reactions", records.Reaction)
ANSWERS = Topic("offers/answers", records.Answer)
DECISIONS = Topic("decisions", records.Decision)
HINT_REQUESTS = Topic("hints/requests", records.Hint)
HINTS = Topic("hints", records.Hint)
HINTS_SHOWN = Topic("hints/shown", records.Hint)
HINTS_DROPPED = Topic("hints/dropped", records.Hint)
SPEECH = Topic("hints/speech", records.Speech)
BLANK = Topic("display/blank", records.Pause, Delivery.LATCHED)

ALL: tuple[Topic[Any], ...] = tuple(t for t in list(globals().values()) if isinstance(t, Topic))

# A journal without a topic: the display's copy of `hints/shown`, for a gate that was down.
PAINTED = Topic("display/painted", records.Hint)
