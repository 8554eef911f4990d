"""The keys of a study file."""

import re
from typing import Annotated, Literal

from pydantic import AfterValidator, Field
from pydantic_core import PydanticCustomError

from tomcom_ros.files.document import Section, Settings
from tomcom_study.session.protocol.belief_form import Plants, Probes
from tomcom_study.session.protocol.items import Answer as Answer
from tomcom_study.session.protocol.items import Formula, Scale
from tomcom_study.session.protocol.items import Item as Item
from tomcom_study.session.protocol.items import Text as Text
from tomcom_study.session.protocol.scenes import FETCH_FRUIT, FILLERS, PUBLISHED, Motion, Scene

STUDY_FORMAT = 1
NO_HINTS, PRACTICE = "none", "practice"
MAIN = "main"  # the one condition of a study that names only groups
MOST_PARTICIPANTS = 10_000
FEWEST_PEOPLE = 3  # on whom a learnt prior may rest, so that it is nobody's own

Seconds = Annotated[float, Field(gt=0, le=86_400)]
Count = Annotated[int, Field(ge=1, le=500)]


def _language_tag(tag: str) -> str:
    if not re.fullmatch(r"[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8})*", tag):
        raise PydanticCustomError("language", "Write a language tag, such as de or pt-BR")
    return tag.replace("_", "-")


def _batch(people: int) -> int:
    if people and people < FEWEST_PEOPLE:
        cure = f"Write {FEWEST_PEOPLE} or more people, so that no prior is one person's, or 0"
        raise PydanticCustomError("batch", cure)
    return people


class Page(Section):
    """Line breaks are kept. An empty line parts paragraphs, and "- " begins a list's item."""

    title: Text
    text: str = ""


class Consent(Page):
    title: Text = "Consent"
    text: Text
    video: str = ""  # the wording of the separate opt-in; without it no video is ever kept


class Farewell(Page):
    title: Text = "Thank you"
    debriefing: str = ""  # she confirms that she has read it, also if her session ends early


class Condition(Section):
    hints: Annotated[Text, AfterValidator(str.lower)] = NO_HINTS  # none, wizard, or a policy
    parameters: Settings = {}
    motion: Motion | None = None  # of the actor in FetchFruit


class Group(Condition):
    """What it sets holds in each condition that does not set it."""

    instructions: list[Page] = []  # after the study's

    def meets(self, condition: Condition) -> Condition:
        keys = self.model_fields_set & Condition.model_fields.keys() - condition.model_fields_set
        taken = {key: getattr(self, key) for key in keys}
        parameters = self.parameters | condition.parameters
        return condition.model_copy(update=taken | {"parameters": parameters})


class Criterion(Section):
    """All that is given must hold for one practice trial."""

    finished: bool = False
    reward: float | None = None  # at least
    errors: Annotated[int, Field(ge=0)] | None = None  # at most


class Trials(Section):
    task_keys: Settings = {}  # replace those of the task file, say for more orders
    seconds: Seconds
    repeat: Count = 1  # in each condition
    rest: Seconds | None = None  # after which a further trial of the block starts by itself
    text: str = ""  # for the participant, while she waits for the start


class Practice(Condition):
    task_keys: Settings = {}
    seconds: Seconds
    until: Criterion = Criterion()
    at_least: Count = 1
    at_most: Count = 5
    rest: Seconds | None = None
    text: str = ""


class Questionnaire(Page):
    when: Literal["start", "after_condition", "end"] = "after_condition"
    conditions: list[str] = []  # only after these
    groups: list[str] = []  # only in these
    source: str = ""  # where the items come from; for the report, not for the participant
    items: Annotated[list[Item], Field(min_length=1)]


