"""The simulated people, by name."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from tomcom_ros.core.seeds import Stream, generator
from tomcom_ros.plugins.registry import find_plugin
from tomcom_sim.people.interface import Participant
from tomcom_sim.people.person import Person, Traits
from tomcom_sim.people.pomdp_person import PomdpPerson
from tomcom_sim.people.sequence_person import SequencePerson
from tomcom_sim.people.single_minded import SingleMinded
from tomcom_sim.people.stalling import Engaged, Stuck, Unwilling
from tomcom_sim.people.unlisted import unlisted
from tomcom_tasks import Task, World
from tomcom_tasks.families.buttons.task import SequenceTask
from tomcom_tasks.model.arrays import States
from tomcom_tasks.pomdp.task import PomdpTask

# Tuned on sushi, without hints, to the published study's errors. Results depend on these
# values, so they stay as they are whatever a policy would like.
_MISTAKEN = Traits(false_beliefs=2)

PARTICIPANTS: dict[str, Callable[[Task, States, np.random.Generator], Participant]] = {
    "informed": partial(Person, Traits(sees_all=True)),
    "mistaken": partial(Person, _MISTAKEN),
    # For demonstrations: her mistakes show within the first minute.
    "muddled": partial(Person, Traits(false_beliefs=4, wrong_from_start=True, doubt=0.05)),
    # Each of these is `mistaken`, and breaks one more assumption of the human model.
    # They were fixed before any policy was tuned against them.
    "hasty": partial(Person, replace(_MISTAKEN, rationality=4, slip=0.05, follow=0.8, glance=0.1)),
    "forgetful": partial(Person, replace(_MISTAKEN, relapse=0.6, forget=0.03)),
    "short_sighted": partial(Person, replace(_MISTAKEN, foresight=0.95)),
    "heedless": partial(Person, replace(_MISTAKEN, heed=0.5)),
    "unlisted": partial(unlisted, _MISTAKEN),
    "poor_gaze": partial(
        Person, replace(_MISTAKEN, tracker_error=0.08, tracker_offset=0.08, tracker_loss=0.4)
    ),
}
PANEL = tuple(name for name in PARTICIPANTS if name != "muddled")
PARTICIPANTS["single_minded"] = partial(SingleMinded, Traits())
# For offers of help. They alone answer one.
PARTICIPANTS |= {"stuck": Stuck, "engaged": Engaged, "unwilling": Unwilling}


def make_participant(name: str, task: Task, start: States, seed: int) -> Participant:
    make = find_plugin("participant", name, PARTICIPANTS)
    random = generator(seed, Stream.PERSON)
    if name.lower() in PARTICIPANTS and isinstance(make, partial):
        # Where she must look to know, her traits go to a person who can be unsure.
        if isinstance(task, PomdpTask):
            return PomdpPerson(make.args[0], task, start, random)
        if isinstance(task, SequenceTask):
            return SequencePerson(make.args[0], task, start, random)
    return make(task, start, random)


def check_participant(name: str, task: Task, seed: int) -> None:
    """Refuse a wrong name now, before a folder is made or any work is done."""
    make_participant(name, task, World(task, seed).state, seed)
