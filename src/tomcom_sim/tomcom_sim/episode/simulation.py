"""Many episodes, each with a seed of its own."""

from collections.abc import Iterator

from tomcom_inference.filters import FilterMaker
from tomcom_planner.policies.interface import PolicyMaker
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.seeds import Stream, generator
from tomcom_sim.episode.loop import Episode
from tomcom_sim.episode.trace import Trace
from tomcom_tasks import Task


def simulate(
    task: Task,
    parameters: Parameters,
    participant: str,
    episodes: int | range,
    *,
    make_filter: FilterMaker | None = None,
    make_policy: PolicyMaker | None = None,
) -> Iterator[Trace]:
    """Play the closed loop with the simulated person of this name, one episode at a time.

    `episodes` is their count, or their numbers. With the same seed, episode i has the same events
    and false beliefs under any policy. `make_filter` and `make_policy` take the place of the
    parameters `filter` and `policy`, and are called anew for each episode.
    """
    for i in range(episodes) if isinstance(episodes, int) else episodes:
        own = of_episode(parameters, i)
        episode = Episode(task, own, participant, make_filter=make_filter, make_policy=make_policy)
        episode.run()
        yield episode.trace


def of_episode(parameters: Parameters, number: int) -> Parameters:
    """With this episode's own seed."""
    seed = int(generator(parameters.seed, Stream.EPISODES, number).integers(2**63 - 1))
    return parameters.changed({"seed": seed})
