"""When a trial freezes, what she is then asked, and in which order she reads the answers."""

from dataclasses import dataclass, replace
from math import nan

import numpy as np

from tomcom_inference import Situation
from tomcom_ros.core.records import PROBE_ASKED, Probe
from tomcom_ros.core.seeds import Stream, generator
from tomcom_study.session.protocol.belief_form import Probes
from tomcom_study.session.protocol.plants import aspect_numbers
from tomcom_tasks import Task
from tomcom_tasks.model.arrays import Floats
from tomcom_tasks.model.parts import UNKNOWN

DONT_KNOW = "I do not know"  # as it is stored, in whatever words she read it
AFTER_PRESS = 1.0  # seconds in which she sees what her press has done
SPREAD = 0.8  # of its part of the window in which a probe falls, so that two never touch


@dataclass(frozen=True)
class PlannedProbe:
    presses: int  # of hers that come first
    seconds: float  # on the trial's clock: since the last of those, or since the start
    aspects: tuple[str, ...]


def plan_probes(probes: Probes, seed: int) -> list[PlannedProbe]:
    """One in each equal part of the window. No aspect returns before all have been asked."""
    random, names = generator(seed, Stream.PROBES), list(probes.about)
    asked, planned = dict.fromkeys(names, 0), []
    for i in range(probes.count):
        if probes.presses:
            parts = np.array_split(range(probes.presses[0], probes.presses[1] + 1), probes.count)
            presses, seconds = int(random.choice(parts[i])), AFTER_PRESS
        else:
            first, last = probes.seconds or (0, 0)
            share = (i + SPREAD * random.random()) / probes.count
            presses, seconds = 0, first + share * (last - first)
        shuffled = [names[k] for k in random.permutation(len(names))]
        aspects = sorted(shuffled, key=asked.__getitem__)[: probes.questions]
        asked |= {name: asked[name] + 1 for name in aspects}
        planned.append(PlannedProbe(presses, seconds, tuple(aspects)))
    return planned


class Cue:
    """Tells when a probe is due. Ask it often, with the trial's clock and her presses so far."""

    def __init__(self, probe: PlannedProbe) -> None:
        self.probe = probe
        self._since: float | None = None if probe.presses else 0.0

    def due(self, seconds: float, presses: int) -> bool:
        if self._since is None and presses >= self.probe.presses:
            self._since = seconds
        return self._since is not None and seconds >= self._since + self.probe.seconds


def options(task: Task, aspect: str, seed: int) -> list[str]:
    """The values that she can pick. Files list the true one first, so they are shuffled."""
    j = aspect_numbers(task)[aspect]
    values = sorted(value for value in task.aspects[j].values if value != UNKNOWN)
    order = generator(seed, Stream.PROBES, 1 + j).permutation(len(values))
    return [*(values[i] for i in order), DONT_KNOW]


def chances_wrong(situation: Situation, aspects: list[int]) -> Floats:
    """[aspect]: the chance that she does not hold the true value; NaN if the filter failed."""
    if situation.failure:
        return np.full(len(aspects), nan)
    right: Floats = np.array([situation.holds(j)[situation.truth[j]] for j in aspects])
    return (1 - right).clip(0, 1)


def asked(start: Probe, situation: Situation, stamp: int) -> Probe:
    """The record that fixes the inferred belief. She is asked only once it is on the disk."""
    aspects = [aspect_numbers(situation.task)[name] for name in start.aspects]
    return replace(
        start,
        stamp=stamp,
        phase=PROBE_ASKED,
        evidence=situation.evidence.number,
        truths=tuple(situation.evidence.state[j] for j in aspects),
        inferred_wrong=tuple(chances_wrong(situation, aspects).tolist()),
    )
