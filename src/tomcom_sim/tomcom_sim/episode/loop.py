"""The closed loop without ROS: a simulated person, the robot and the assistant take turns."""

from bisect import bisect
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from math import isnan

from tomcom_inference.evidence.maker import EvidenceMaker
from tomcom_inference.filters import FilterMaker
from tomcom_planner.chain import Chain
from tomcom_planner.gate.channels import SPOKEN
from tomcom_planner.gate.sentences import ENDED
from tomcom_planner.planner import ORACLE
from tomcom_planner.policies.interface import PolicyMaker
from tomcom_ros.core import topics
from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.parameters import Parameters, check_own_chain
from tomcom_ros.core.records import (
    CARD,
    HUMAN,
    ROBOT,
    SEED,
    VOICE,
    WORLD,
    Evidence,
    Hint,
    OutcomeReport,
    Press,
    ScreenGaze,
)
from tomcom_ros.core.seeds import Stream, generator
from tomcom_ros.core.topics import Publish, discard
from tomcom_sim.episode.causes import SLIP, Causes
from tomcom_sim.episode.oracle_filter import MindReader
from tomcom_sim.episode.screen import Screen
from tomcom_sim.episode.trace import Outcome, Trace
from tomcom_sim.episode.voice import SimulatedVoice
from tomcom_sim.people.ears import Ears
from tomcom_sim.people.interface import Look
from tomcom_sim.people.person import FIXATION_SECONDS, Person
from tomcom_sim.people.registry import make_participant
from tomcom_tasks import Task, World
from tomcom_tasks.model.offers import ANSWERS
from tomcom_tasks.model.schedule import Schedule

# The chance that the robot makes 0, 1 or 2 moves during one turn of hers.
ROBOT_MOVES = (0.4, 0.45, 0.15)
MOVES_UP_TO = tuple(accumulate(ROBOT_MOVES[:-1]))
MAX_TURNS = 1000
TURNS_PER_EVENT = 100


