"""What the voice said in a run: the rows of sentences.csv."""

from collections.abc import Callable, Iterable, Iterator
from math import nan
from typing import NamedTuple

from tomcom_ros.core.records import SPEECH_SAID, SPEECH_START, Speech

UNENDED = "The recording lacks its end."


class Sentence(NamedTuple):
    step: int
    seconds: float
    hint: str
    channel: str
    text: str
    length: float
    sounded: float
    whole: bool
    why_cut: str


def sentences(speech: Iterable[Speech], seconds: Callable[[int], float]) -> Iterator[Sentence]:
    """Those that were begun. `seconds` gives the run's time at a stamp."""
    speech = list(speech)
    ends = {each.id: each for each in speech if each.phase != SPEECH_START}
    for start in (each for each in speech if each.phase == SPEECH_START):
        about = start.step, seconds(start.stamp), start.name, start.channel, start.text
        if end := ends.get(start.id):
            yield Sentence(*about, start.length, end.seconds, end.phase == SPEECH_SAID, end.reason)
        else:
            yield Sentence(*about, start.length, nan, whole=False, why_cut=UNENDED)
