"""The messages of `tomcom_msgs` as plain data, so that the libraries run without ROS.

Each class mirrors the message of the same name, where its fields are explained. `stamp` stands
for the header and is in nanoseconds on the ROS clock.
"""

from dataclasses import dataclass

HUMAN = "human"
ROBOT = "robot"
WORLD = "world"  # the actor of a step that is an event of the task's clock
WIZARD = "wizard"
SILENCE = "silence"
NEXT_ACTION = "next_action"
WARNING = "warning"
UNEXPLAINED = "unexplained"
EVERYTHING = "everything"
OFFER = "offer"
HELPER = "helper"  # the source of offers, and of the help that follows them
ACCEPT, DECLINE = "offer/accept", "offer/decline"  # in place of an action, in a light and its press
OUTCOME = "outcome/"  # with an outcome's name, in place of an action in a light and its press
SEED = "seed"  # the source of an outcome that was drawn
ACCEPTED, DECLINED, IGNORED, OVERTAKEN = "accepted", "declined", "ignored", "overtaken"
BELIEF_CAUSE, UNLISTED_CAUSE, SLIP_CAUSE, GUESS_CAUSE = "belief", "unlisted", "slip", "guess"
SOMETHING_ELSE = "something else"
PROBE_START, PROBE_ASKED, PROBE_END = "start", "asked", "end"
CARD, VOICE, BOTH = CHANNELS = ("card", "voice", "both")
SPEECH_START, SPEECH_SAID, SPEECH_CUT = "start", "said", "cut"
RECORDING_FORMAT = 1
PERSON_BOARD, SHARED_BOARD, ROBOT_BOARD = BOARDS = ("person", "shared", "robot")
BUTTONS_PER_BOARD = 9


@dataclass(frozen=True, kw_only=True)
class Stamped:
    stamp: int = 0


@dataclass(frozen=True, kw_only=True)
class Run(Stamped):
    format: int = RECORDING_FORMAT
    version: str
    task: str
    parameters: str
    simulated: bool = False


@dataclass(frozen=True, kw_only=True)
class Pause(Stamped):
    paused: bool
    reason: str = ""


