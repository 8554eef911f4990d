"""The slow analysis of one run. Its result is cached, and independent of corrected labels."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from math import nan

from tomcom_inference import Tracker, look_back
from tomcom_inference.filters.bank.hindsight import Hindsight, has_hindsight
from tomcom_planner.gate.sentences import wasted_cost
from tomcom_ros.core.records import CARD, GUESS_CAUSE, HUMAN, SLIP_CAUSE, SOMETHING_ELSE
from tomcom_study.analysis.evaluation.calibration import Bin, Calibration
from tomcom_study.analysis.evaluation.runs import PastRun, Truth
from tomcom_study.analysis.evaluation.sentences import Sentence, sentences
from tomcom_study.analysis.evaluation.shadow import RANGES, Shadow, ShadowHints
from tomcom_study.analysis.evaluation.unlisted import Found, found_in
from tomcom_tasks import Task, parse_task

UNKNOWN_CAUSE = "not known"  # on a task that hindsight cannot follow
NO_BELIEF = (SLIP_CAUSE, GUESS_CAUSE)  # causes that are no false belief
BANK = "bank"


@dataclass(frozen=True)
class Label:
    cause: str  # the aspect that she had wrong, "guess" or "slip"
    sequence: int  # counts from 1 in each run
    believed: str = ""
    chance: float = nan
    guessed: str = ""  # the aspect that she did not know


@dataclass(frozen=True)
class Action:
    step: int
    seconds: float
    duration: float  # since the same actor's last press
    actor: str
    action: str
    reward: float
    loss: float
    outcome: str = ""
    check_cost: float = 0.0


@dataclass(frozen=True)
class Shown:
    step: int
    seconds: float
    hint: str
    source: str
    cost: float
    channel: str = CARD


@dataclass(frozen=True)
class Analysis:
    name: str
    participant: str
    condition: str
    key: str  # a hash of its steps, so that labels survive a renamed folder
    recording: str
    filter: str
    simulated: bool
    unassisted: bool
    wizard: bool
    counted: bool
    aspects: list[str]
    tells: dict[str, list[str]]  # the aspects of each of the task's hints
    seconds: float
    reward: float
    actions: list[Action]
    hints: list[Shown]  # offers of help among them
    answers: list[str]  # how each offer ended
    true_labels: dict[int, Label] | None  # by step
    inferred_labels: dict[int, Label] = field(default_factory=dict)
    unlisted: list[Found] = field(default_factory=list)
    said: list[ShadowHints] = field(default_factory=list)
    planned: list[tuple[int, str]] = field(default_factory=list)  # the planner's, beside a wizard
    calibration: list[Bin] = field(default_factory=list)
    sentences: list[Sentence] = field(default_factory=list)

    @property
    def labels(self) -> dict[int, Label]:
        return self.inferred_labels if self.true_labels is None else self.true_labels

    @property
    def presses(self) -> list[int]:
        """The numbers of the steps that she made."""
        return [action.step for action in self.actions if action.actor == HUMAN]


def analyse(run: PastRun) -> Analysis:
    task = parse_task(run.task, f"{run.name} (its task)")
    analysis = _describe(task, run)
    if run.truth and not (run.unassisted or run.wizard):
        return analysis
    hindsights = []
    if has_hindsight(task):
        hindsights = list(look_back(task, run.parameters, run.evidence))
        labels = dict(_inferred_labels(hindsights, set(_errors(run))))
        found = found_in(each.cause for each in hindsights if each.cause)
        analysis = replace(analysis, inferred_labels=labels, unlisted=found)
    elif not run.truth:
        analysis = replace(analysis, inferred_labels=_without_causes(run))
    if not run.counted:
        return analysis
    # Hindsight is the bank's own later opinion, and no measure of another filter.
    at = {h.belief.number: h.belief for h in hindsights} if analysis.filter == BANK else {}
    sweeps = [Shadow(name, run.parameters, RANGES[name][1]) for name in RANGES if run.unassisted]
    planner = [Shadow("tomcom", run.parameters, [run.parameters.hint_cost])] * run.wizard
    tracker, calibration, before = Tracker(task, run.parameters), Calibration(), None
    for evidence in run.evidence:
        situation = tracker.update(evidence)
        # A prediction is not scored if a hint reached her after it was made.
        told = evidence.hints or evidence.dictated or evidence.read_aloud
        if before and evidence.actor == HUMAN and not told:
            held = run.truth.beliefs[evidence.number - 1] if run.truth else None
            calibration.press(before, situation.seen.press, at.get(evidence.number), held)
        for shadow in sweeps + planner:
            shadow.update(situation)
        before = None if situation.failure else situation
    return replace(
        analysis,
        said=[said for shadow in sweeps for said in shadow.said],
        planned=planner[0].said[0].messages if planner else [],
        calibration=calibration.bins(),
    )


def run_key(run: PastRun) -> str:
    """Stored labels name their run by this, so it must stay the same for the same recording."""
    happened = repr([(step.stamp, step.action) for step in run.stamped_steps or run.steps])
    if run.truth:  # paired episodes may be alike throughout
        happened += run.name
    return hashlib.sha256(happened.encode()).hexdigest()[:8]


def _describe(task: Task, run: PastRun) -> Analysis:
    actions, last, seconds = [], dict[str, float](), run.seconds
    for step in run.steps:
        now = seconds(step.stamp)
        duration, last[step.actor] = now - last.get(step.actor, nan), now
        done = step.actor, step.action, step.reward, step.loss, run.outcomes.get(step.step, "")
        actions.append(Action(step.step, now, duration, *done, step.check_cost))
    hints = [
        Shown(h.step, seconds(h.stamp), h.name, h.source, h.cost, h.channel or CARD)
        for h in run.hints
    ]
    net = sum(step.reward for step in run.steps) - sum(hint.cost for hint in hints)
    net -= sum(map(wasted_cost, run.speech))
    return Analysis(
        name=run.name,
        participant=run.participant,
        condition=run.condition,
        key=run_key(run),
        recording=run.recording,
        filter=run.parameters.filter,
        simulated=run.simulated,
        unassisted=run.unassisted,
        wizard=run.wizard,
        counted=run.counted,
        aspects=[aspect.name for aspect in task.aspects if not aspect.known],
        tells={h.name: [task.aspects[j].name for j in h.aspects] for h in task.hints},
        seconds=run.length,
        reward=run.truth.reward if run.truth else net,
        actions=actions,
        hints=hints,
        sentences=list(sentences(run.speech, seconds)),
        answers=[each.answer for each in run.evidence if each.answer],
        true_labels=_true_labels(run.truth) if run.truth else None,
    )


def _true_labels(truth: Truth) -> dict[int, Label]:
    order = list(dict.fromkeys(truth.sequences.values()))

    def label(step: int, cause: str) -> Label:
        number = 1 + order.index(truth.sequences[step])
        if step in truth.guesses:
            return Label(GUESS_CAUSE, number, guessed=cause)
        return Label(cause or SLIP_CAUSE, number)

    return {step: label(step, cause) for step, cause in truth.causes.items()}


def _errors(run: PastRun) -> list[int]:
    """By the recorded losses. Hindsight's own do not know how many events were left."""
    return [step.step for step in run.steps if step.actor == HUMAN and step.loss > 0]


