"""The messages that both pages got during a run, with their times, for the timeline."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate
from math import inf

from tomcom_display.observer.feed import ObserverFeed
from tomcom_display.server.feed import Feed, encode
from tomcom_inference import Tracker
from tomcom_planner.planner import request_id
from tomcom_ros.core import topics
from tomcom_ros.core.records import WIZARD, Evidence, Hint, OutcomeReport, TaskState
from tomcom_study.analysis.evaluation.label_file import NO_ERROR, tag
from tomcom_study.analysis.evaluation.labels import Error
from tomcom_study.analysis.evaluation.runs import PastRun
from tomcom_study.analysis.study_results.her_screen import HerScreen
from tomcom_study.recording.reader import Recording
from tomcom_tasks import parse_task

GAZE_SECONDS = 1 / 30


class _Reel:
    """Keeps each value as a line of JSON, which the page parses only when it shows it."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.moments: list[dict[str, object]] = []


class _Track(Feed):
    """One page's feed."""

    def __init__(self, reel: _Reel) -> None:
        super().__init__()
        self._reel = reel
        self.subjects: dict[str, list[tuple[int, int]]] = {}  # each value's moment and line

    def post_all(self, subjects: Mapping[str, object]) -> None:
        super().post_all(subjects)
        reel = self._reel
        for subject, value in subjects.items():
            if subject == "awareness" and isinstance(value, tuple):
                value = value[-1]  # the page puts the history together again
            self.subjects.setdefault(subject, []).append((len(reel.moments), len(reel.lines)))
            reel.lines.append(encode({"value": value}))


class _Player:
    """Each of its methods plays one moment, and returns what marks it on the strip."""

    def __init__(
        self, run: PastRun, recording: Recording, errors: Sequence[Error], reel: _Reel
    ) -> None:
        self._run, self._errors = run, {error.step: error for error in errors}
        self._task = task = parse_task(run.task)
        self.observers, self.hers = _Track(reel), _Track(reel)
        self._tracker = Tracker(task, run.parameters)
        self._decisions = {each.number: each for each in recording.read(topics.DECISIONS)}
        self._action_states = {each.number: each for each in recording.read(topics.ACTION_STATES)}
        self._answers = {each.offer: each for each in recording.read(topics.ANSWERS)}
        self._shown = {hint.id for hint in run.hints if hint.source != WIZARD}
        self._rewards = [0.0, *accumulate(step.reward for step in run.steps)]
        how = {"play": run.by_mouse, "watched": not run.simulated}
        self.screen = HerScreen(task, self.hers, run.parameters, **how)
        self._observer = ObserverFeed(task, run.parameters, self.observers, **how)

    def evidence(self, evidence: Evidence) -> dict[str, object]:
        task, feed, observer = self._task, self.observers, self._observer
        situation = self._tracker.update(evidence)
        error = self._errors.get(evidence.step) if evidence.actor else None
        erred = error is not None and error.cause != NO_ERROR
        if evidence.actor:
            step = self._run.steps[evidence.step - 1]
            self.screen.step(step)
            observer.step(step if erred else replace(step, loss=0.0), _remark(error))
            if name := self._run.outcomes.get(step.step):
                observer.outcome(OutcomeReport(step=step.step, name=name))
        state = TaskState(
            step=evidence.step,
            aspects=tuple(aspect.name for aspect in task.aspects),
            values=evidence.state,
            reward=self._rewards[evidence.step],
            done=situation.done,
        )
        self.screen.evidence(evidence, state)
        observer.state(state)
        observer.evidence(evidence)
        observer.belief(situation.belief())
        observer.awareness(awareness := situation.awareness())
        observer.variants(situation.variants)
        if action_states := self._action_states.get(evidence.number):
            feed.post("action_states", action_states)
        if decision := self._decisions.get(evidence.number):
            unshown = request_id(decision) not in self._shown
            feed.post("decision", vars(decision) | {"unshown": unshown})
        advice = bool(decision and decision.hint)
        return {"step": evidence.step, "loss": awareness.loss, "error": erred, "advice": advice}

    def hint(self, hint: Hint) -> dict[str, object]:
        self._observer.hint_sent(hint)
        self._observer.hint_shown(hint)
        if answer := self._answers.get(hint.id):
            self._observer.answer(answer)
        self.screen.hint(hint, self._run.seconds(answer.stamp) if answer else inf)
        return {"step": hint.step, "hint": True}


def _remark(error: Error | None) -> str:
    """Its label, in the words of labels.csv."""
    if error is None:
        return ""
    label = NO_ERROR if error.cause == NO_ERROR else tag(error.cause, error.sequence)
    return (
        f"{label}, corrected from {tag(*error.replaces)}" if error.replaces else f"cause: {label}"
    )


def playlist(run: PastRun, recording: Recording, errors: Sequence[Error]) -> str:
    """Lines of JSON: the subjects' values, and last their index with the moments and the gaze."""
    reel = _Reel()
    player = _Player(run, recording, errors, reel)
    events: list[tuple[int, int, Callable[[], dict[str, object]]]]
    events = [(each.step, each.stamp, partial(player.evidence, each)) for each in run.evidence]
    events += [(each.step, each.stamp, partial(player.hint, each)) for each in run.hints]
    seconds = 0.0
    for _, stamp, play in sorted(events, key=lambda event: event[:2]):
        seconds, lines = max(seconds, run.seconds(stamp)), len(reel.lines)
        for now in player.screen.wait_until(seconds):
            if now < seconds and len(reel.lines) > lines:
                reel.moments.append({"step": reel.moments[-1]["step"], "time": now})
                lines = len(reel.lines)
        reel.moments.append(play() | {"time": seconds})
    index: dict[str, object] = {
        "subjects": player.observers.subjects,
        "hers": player.hers.subjects,
        "moments": reel.moments,
        "gaze": list(_gaze(run, recording)),
    }
    return "\n".join([*reel.lines, encode(index)])


def _gaze(run: PastRun, recording: Recording) -> Iterator[dict[str, object]]:
    last = 0.0
    for each in recording.read(topics.GAZE):
        if (seconds := run.seconds(each.stamp)) >= last + GAZE_SECONDS:
            last = seconds
            at = (round(each.x, 3), round(each.y, 3)) if each.known else None
            yield {"time": round(seconds, 3), "at": at, "board": each.board}