@dataclass(frozen=True, kw_only=True)
class Probe(Stamped):
    number: int
    phase: str
    aspects: tuple[str, ...]
    evidence: int = 0
    truths: tuple[str, ...] = ()
    inferred_wrong: tuple[float, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Change(Stamped):
    key: str
    value: str


@dataclass(frozen=True, kw_only=True)
class Press(Stamped):
    source: str = ""
    sequence: int = 0
    actor: str
    action: str


@dataclass(frozen=True, kw_only=True)
class PressAck(Stamped):
    source: str
    sequence: int
    accepted: bool
    reason: str = ""


@dataclass(frozen=True, kw_only=True)
class Light:
    actor: str
    action: str
    label: str
    colour: str
    shape: str
    key: str
    board: str = ""
    button: int = 0


@dataclass(frozen=True, kw_only=True)
class Lights(Stamped):
    step: int
    lights: tuple[Light, ...]


@dataclass(frozen=True, kw_only=True)
class ScreenGaze(Stamped):
    known: bool = True
    x: float = 0.0
    y: float = 0.0
    confidence: float = 1.0
    board: str = ""


@dataclass(frozen=True, kw_only=True)
class CameraGaze(Stamped):
    known: bool = True
    x: float = 0.0
    y: float = 0.0
    confidence: float = 1.0


@dataclass(frozen=True, kw_only=True)
class RobotStatus(Stamped):
    position: tuple[float, ...]
    orientation: tuple[float, ...]
    safety: str
    ready: bool
    reason: str = ""
    phase: str = ""
    board: str = ""
    button: int = 0


@dataclass(frozen=True, kw_only=True)
class RobotProposal(Stamped):
    text: str = ""


@dataclass(frozen=True, kw_only=True)
class Place:
    board: str
    button: int
    pressed: tuple[float, ...]
    front: tuple[float, ...]


@dataclass(frozen=True, kw_only=True)
class RobotLayout(Stamped):
    places: tuple[Place, ...]
    rest: tuple[float, ...] = ()
    lower: tuple[float, ...] = ()
    upper: tuple[float, ...] = ()
    speed: float
    acceleration: float


@dataclass(frozen=True, kw_only=True)
class ReachPlan(Stamped):
    action: str
    goals: tuple[Place, ...]
    others: tuple[Place, ...] = ()
    path: tuple[float, ...] = ()
    via: tuple[float, ...] = ()
    watched: str = ""
    view: float
    clarity: float = 0.0
    straight_clarity: float = 0.0
    extra_seconds: float = 0.0
    reason: str = ""


@dataclass(frozen=True, kw_only=True)
class TaskState(Stamped):
    step: int
    aspects: tuple[str, ...]
    values: tuple[str, ...]
    reward: float
    done: bool


@dataclass(frozen=True, kw_only=True)
class Step(Stamped):
    step: int
    actor: str
    action: str
    reward: float
    loss: float
    state: tuple[str, ...]
    source: str = ""
    sequence: int = 0
    check_cost: float = 0.0


@dataclass(frozen=True, kw_only=True)
class Attempt(Stamped):
    step: int
    actor: str
    action: str
    outcomes: tuple[str, ...]
    labels: tuple[str, ...]
    source: str = ""
    sequence: int = 0


@dataclass(frozen=True, kw_only=True)
class OutcomeReport(Stamped):
    step: int = 0
    name: str
    source: str = ""
    sequence: int = 0


@dataclass(frozen=True, kw_only=True)
class Evidence(Stamped):
    number: int
    step: int
    actor: str = ""
    action: str = ""
    state: tuple[str, ...]
    attention: tuple[float, ...] = ()
    blind: float = 0.0
    arm_attention: float = 0.0
    arm_revealed: float = 0.0
    away: float = 0.0
    hints: tuple[str, ...] = ()
    dictated: str = ""
    offer: str = ""
    answer: str = ""
    reaction: int = 0
    changes: tuple[str, ...] = ()
    glance: bool = False
    awaited: tuple[int, ...] = ()
    paused: float = 0.0
    said: tuple[str, ...] = ()
    read_aloud: tuple[str, ...] = ()
    talking: str = ""
    facing: float = 0.0


@dataclass(frozen=True, kw_only=True)
class AspectBelief:
    name: str
    truth: str
    matters: bool
    values: tuple[str, ...]
    probabilities: tuple[float, ...]
    unsure: float = 0.0
    holds: tuple[float, ...] = ()


@dataclass(frozen=True, kw_only=True)
class BeliefFactor:
    aspects: tuple[int, ...]
    values: tuple[int, ...]
    weights: tuple[float, ...]
    unknown: tuple[bool, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Belief(Stamped):
    number: int
    step: int
    aspects: tuple[AspectBelief, ...]
    weights: tuple[float, ...] = ()
    states: tuple[int, ...] = ()
    shares: tuple[float, ...] = ()
    prediction: tuple[float, ...] = ()
    uptake: tuple[float, ...] = ()
    rationality: float = 0.0
    surprise: float = 0.0
    failure: str = ""
    factors: tuple[BeliefFactor, ...] = ()
    unknown: tuple[bool, ...] = ()
    suspected: tuple[float, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Awareness(Stamped):
    number: int
    step: int
    loss: float
    aware: bool
    surprise: float
    unexplained: float = 0.0
    explained: bool = True
    rationality: float = 0.0
    heed: float = 0.0


@dataclass(frozen=True, kw_only=True)
class Variant:
    aspect: str
    name: str
    words: str
    addition: str
    chance: float


@dataclass(frozen=True, kw_only=True)
class Variants(Stamped):
    number: int
    step: int
    found: tuple[Variant, ...]


@dataclass(frozen=True, kw_only=True)
class Cause(Stamped):
    number: int
    step: int
    action: str
    loss: float
    kind: str
    aspect: str = ""
    value: str = ""
    chance: float
    variants: tuple[Variant, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Reaction(Stamped):
    value: int


@dataclass(frozen=True, kw_only=True)
class Answer(Stamped):
    step: int
    offer: str
    action: str
    kind: str
    source: str = ""
    sequence: int = 0


@dataclass(frozen=True, kw_only=True)
class ActionState:
    action: str
    state: str
    probabilities: tuple[float, ...]
    due: bool
    preconditions: bool
    reaction: int
    activity: int
    effects: bool


@dataclass(frozen=True, kw_only=True)
class ActionStates(Stamped):
    number: int
    step: int
    actions: tuple[ActionState, ...]


@dataclass(frozen=True, kw_only=True)
class Option:
    name: str
    value: float


@dataclass(frozen=True, kw_only=True)
class Decision(Stamped):
    number: int = 0
    step: int = 0
    policy: str = ""
    hint: str = ""
    action: str = ""
    options: tuple[Option, ...]
    reason: str
    helping: bool = False
    takeover: str = ""
    help_options: tuple[Option, ...] = ()
    help_reason: str = ""
    channel: str = ""


@dataclass(frozen=True, kw_only=True)
class Hint(Stamped):
    id: str
    source: str
    step: int
    name: str
    action: str = ""
    text: str
    seconds: float
    reason: str
    cost: float = 0.0
    channel: str = ""


@dataclass(frozen=True, kw_only=True)
class Speech(Stamped):
    id: str
    step: int
    name: str
    action: str = ""
    text: str
    channel: str
    cost: float = 0.0
    phase: str
    seconds: float = 0.0
    length: float = 0.0
    reason: str = ""