class Words(Section):
    """The fixed words of the participant's screen between trials."""

    welcome: Text = "Welcome"
    agree: Text = "I agree"
    decline: Text = "I do not agree"
    next: Text = "Continue"
    optional: Text = "optional"
    clear: Text = "Take this answer back"
    several: Text = "Choose all that apply."
    number: Text = "Type a number in this range."
    decimals: Text = "Type fewer decimals, and no mark between thousands."
    tracker: Text = "Eye tracker"
    check: Text = "The experimenter will now check the eye tracker."
    practice: Text = "Practice"
    round: Text = "Round"
    of: Text = "of"
    wait: Text = "Please wait for the experimenter."
    paused: Text = "Paused"
    frozen: Text = "One moment, please."
    question: Text = "Question"
    believe: Text = "What do you believe: {aspect}?"
    unknown: Text = "I do not know"
    sure: Text = "How sure are you?"
    untrue: Text = "{rule}: you were taught “{taught}”, but “{truth}” is right."
    read: Text = "I have read this"
    unsaved: Text = "This is not saved yet. Please wait for the experimenter."
    apple: Text = "Apple"
    pear: Text = "Pear"
    undecided: Text = "Not sure"
    space: Text = "Space"
    click: Text = "Click here to go on."


class StudyForm(Section):
    format: int
    name: Text
    description: str = ""
    task: Text
    participants: Annotated[int, Field(ge=1, le=MOST_PARTICIPANTS)]
    seed: Annotated[int, Field(ge=0, lt=2**63)] = 0
    parameters: Settings = {}
    groups: Annotated[dict[str, Group], Field(max_length=12)] = {}  # she is in one
    conditions: Annotated[dict[str, Condition], Field(min_length=1, max_length=12)] = {
        MAIN: Condition()
    }  # she meets all
    consent: Consent
    instructions: list[Page] = []
    practice: Practice | None = None
    trials: Trials
    # Between which of her trials her beliefs and her type carry.
    carry: Literal["condition", "all", "none"] = "condition"
    # The priors are learnt anew whenever so many more people are through; 0 is never.
    learn_priors: Annotated[int, AfterValidator(_batch)] = 0
    scenes: Annotated[dict[str, Scene], Field(min_length=1, max_length=100)] = PUBLISHED | FILLERS
    questionnaires: dict[str, Questionnaire] = {}
    scores: dict[str, dict[str, float]] = {}  # each a weighted sum of items
    scales: dict[str, Scale] = {}
    correlations: list[tuple[str, str]] = []  # of scores, scales or items
    plants: Plants | None = None
    probes: Probes | None = None
    farewell: Farewell = Farewell(text="That was all.")
    words: Words = Words()
    language: Annotated[str, AfterValidator(_language_tag)] = ""

    @property
    def spoken(self) -> str:
        """The language of her screen. It is unknown, "", where only the words were changed."""
        return self.language or ("en" if self.words == Words() else "")

    @property
    def watching(self) -> bool:
        """Whether she is the observer of FetchFruit. Such a study has no task and no parameters."""
        return self.task == FETCH_FRUIT

    @property
    def with_practice(self) -> dict[str, Condition]:
        return {**self.conditions, **({PRACTICE: self.practice} if self.practice else {})}

    @property
    def by_group(self) -> dict[str, "StudyForm"]:
        """The study as each group meets it. Without groups, everybody's is under ""."""
        return {name: self.in_group(name) for name in self.groups or [""]}

    def in_group(self, name: str) -> "StudyForm":
        """A form without groups, which holds all that this one adds."""
        if not name:
            return self
        group, practice = self.groups[name], self.practice
        if practice:
            parameters = group.parameters | practice.parameters
            practice = practice.model_copy(update={"parameters": parameters})
        forms = self.questionnaires.items()
        changes = {
            "groups": {},
            "conditions": {key: group.meets(each) for key, each in self.conditions.items()},
            "practice": practice,
            "instructions": [*self.instructions, *group.instructions],
            "questionnaires": {key: q for key, q in forms if not q.groups or name in q.groups},
        }
        return self.model_copy(update=changes)

    @property
    def items(self) -> dict[str, Item]:
        return {item.id: item for each in self.questionnaires.values() for item in each.items}

    @property
    def formulas(self) -> dict[str, Formula]:
        """Of each score, scale and subscale."""
        return {name: Formula(weights) for name, weights in self.scores.items()} | {
            part: scale.formula(ids, self.items)
            for name, scale in self.scales.items()
            for part, ids in scale.parts(name)
        }
