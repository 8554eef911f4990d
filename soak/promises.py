"""What must hold under any fault. Each check yields a sentence for each breach that it finds."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tomcom_ros.core import topics
from tomcom_ros.core.journal import Journal
from tomcom_study.recording.reader import Recording
from tomcom_study.replay.source import from_recording, replay

# A hint may be this late, or stay this much too long, on a machine that stalls.
HINT_GRACE_SECONDS = 3.0
# Beyond the watchdog's period: a second to notice a silent link, and time for a stalling machine.
STOP_GRACE_SECONDS = 1.5
GROWTH_MEGABYTES = 30.0
# A single sample may have caught a buffer full, so it takes this many in a row.
MEMORY_SAMPLES = 3
# Reasons for not counting a press that cannot be true in a soak.
NO_EXCUSES = ("before this run", "another program")

Key = tuple[str, int]  # a press's source and sequence


@dataclass(frozen=True)
class Sighting:
    """A hint's card in the page, from `first` to `last` on the machine's clock."""

    id: str
    seconds: float  # for which it was meant to stay
    first: float
    last: float


def lost_or_doubled(
    made: Mapping[Key, bool], counted: Iterable[Key], declined: Mapping[Key, str]
) -> Iterator[str]:
    """`made` has the boards' presses of lit buttons, and whether each was acknowledged.

    `declined` has those of which the operator was told that they do not count, with the reason.
    """
    counts = Counter(counted)
    for key in {**made, **counts}:
        press, reason = f"Press {key[1]} of {key[0]}", declined.get(key, "")
        excused = reason and not any(words in reason for words in NO_EXCUSES)
        if counts[key] > 1:
            yield f"{press} counted {counts[key]} times."
        elif key not in made:
            yield f"{press} counted, but no board made it."
        elif made[key] and not counts[key] and not excused:
            yield f"{press} was acknowledged, and is lost. {reason}".strip()


def stale_hints(
    sightings: Iterable[Sighting], meant_for: Mapping[str, int], reached_at: Mapping[int, float]
) -> Iterator[str]:
    """`meant_for` has the step of each hint that was asked for, `reached_at` each step's time."""
    for seen in sightings:
        if seen.id not in meant_for:
            yield f"The page showed the hint '{seen.id}', for which nobody had asked."
            continue
        late = seen.first - reached_at.get(meant_for[seen.id] + 1, seen.first)
        if late > HINT_GRACE_SECONDS:
            yield f"The hint {seen.id} appeared {late:.1f} s after the task had overtaken it."
        if seen.last - seen.first > seen.seconds + HINT_GRACE_SECONDS:
            yield f"The hint {seen.id} stayed well beyond its {seen.seconds:g} s."


def unconfirmed_motion(halted_at: float, moved_at: float, watchdog: float) -> Iterator[str]:
    """Times are the controller's: of a fault, and of the last motion before a confirmation."""
    if moved_at - halted_at > watchdog + STOP_GRACE_SECONDS:
        yield f"The arm moved {moved_at - halted_at:.1f} s after a fault, with no confirmation."


def growth(megabytes: Sequence[float]) -> float:
    """By how much a run of samples has ever stayed above the first few."""
    runs = (megabytes[i : i + MEMORY_SAMPLES] for i in range(len(megabytes) - MEMORY_SAMPLES + 1))
    first = max(megabytes[:MEMORY_SAMPLES], default=0.0)
    return max([first, *map(min, runs)]) - first


def growing_memory(megabytes: Mapping[str, Sequence[float]]) -> Iterator[str]:
    for name, samples in megabytes.items():
        if growth(samples) > GROWTH_MEGABYTES:
            yield f"The memory of {name} has grown by more than {GROWTH_MEGABYTES:g} MB."


def differences(folder: Path) -> Iterator[str]:
    """The bag holds what the nodes journalled, and replays to each value of each decision."""
    recording = Recording(folder, mended=False)
    steps = Journal(folder, topics.STEPS).read_new()
    evidence = Journal(folder, topics.EVIDENCE).read_new()
    if list(recording.read(topics.STEPS)) != steps:
        yield "The recording's steps are not those of the task."
    if [each.step for each in evidence if each.actor] != [step.step for step in steps]:
        yield "The evidence does not have each step once."
    if list(recording.read(topics.EVIDENCE)) != evidence:
        yield "The recording's evidence is not that of the run."
        return
    for each in replay(from_recording(recording)):
        if each.recorded is None:
            yield f"Decision {each.decision.number} is not in the recording."
        elif replace(each.recorded, stamp=each.decision.stamp) != each.decision:
            yield f"Decision {each.decision.number} differs from the recording."
