"""Every parameter of a run, defined once for nodes, task files, `--set` and the manual."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    PlainSerializer,
    PlainValidator,
    ValidationError,
    WithJsonSchema,
    field_validator,
    model_validator,
)
from pydantic_core import PydanticCustomError

from tomcom_ros.core.chances import chances_text
from tomcom_ros.core.custom import CUSTOM, PREFIX, Custom, is_custom, spread
from tomcom_ros.core.errors import InputError, suggest
from tomcom_ros.files.document import NESTED
from tomcom_ros.files.letter_case import lower_fields
from tomcom_ros.files.text import named_path, read_text
from tomcom_ros.files.validation_errors import cure_for

# These two can change during a run, through the evidence.
CHANGEABLE = ("hint_cost", "policy")
# A lab may bring its own. Each has a parameter of its name.
OPTIONAL_NODES = ("inference", "planner")

_HABIT = re.compile(r"([^=]+)=\s*([-+]?(?:\d{1,6}(?:\.\d*)?|\.\d+)(?:[eE][-+]?0?\d)?)\s*(?:,|$)")
_OWN_HABITS = "task"


def _field(default: object, description: str) -> Any:
    return Field(default, description=description)


def _number(default: float, limits: tuple[float, float], description: str, unit: str = "") -> Any:
    low, high = limits
    return Field(
        default, ge=low, le=high, description=description, json_schema_extra={"unit": unit}
    )


def _file(description: str) -> Any:
    """Users name a file, and the parameter holds its text, so that a recording needs no other."""
    return Field("", description=description, json_schema_extra={"file": True})


_Custom = Annotated[
    Custom,
    PlainValidator(Custom),
    PlainSerializer(Custom.plain, return_type=dict[str, Any]),
    WithJsonSchema({"type": "object"}),
]


class Parameters(BaseModel):
    """Defaults, overridden by the task file's `parameters`, overridden by the user's."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        json_schema_extra={"patternProperties": {f"^{re.escape(PREFIX)}": {}}},
    )

    seed: int = _number(0, (0, 2**63 - 1), "All random numbers derive from it.")

    # The world
    outcomes: Literal["seed", "lab", "observer"] = _field(
        "seed", "seed draws them; lab waits for a report; observer does so without her buttons."
    )
    clock: bool = _field(True, "With false, no event of the task's clock fires by itself.")

    # The model of the person
    rationality: float = _number(3.0, (0, 1000), "Inverse temperature of her choice.", "1/reward")
    lapse: float = _number(0.02, (0, 1), "Chance of a press that ignores her belief.")
    habits: str = _field(_OWN_HABITS, "Weights of habits, such as turn_back=-2,straight_on=1.")
    dawdle: float = _number(
        0.3, (0, 1), "Chance that she lets an idle tick pass whatever she believes."
    )
    stall_seconds: float = _number(
        15.0, (0, 600), "A pause this long counts as waiting at each tick; 0 is never.", "s"
    )
    person_depth: int = _number(1, (1, 2), "Actions that she looks ahead.")
    person_values: Literal["search", "solver"] = _field(
        "search", "She values actions by a search to person_depth, or by the solver."
    )
    notice: float = _number(
        0.7, (0, 1), "Chance that she notices a robot move without looking at it."
    )
    heed_outcome: float = _number(
        0.99, (0, 1), "Chance that she gives up a belief that her own press has refuted."
    )
    gaze_width: float = _number(
        0.06, (0.001, 1), "How far beside a region gaze still counts.", "screen widths"
    )
    gaze_rate: float = _number(
        3.655, (0, 1000), "Rate at which a look at a region reveals it.", "1/s"
    )
    blind_share: float = _number(
        0.1, (0, 1), "Share of the time without gaze data that counts for each region."
    )
    awareness_limit: float = _number(
        1.0, (0, 1e6), "Expected loss up to which she counts as aware.", "reward"
    )

    # The filter
    filter: str = _field("bank", "bank, linearised, particle, dirichlet, or a plug-in.")
    priors: str = _file(
        "Replaces the task's priors for the filter: {ASPECT: {VALUE: CHANCE}}, or a file of that."
    )
    carried: str = _file("What her earlier trials showed of her. A study sets it for each trial.")
    hypotheses: int = _number(256, (1, 100_000), "Most hypotheses that the bank keeps.")
    states: int = _number(256, (1, 10_000), "Most world states that score a belief.")
    samples: int = _number(30, (1, 1000), "Beliefs that the planner weighs.")
    particles: int = _number(1000, (2, 100_000), "Beliefs in the particle and Dirichlet filters.")
    precision: float = _number(
        200.0, (1, 1e9), "Dirichlet precision of her updating in those two filters."
    )
    process_noise: float = _number(
        0.09, (0, 100), "Variance that the linearised filter adds to a logit per action."
    )
    rationality_spread: float = _number(
        2.5, (1, 100), "The bank also tries the rationality divided and multiplied by this."
    )
    inattentive: float = _number(
        0.15, (0, 1), "The bank's prior chance that she misses many or most hints."
    )
    unlisted: float = _number(
        0.05, (0, 0.99), "The bank's prior chance of a false belief that the task omits."
    )
    unsure: float = _number(
        0.5, (0, 1), "The bank's prior chance that she does not know what she has not looked at."
    )
    fading: float = _number(
        0.0, (0, 1000), "Rate at which, in the bank, she forgets what a region shows.", "1/s"
    )
    suspect: float = _number(
        0.5, (0, 1), "The bank's chance that she doubts what has changed out of her sight."
    )
    stray: float = _number(0.2, (0, 1), "Share of her choices that such a belief leads astray.")
    variants: float = _number(
        0.05, (0, 0.5), "Prior chance of a near variant of a rule, which is sought and named."
    )
    insight: float = _number(
        0.0, (0, 1), "The bank's chance, at each choice, that she finds a mistake by herself."
    )
    unexplained_limit: float = _number(
        0.9, (0, 1), "Chance that no belief fits, above which tomcom says so."
    )
    hindsight: int = _number(
        20,
        (1, 1000),
        "Later steps and idle ticks that are awaited before an error's cause is named.",
    )

    # The policy
    policy: str = _field(
        "tomcom", "tomcom, threshold, deviation, learned, none, oracle, or a plug-in."
    )
    speaker: Literal["policy", "wizard", "nobody"] = _field(
        "policy", "Whose hints pass the gate. The policy decides in any case."
    )
    plugin_seconds: float = _number(
        2.0, (0.01, 3600), "A plug-in that takes longer to answer counts as hung.", "s"
    )
    hint_cost: float = _number(
        1.5, (0, 1e6), "Cost of a plain hint; a task's hints cost multiples of it.", "reward"
    )
    hint_control: bool = _field(False, "The participant's screen lets her set hint_cost.")
    hint_log: int = _number(
        0, (0, 10), "Past hints that stay on the participant's screen; 0 is no log."
    )
    hint_gap: float = _number(
        0.0, (0, 3600), "Least time from one hint to the next, whoever sends it.", "s"
    )
    hint_repeats: int = _number(
        0, (0, 1000), "Most hints about the same thing in a run; 0 is no limit."
    )
    await_reading: bool = _field(
        False, "A hint counts as missed, and may come again, only after its reading time."
    )
    say_unexplained: bool = _field(False, "Tell her too when no belief explains what she does.")
    planner_depth: int = _number(2, (1, 2), "Actions that the planner looks ahead.")
    leaf: Literal["debt", "published"] = _field(
        "debt", "debt charges for the false beliefs that remain; published does not."
    )
    debt: float = _number(3.0, (0, 1e6), "Later loss expected from one false belief.", "reward")
    caution: float = _number(
        0.25, (0, 100), "Share of its cost that a hint must gain, times the chance that she knows."
    )
    threshold: float = _number(
        0.4, (0, 1), "The threshold policy speaks below this belief in the truth."
    )
    deviation: Literal["dictate", "warn", "everything"] = _field(
        "dictate", "After an error the deviation policy may dictate, warn or tell everything."
    )
    dictations: int = _number(
        1, (1, 100), "Actions that the deviation policy dictates after an error."
    )

    # The voice
    hint_channel: Literal["card", "voice", "both", "gaze"] = _field(
        "card", "Hints come as a card, by voice or both; gaze chooses by where she looks."
    )
    voice: str = _field("en", "The language or voice, from `espeak-ng --voices`.")
    voice_rate: int = _number(175, (80, 450), "How fast the voice speaks.", "words/min")
    voice_cost: float = _number(1.25, (0, 1000), "A spoken hint costs this multiple of its card.")
    voice_reliability: float = _number(
        0.9, (0, 1), "A spoken hint has this share of its card's reliability."
    )
    card_notice: float = _number(
        0.4, (0, 1), "With hint_channel gaze: chance that she sees a card while looking away."
    )

    # The learned policy
    learned_table: str = _file("A file from `tomcom train`. One for sushi comes with tomcom.")
    learning_rate: float = _number(
        0.0, (0, 1), "Above 0, the learned policy goes on learning during a run."
    )
    exploration: float = _number(
        0.001, (0, 1), "Chance of a random choice while it goes on learning."
    )

    # The arm's reach
    legible: bool = _field(False, "Bend a reach that she watches, if that makes its goal clearer.")
    legible_gain: float = _number(
        0.1, (0, 1), "Least that a bend must add to her chance of naming the goal."
    )
    legible_seconds: float = _number(0.6, (0, 5), "Most time that a bend may add to a reach.", "s")
    arm_view: float = _number(
        0.3, (0.05, 2), "She sees the tool this far from the board that she looks at.", "m"
    )

    # Offers of help
    offers: bool = _field(False, "Offer help when she is stuck, whatever policy and speaker are.")
    offer_policy: Literal["states", "features", "always"] = _field(
        "states", "Plan on action states or on raw features, or offer in each pause."
    )
    offer_model: str = _file(
        "A file with the matrices of the action states, and the rewards of offers."
    )
    offer_seconds: float = _number(
        10.0, (0.05, 600), "Time that an offer waits for her answer.", "s"
    )

    # The nodes of a live run
    inference: bool = _field(True, "false leaves the topic belief to a node of your own.")
    planner: bool = _field(True, "false leaves the topic hints/requests to a node of your own.")
    touch: bool = _field(
        False, "In the lab she presses on her screen, by touch, mouse or keys, and needs no board."
    )

    # Timing of a live run
    idle_seconds: float = _number(3.0, (0.05, 600), "Time without a step before an idle tick.", "s")
    glance_seconds: float = _number(
        0.25, (0, 600), "Time between updates from gaze alone; 0 is never.", "s"
    )
    hint_seconds: float = _number(5.0, (0.05, 600), "Time that a hint stays on the screen.", "s")
    robot_seconds: float = _number(2.5, (0, 600), "Time that the robot takes for a move.", "s")
    person_seconds: float = _number(
        2.0, (0.02, 600), "Time that a simulated person takes for a turn.", "s"
    )

    custom: _Custom = Field(
        default_factory=Custom, description="Settings of your own plug-ins, each as custom.NAME."
    )

    def by_key(self) -> dict[str, object]:
        """Every value under the key by which users set it, which for some is `custom.NAME`."""
        values = self.model_dump().items()
        return {".".join(keys): each for key, value in values for keys, each in spread(key, value)}

    @property
    def habit_weights(self) -> dict[str, float]:
        return {name.strip(): float(weight) for name, weight in _HABIT.findall(self.habits)}

    @model_validator(mode="before")
    @classmethod
    def _in_lower_case(cls, data: object) -> object:
        return lower_fields(cls, data)

    @field_validator("filter", "policy")
    @classmethod
    def _name_in_lower_case(cls, name: str) -> str:
        return name.lower()

    @field_validator("voice")
    @classmethod
    def _check_voice(cls, name: str) -> str:
        if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_+-]{0,39}", name):
            raise PydanticCustomError("voice", "Write a name such as en-us, de or en+f3")
        return name

    @field_validator("habits")
    @classmethod
    def _check_habits(cls, text: str) -> str:
        if text != _OWN_HABITS and _HABIT.sub("", text).strip():
            raise PydanticCustomError("habits", "Write NAME=WEIGHT, with commas between several")
        return text

    def changed(self, changes: Mapping[str, object], folder: Path = Path()) -> "Parameters":
        """A copy with some values replaced; text is converted to the parameter's type.

        A file that a value names is looked for in `folder`. `custom.NAME` sets one entry of
        `custom`, and so does each item of a mapping under `custom`. The other entries stay.
        """
        values = self.model_dump()
        for key, value in changes.items():
            if is_custom(key):
                own = {".".join(keys)[len(PREFIX) :]: each for keys, each in spread(key, value)}
                values[CUSTOM].update(Custom(own).plain())
                continue
            if key not in Parameters.model_fields:
                cure = suggest(key.partition(".")[0], Parameters.model_fields)
                raise InputError(f"There is no parameter '{key}'. {cure}")
            values[key], source = value, f"Parameter '{key}'"
            if names_file(key, value):
                source = str(path := named_path(folder, str(value)))
                values[key] = read_text(path).rstrip("\n") + "\n"
            if key in NESTED:
                values[key] = chances_text(values[key], source)
        try:
            return Parameters.model_validate(values)
        except ValidationError as error:
            first = error.errors()[0]
            raise InputError(
                f"Parameter '{first['loc'][0]}' cannot be '{first['input']}'. {cure_for(first)}."
            ) from None


