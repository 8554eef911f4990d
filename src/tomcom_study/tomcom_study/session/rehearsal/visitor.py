"""One simulated person over all of her trials."""

from tomcom_sim.people.interface import Participant
from tomcom_sim.people.person import Person
from tomcom_study.session.memory.person import previous_trials
from tomcom_study.session.protocol.plants import as_values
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
        if stage.scored:
            # What she was taught once, she may have unlearnt. A trial's own text teaches anew.
            hers = self._session.planted(stage)
            truths = {each.aspect: each.truth for each in self._session.plants if each.stage}
            person.hold(truths | as_values(each for each in hers if each.stage or not earlier))
