"""The closed loop without ROS: a simulated person, the robot and the assistant take turns."""

from bisect import bisect
from collections.abc import Iterator
from itertools import accumulate
from math import isnan

from tomcom_inference.belief.warm_up import starting
from tomcom_inference.evidence.maker import EvidenceMaker
from tomcom_inference.filters import FilterMaker
from tomcom_planner import Assistant
from tomcom_planner.assistant import ORACLE
from tomcom_ros.core import topics
from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import HUMAN, ROBOT, Evidence, Hint, Press, ScreenGaze
from tomcom_ros.core.seeds import Stream, generator
from tomcom_sim.episode.causes import SLIP, Causes
from tomcom_sim.episode.oracle_filter import MindReader
from tomcom_sim.episode.screen import Recorder, Screen
from tomcom_sim.episode.trace import Outcome, Trace
from tomcom_sim.people.interface import Look
from tomcom_sim.people.person import Person
from tomcom_sim.people.registry import make_participant
from tomcom_tasks import Task, World
from tomcom_tasks.model.offers import ANSWERS

# The chance that the robot makes 0, 1 or 2 moves during one turn of hers.
ROBOT_MOVES = (0.4, 0.45, 0.15)
MAX_TURNS = 1000
TURNS_PER_EVENT = 100


class Episode:
    """`record` is told what a live run would publish. Gaze comes as one sample for each look."""

    def __init__(
        self,
        task: Task,
        parameters: Parameters,
        participant: str,
        record: Recorder | None = None,
        make_filter: FilterMaker | None = None,
    ) -> None:
        self._recorded = record is not None
        self._record = record or (lambda *_: None)
        self._task = task
        self._parameters = parameters
        self._world = World(task, parameters.seed)
        self.person = person = make_participant(
            participant, task, self._world.state, parameters.seed
        )
        # She may take the rules to allow values that the file lacks. Only the oracle knows them.
        self._hers = hers = person.task if isinstance(person, Person) else task
        # The deviation policy ignores beliefs, so inferring them would only take time.
        blind = parameters.policy == "deviation" and not (record or parameters.say_unexplained)
        blind &= not parameters.offers
        if parameters.policy == ORACLE or blind:
            self._assistant = Assistant(
                hers, parameters, make_filter=lambda *_: MindReader(hers, person)
            )
        else:
            self._assistant = Assistant(task, parameters, make_filter=make_filter)
        self._maker = EvidenceMaker(task, parameters.gaze_width, starting(self._world))
        self._takeover = ""
        self._now = 0
        self._causes = causes = Causes(hers, person)
        self.trace = Trace(parameters, causes=causes.causes, sequences=causes.sequences)
        self.outcome = self.trace.outcome
        self._screen = Screen(self._world, self._maker, self.trace, self._record)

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
            silent = self._parameters.policy == "none" and not self._parameters.offers
            if self._recorded or not silent:  # silence needs no inference
                self._assist(evidence)
            yield evidence

    def _play(self) -> Iterator[Evidence]:
        task, world, person, outcome = self._task, self._world, self.person, self.outcome
        seconds = self._parameters.person_seconds
        turns = generator(self._parameters.seed, Stream.TURNS)
        yield self._maker.latest
        for _ in range(MAX_TURNS + TURNS_PER_EVENT * task.event_limit):
            if world.done:
                break
            before = world.step
            self._look(person.look(seconds))
            self._now += round(seconds * NANOSECONDS)
            action = person.act()
            if answered := self._screen.end_turn(action, self._now):
                yield self._maker.idle(self._now)
            if action := None if action in ANSWERS else action:
                yield self._press(HUMAN, action)
            moves = bisect(list(accumulate(ROBOT_MOVES[:-1])), turns.random())
            for _ in range(moves if action else max(moves, 1)):
                move = task.robot_move(world.state, self._parameters.seed, world.step)
                if move := self._takeover or move:
                    yield self._press(ROBOT, move)
            if world.step == before:
                outcome.reward -= task.turn_cost
                if not answered:
                    yield self._maker.idle(self._now)
        outcome.reward += world.reward
        each = [self.trace.sequences[n] for n, cause in self.trace.causes.items() if cause != SLIP]
        outcome.belief_errors, outcome.error_sequences = len(each), len(set(each))
        outcome.unfinished = int(not world.done)
        outcome.failed = int(bool(self._assistant.failure))
        if task.health.values_lost:  # no error could be counted
            raise InputError(task.health.failure)

    def _look(self, looks: list[Look]) -> None:
        stamp = self._now
        for x, y, seconds in looks:
            self._maker.gaze.add_look(x, y, seconds)
            stamp += round(seconds * NANOSECONDS)
            if self._recorded:
                lost = ScreenGaze(stamp=stamp, known=False, confidence=0.0)
                self._record(topics.GAZE, lost if isnan(x) else ScreenGaze(stamp=stamp, x=x, y=y))

    def _press(self, actor: str, action: str) -> Evidence:
        press = Press(stamp=self._now, actor=actor, action=action)
        step = self._world.press(press)
        self._screen.watch(step)
        self.trace.steps.append(step)
        if actor == HUMAN:
            self._causes.press(self._maker.latest.state, step)
            self.outcome.actions += 1
            self.outcome.errors += step.loss > 0
        self._record(topics.STEPS, step)
        self.person.watch(step)
        return self._maker.step(step)

    def _assist(self, evidence: Evidence) -> None:
        situation, decision = self._assistant.update(evidence)
        self.trace.decisions.append(decision)
        self._takeover = decision.takeover
        if self._recorded:
            self._record(topics.BELIEF, situation.belief())
            self._record(topics.AWARENESS, situation.awareness())
            if helper := self._assistant.helper:
                self._record(topics.ACTION_STATES, helper.estimate.record())
            self._record(topics.DECISIONS, decision)
        if decision.hint:
            self.submit(self._assistant.request(situation, decision))

    def submit(self, hint: Hint) -> None:
        """Ask the gate to show a hint, as the assistant or a wizard does after an evidence."""
        if shown := self._screen.show(hint, self._now):
            self.person.read(shown)
