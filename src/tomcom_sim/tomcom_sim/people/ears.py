"""Any simulated person hears most sentences that are said to their end."""

from tomcom_ros.core.records import OFFER, SPEECH_SAID, VOICE, Hint, Speech
from tomcom_ros.core.seeds import Stream, generator
from tomcom_sim.people.interface import Participant

HEARING = 0.9  # the chance that she makes out a sentence; assumed, and no parameter of the model


class Ears:
    def __init__(self, person: Participant, seed: int) -> None:
        self._person, self._random = person, generator(seed, Stream.HEARING)

    def hear(self, speech: Speech) -> None:
        """What she makes out, she is given to `read`, with the channel "voice"."""
        if speech.phase == SPEECH_SAID and speech.name != OFFER and self._random.random() < HEARING:
            self._person.read(
                Hint(
                    stamp=speech.stamp,
                    id=speech.id,
                    source="",
                    step=speech.step,
                    name=speech.name,
                    action=speech.action,
                    text=speech.text,
                    seconds=speech.length,
                    reason="",
                    cost=speech.cost,
                    channel=VOICE,
                )
            )
