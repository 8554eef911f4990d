"""People who follow docs/reference/method.md, in code of their own unless they are `filtered`."""

from dataclasses import dataclass
from math import exp, hypot, sqrt
from pathlib import Path

import numpy as np
from _arrays import Floats, States

from tomcom_inference import HumanModel, Tracker
from tomcom_inference.evidence.maker import EvidenceMaker
from tomcom_inference.filters.published.linearised import Linearised
from tomcom_ros import Evidence, Press
from tomcom_ros.core import topics
from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.journal import create_run, read_run
from tomcom_ros.core.records import ScreenGaze
from tomcom_study.session.store.bags import Message, write_bag
from tomcom_tasks import Task, World, parse_task

BINS = ("small", "medium", "large", "floor")
# [the part's size, bin]. Near misses tell of rationality, and the floor of lapses.
COSTS = np.array([[1, 2, 3, 9], [2, 1, 2, 9], [3, 2, 1, 9]])
SAMPLES, SAMPLE_SECONDS = 5, 0.1  # of gaze, before each press
GAZE_RATE, GAZE_SCATTER = 3.655, 0.12

_SHARED = """\
format: 1
goal: {waiting: "no"}
actions:
  small:
    set: {waiting: "no"}
    cases: [{when: {part: s}}, {when: {part: m}, reward: -2}, {reward: -3}]
  medium: {set: {waiting: "no"}, cases: [{when: {part: m}}, {reward: -2}]}
  large:
    set: {waiting: "no"}
    cases: [{when: {part: l}}, {when: {part: m}, reward: -2}, {reward: -3}]
  floor: {set: {waiting: "no"}, reward: -9}
"""
# Parts come one by one, and she must look at each to know its size.
LOOKING = f"""{_SHARED}\
name: sorting
aspects:
  waiting: {{values: ["yes", "no"], known: true}}
  part: {{values: [s, m, l]}}
events:
  limit: 10000
  cases:
    - {{when: {{waiting: "no"}}, set: {{waiting: "yes", part: s}}}}
    - {{when: {{waiting: "no"}}, set: {{waiting: "yes", part: m}}}}
    - {{when: {{waiting: "no"}}, set: {{waiting: "yes", part: l}}}}
regions:
  belt: {{box: [0.4, 0.4, 0.2, 0.2], shows: part}}
habits:
  again: {{weight: 0, after: {{small: small, medium: medium, large: large}}}}
parameters: {{notice: 0, gaze_rate: {GAZE_RATE}, unlisted: 0}}
"""
# All parts are alike, and she never finds out whether they are small or large.
GUESSING = f"""{_SHARED}\
name: guessing
aspects:
  waiting: {{values: ["yes", "no"], known: true}}
  part: {{values: [s, m, l], prior: {{s: 0.5, l: 0.5}}, concentration: 20}}
events:
  limit: 10000
  cases: [{{when: {{waiting: "no"}}, set: {{waiting: "yes"}}}}]
parameters: {{filter: linearised, rationality: 1}}
"""


@dataclass(frozen=True)
class Sorter:
    rationality: float
    lapse: float
    again: float = 0.0  # her leaning to the bin that she used last
    gaze_width: float = 0.0  # for LOOKING
    process_noise: float = 0.0  # for GUESSING
    filtered: bool = False  # there, her belief is the linearised filter's and no random walk


class _Filtered:
    def __init__(self, task: Task, sorter: Sorter) -> None:
        parameters = task.parameters.changed({"process_noise": sorter.process_noise})
        self._tracker = Tracker(task, parameters, make_filter=self._make)

    def _make(self, model: HumanModel, start: States) -> Linearised:
        self._filter = Linearised(model, start)
        return self._filter

    def belief(self, evidence: Evidence) -> Floats:
        self._tracker.update(evidence)
        return self._filter.belief[-3:]


def record(folder: Path, text: str, sorter: Sorter, presses: int, seed: int) -> None:
    """Leave the recording of one run."""
    task, random = parse_task(text), np.random.default_rng(seed)
    parameters, world = task.parameters.changed({"seed": seed}), World(task, seed)
    create_run(folder, text, parameters, 0, simulated=True)
    start = Evidence(number=0, step=0, state=task.decode(world.state))
    maker = EvidenceMaker(task, parameters.gaze_width, start)
    messages: list[Message] = [(topics.RUN, read_run(folder)), (topics.EVIDENCE, start)]
    belief, choice, now = np.array([1.0, 0, 0]), len(BINS) - 1, 0
    odds = np.log(np.divide(*random.standard_gamma([10, 10])))  # of small against large
    filtered = _Filtered(task, sorter) if sorter.filtered else None
    for _ in range(presses):
        if text == LOOKING:
            x, y = random.normal(0.5, GAZE_SCATTER, 2).tolist()
            for _ in range(SAMPLES):
                now += round(SAMPLE_SECONDS * NANOSECONDS)
                maker.gaze.add(gaze := ScreenGaze(stamp=now, x=x, y=y))
                messages.append((topics.GAZE, gaze))
            if random.random() < _chance_to_see(sorter, x, y):
                belief = np.eye(3)[world.state[1]]
        else:
            now += NANOSECONDS
            belief = np.array([exp(odds), 0, 1]) / (1 + exp(odds))
            belief = filtered.belief(maker.latest) if filtered else belief
            odds += random.normal(0, sqrt(sorter.process_noise))
        logits = -sorter.rationality * belief @ COSTS
        logits[choice] += sorter.again * (BINS[choice] != "floor")
        lapses = random.random() < sorter.lapse
        choice = int(np.argmax(logits * (not lapses) + random.gumbel(size=len(BINS))))
        step = world.press(Press(stamp=now, actor="human", action=BINS[choice]))
        messages += [(topics.STEPS, step), (topics.EVIDENCE, maker.step(step))]
    write_bag(folder, messages)


def _chance_to_see(sorter: Sorter, x: float, y: float) -> float:
    apart = hypot(max(0, abs(x - 0.5) - 0.1), max(0, abs(y - 0.5) - 0.1) * 9 / 16)  # from the belt
    seconds = SAMPLES * SAMPLE_SECONDS * max(0, 1 - (apart / sorter.gaze_width) ** 2) ** 2
    return 1 - exp(-GAZE_RATE * seconds)