class Episode:
    """`record` is told what a live run would publish. Gaze comes as one sample for each look."""

    def __init__(
        self,
        task: Task,
        parameters: Parameters,
        participant: str,
        record: Publish = discard,
        make_filter: FilterMaker | None = None,
        make_policy: PolicyMaker | None = None,
    ) -> None:
        check_own_chain(parameters, "A simulation")
        self._record, self._recorded = record, record is not discard
        self._task = task
        self._parameters = parameters
        self._world = World(task, parameters.seed)
        self._schedule = Schedule(self._world, running=parameters.clock)
        self.person = person = make_participant(
            participant, task, self._world.state, parameters.seed
        )
        # She may take the rules to allow values that the file lacks. Only the oracle knows them.
        self._hers = hers = person.task if isinstance(person, Person) else task
        policy = None if make_policy else parameters.policy
        self._silent = policy == "none" and not parameters.offers
        # The deviation policy ignores beliefs, so inferring them would only take time.
        observed = self._recorded or parameters.say_unexplained or parameters.offers
        if policy == ORACLE or (policy == "deviation" and not observed):
            self._chain = Chain(
                hers, parameters, record, make_filter=lambda *_: MindReader(hers, person)
            )
        else:
            self._chain = Chain(
                task, parameters, record, make_filter=make_filter, make_policy=make_policy
            )
        self.assistant = self._chain.assistant
        self._maker = EvidenceMaker.of_run(task, parameters, self._world.first_evidence())
        self._takeover = ""
        self._now = 0
        self._causes = causes = Causes(hers, person)
        self.trace = Trace(
            parameters, causes=causes.causes, sequences=causes.sequences, guesses=causes.guesses
        )
        self.outcome = self.trace.outcome
        self._screen = Screen(self._world, self._maker, self.trace, self._record)
        self._voice: SimulatedVoice | None = None
        if parameters.hint_channel != CARD:
            ears = Ears(person, parameters.seed)
            self._voice = SimulatedVoice(self._screen, ears, self._maker, self.trace, record)

    def run(self) -> Outcome:
        for _ in self.evidence():
            pass
        return self.outcome

    def evidence(self) -> Iterator[Evidence]:
        """Play the episode, and yield each evidence once the assistant has answered it."""
        for evidence in self._play():
            self.trace.evidence.append(evidence)
            self.trace.beliefs.append(self._hers.decode(self.person.belief))
            self._record(topics.EVIDENCE, evidence)
            if self._recorded or not self._silent:  # silence needs no inference
                self._assist(evidence)
            else:
                self._chain.tell_gate(evidence, self._world.state)
            yield evidence

    def _play(self) -> Iterator[Evidence]:
        task, world, person, outcome = self._task, self._world, self.person, self.outcome
        seconds = self._parameters.person_seconds
        turns = generator(self._parameters.seed, Stream.TURNS)
        yield self._maker.latest
        for _ in range(MAX_TURNS + TURNS_PER_EVENT * task.event_limit):
            if not world.done:
                yield from self._pass(seconds)
            if world.done:
                break
            before = world.step
            action = person.act()
            if answered := self._screen.end_turn(action, self._now):
                if self._voice:
                    self._voice.follow_offer(self._now)
                yield self._maker.idle(self._now)
            if action := None if action in ANSWERS else action:
                yield from self._press(HUMAN, action)
            moves = bisect(MOVES_UP_TO, turns.random())
            for _ in range(moves if action else max(moves, 1)):
                move = world.plans.robot_move(world.state, self._parameters.seed, world.step)
                if move := self._takeover or move:
                    yield from self._press(ROBOT, move)
            if world.step == before:
                outcome.reward -= task.turn_cost
                if not answered:
                    yield self._maker.idle(self._now)
        if self._voice:
            self._voice.cut(self._now, ENDED)
        outcome.reward += world.reward
        blamed = {n for n, cause in self.trace.causes.items() if cause != SLIP}
        each = [self.trace.sequences[n] for n in blamed - self.trace.guesses]
        outcome.guesses = len(self.trace.guesses)
        outcome.belief_errors, outcome.error_sequences = len(each), len(set(each))
        outcome.unfinished = int(not world.done)
        outcome.failed = int(bool(self.assistant.failure))
        if task.health.values_lost:  # no error could be counted
            raise InputError(task.health.failure)

    def _pass(self, seconds: float) -> Iterator[Evidence]:
        """The time of a turn, in which she looks. Events of the clock cut it into parts."""
        end, whole = self._now + round(seconds * NANOSECONDS), True
        while event := self._schedule.due(end):
            yield from self._look_until(event.stamp)
            whole = False
            yield self._step(WORLD, event.action)
        if whole:
            yield from self._look(self.person.look(seconds), end)
        elif not self._world.done:
            yield from self._look_until(end)

    def _look_until(self, end: int) -> Iterator[Evidence]:
        seconds = (end - self._now) / NANOSECONDS
        looks = self.person.look(seconds) if seconds >= FIXATION_SECONDS / 2 else []
        yield from self._look(looks, end)

    def _look(self, looks: list[Look], end: int) -> Iterator[Evidence]:
        """Her fixations until `end`, cut where a live run would ask whether a glance is due."""
        period, stamp = self._maker.glance_period, self._now
        tick = stamp + period if period else end
        for x, y, seconds in looks:
            until = stamp + round(seconds * NANOSECONDS)
            while tick < until and tick < end:
                part, stamp = (tick - stamp) / NANOSECONDS, tick
                self._fixate(x, y, part, stamp)
                seconds -= part
                if evidence := self._glance(tick):
                    yield evidence
                tick += period
            self._fixate(x, y, max(seconds, 0.0), stamp := until)
        while tick < end:
            if evidence := self._glance(tick):
                yield evidence
            tick += period
        self._go_to(end)

    def _go_to(self, stamp: int) -> None:
        self._now = stamp
        if self._voice:
            self._voice.pass_time(stamp)

    def _fixate(self, x: float, y: float, seconds: float, until: int) -> None:
        self._maker.gaze.add_look(x, y, seconds)
        if self._recorded and seconds:
            lost = ScreenGaze(stamp=until, known=False, confidence=0.0)
            self._record(topics.GAZE, lost if isnan(x) else ScreenGaze(stamp=until, x=x, y=y))

    def _glance(self, stamp: int) -> Evidence | None:
        self._go_to(stamp)
        return self._maker.glance(stamp)

    def _press(self, actor: str, action: str) -> Iterator[Evidence]:
        """A press, and the events of the clock that have only waited for it."""
        yield self._step(actor, action)
        while event := self._schedule.due(self._now):
            yield self._step(WORLD, event.action)

    def _step(self, actor: str, action: str) -> Evidence:
        before = self._world.state
        step = self._world.press(Press(stamp=self._now, actor=actor, action=action))
        self._schedule.update(self._now)
        self._screen.watch(step)
        self.trace.steps.append(step)
        if actor == HUMAN:
            self._causes.press(self._maker.latest.state, step)
            self.outcome.actions += 1
            self.outcome.errors += step.loss > 0
            self.outcome.checks += step.check_cost > 0
        self._record(topics.STEPS, step)
        if name := self._world.outcome:
            self.trace.drawn[step.step] = name
            drawn = OutcomeReport(stamp=step.stamp, step=step.step, name=name, source=SEED)
            self._record(topics.OUTCOMES, drawn)
        self.person.watch(step)
        evidence = self._maker.step(step)
        if self._voice:  # as in a live run, the step's evidence is out before the voice stops
            self._voice.watch(self._task, before, step)
        return evidence

    def _assist(self, evidence: Evidence) -> None:
        _, decision, hint = self._chain.update(evidence)
        self.trace.decisions.append(decision)
        self._takeover = decision.takeover
        if decision.hint:
            self._show(hint)

    def submit(self, request: Hint) -> None:
        """Ask the gate to show a hint, as a wizard does after an evidence."""
        self._show(self._chain.submit(replace(request, stamp=self._now)))

    def _show(self, hint: Hint | None) -> None:
        """None is a hint that the gate has dropped."""
        if hint is None:
            self.outcome.dropped += 1
            return
        if hint.channel != VOICE:
            self._screen.show(hint)
            self.person.read(hint)
        if self._voice and hint.channel in SPOKEN:
            self._voice.say(hint)