def names_file(key: str, value: object) -> bool:
    """One line is the name of a file; several are its text, and so is a line with a mapping."""
    if key in NESTED and re.match(r"\s*\{|.*:\s", str(value)):
        return False
    field = Parameters.model_fields.get(key)
    takes_file = field is not None and field.json_schema_extra == {"file": True}
    return takes_file and isinstance(value, str | Path) and value != "" and "\n" not in str(value)


@dataclass(frozen=True)
class Definition:
    """What ROS, the manual and the example files say of one parameter."""

    name: str
    default: object
    description: str
    unit: str
    limits: tuple[float, float] | None


def definitions() -> list[Definition]:
    return [
        Definition(
            name,
            about["default"],
            about["description"],
            about.get("unit", ""),
            (about["minimum"], about["maximum"]) if "minimum" in about else None,
        )
        for name, about in Parameters.model_json_schema()["properties"].items()
        if name != CUSTOM
    ]


def check_own_chain(parameters: Parameters, what: str) -> None:
    """Refuse to switch a node off where none of the lab's can take its place."""
    for node in OPTIONAL_NODES:
        if not getattr(parameters, node):
            raise InputError(
                f"{what} cannot hear a node of your own, so '{node}' must be true. Use a plug-in, "
                f"or `tomcom demo --without {node}`."
            )


def parse_settings(settings: Iterable[str]) -> dict[str, str]:
    """Split `KEY=VALUE` texts."""
    changes = {}
    for setting in settings:
        key, equals, value = setting.partition("=")
        if not equals:
            raise InputError(f"'{setting}' sets nothing. Write KEY=VALUE, such as hint_cost=2.")
        changes[key.strip().lower()] = value.strip()
    return changes
