"""One simulated person over all of her trials."""

from tomcom_sim.people.interface import Participant
from tomcom_sim.people.person import Person
from tomcom_study.session.memory.person import previous_trials
from tomcom_study.session.protocol.stages import Stage
from tomcom_study.session.store.session import Session


class Visitor:
    """She comes with the same false rules to each trial, and remembers as far as `carry` says."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._selves: dict[str, Person] = {}  # by trial

    def enter(self, stage: Stage, person: Participant) -> None:
        """Make a newly drawn person into her. Other kinds of people have no rules to keep."""
        if not isinstance(person, Person):
            return
        if earlier := previous_trials(self._session, stage):
            person.resume(self._selves[earlier[0].stage.id], remembers=True)
        elif self._selves:
            person.resume(next(iter(self._selves.values())), remembers=False)
        self._selves[stage.id] = person
