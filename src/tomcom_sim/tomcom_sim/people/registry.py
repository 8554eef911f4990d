"""The simulated people, by name."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from tomcom_ros.core.seeds import Stream, generator
from tomcom_ros.plugins.registry import find_plugin
from tomcom_sim.people.hands_on import HandsOn
from tomcom_sim.people.interface import Participant
from tomcom_sim.people.person import Person, Traits
from tomcom_sim.people.pomdp_person import PomdpPerson
from tomcom_sim.people.sequence_person import SequencePerson
from tomcom_sim.people.single_minded import SingleMinded
from tomcom_sim.people.stalling import Engaged, Stuck, Unwilling
from tomcom_sim.people.unlisted import unlisted
from tomcom_sim.people.unsure import Unsure
from tomcom_tasks import Task, World
from tomcom_tasks.model.arrays import States

Model = Callable[[Traits, Any, States, np.random.Generator], Participant]

# By `Task.person_model`. `Person` is sure of one state; the others can be unsure.
PERSON_MODELS: dict[str, Model] = {
    "rules": Person,
    "pomdp": PomdpPerson,
    "sequence": SequencePerson,
}


@dataclass(frozen=True)
class _Profile:
    """Traits for whichever model a task names. `variant` stands in for the plain `Person`."""

    traits: Traits
    variant: Model = Person

    def __call__(self, task: Task, start: States, random: np.random.Generator) -> Participant:
        model = PERSON_MODELS[task.person_model]
        return (self.variant if model is Person else model)(self.traits, task, start, random)


# Tuned on sushi, without hints, to the published study's errors. Results depend on these
# values, so they must not be tuned in favour of a policy.
_MISTAKEN = Traits(false_beliefs=2)

PARTICIPANTS: dict[str, Callable[[Task, States, np.random.Generator], Participant]] = {
    "informed": _Profile(Traits(sees_all=True)),
    "mistaken": _Profile(_MISTAKEN),
    # For demonstrations: her mistakes show within the first minute.
    "muddled": _Profile(Traits(false_beliefs=4, wrong_from_start=True, doubt=0.05)),
    # Each of these is `mistaken`, and breaks one more assumption of the human model.
    # They were fixed before any policy was tuned against them.
    "hasty": _Profile(replace(_MISTAKEN, rationality=4, slip=0.05, follow=0.8, glance=0.1)),
    "forgetful": _Profile(replace(_MISTAKEN, relapse=0.6, forget=0.03)),
    "short_sighted": _Profile(replace(_MISTAKEN, foresight=0.95)),
    "heedless": _Profile(replace(_MISTAKEN, heed=0.5)),
    "unlisted": _Profile(_MISTAKEN, unlisted),
    "poor_gaze": _Profile(
        replace(_MISTAKEN, tracker_error=0.08, tracker_offset=0.08, tracker_loss=0.4)
    ),
}
PANEL = tuple(name for name in PARTICIPANTS if name != "muddled")
PARTICIPANTS["single_minded"] = _Profile(Traits(), SingleMinded)
PARTICIPANTS["unsure"] = _Profile(Traits(), Unsure)
PARTICIPANTS["hands_on"] = _Profile(_MISTAKEN, HandsOn)
# For offers of help. They alone answer one.
PARTICIPANTS |= {"stuck": Stuck, "engaged": Engaged, "unwilling": Unwilling}


def make_participant(name: str, task: Task, start: States, seed: int) -> Participant:
    make = find_plugin("participant", name, PARTICIPANTS)
    return make(task, start, generator(seed, Stream.PERSON))


def check_participant(name: str, task: Task, seed: int) -> None:
    """Refuse a wrong name now, before a folder is made or any work is done."""
    make_participant(name, task, World(task, seed).state, seed)