def _without_causes(run: PastRun) -> dict[int, Label]:
    return {step: Label(UNKNOWN_CAUSE, number) for number, step in enumerate(_errors(run), start=1)}


def _inferred_labels(
    hindsights: Iterable[Hindsight], errors: set[int]
) -> Iterator[tuple[int, Label]]:
    """A sequence is one slip or guess, or the errors of one cause until she likely has it right."""
    going_on: dict[str, int] = {}
    count = 0
    for hindsight in hindsights:
        step = hindsight.evidence.step
        cause, name = (hindsight.cause, SOMETHING_ELSE) if step in errors else (None, "")
        if cause:
            name = cause.kind if cause.kind in NO_BELIEF else cause.aspect or SOMETHING_ELSE
        for mended in {*NO_BELIEF, *_likely_right(hindsight) - {name}}:
            going_on.pop(mended, None)
        if name:
            count += name not in going_on
            believed, chance = (cause.value, cause.chance) if cause else ("", nan)
            guessed = cause.aspect if cause and cause.kind == GUESS_CAUSE else ""
            yield step, Label(name, going_on.setdefault(name, count), believed, chance, guessed)


def _likely_right(hindsight: Hindsight) -> set[str]:
    def right(values: Sequence[str], chances: Sequence[float], truth: str) -> bool:
        return chances[values.index(truth)] > 0.5

    return {a.name for a in hindsight.belief.aspects if right(a.values, a.probabilities, a.truth)}
