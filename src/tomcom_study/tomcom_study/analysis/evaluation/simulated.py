"""Closed-loop episodes as past runs. An episode is one simulated person under every policy."""

from dataclasses import dataclass

from tomcom_planner.planner import ORACLE
from tomcom_ros.core.parameters import Parameters
from tomcom_sim import simulate
from tomcom_study.analysis.evaluation.analysis import Analysis, analyse
from tomcom_study.analysis.evaluation.runs import UNASSISTED, PastRun, Truth, condition_name
from tomcom_tasks import Task, parse_task

COMPARED: tuple[dict[str, object], ...] = (
    {"policy": UNASSISTED, "offers": False},
    {"policy": UNASSISTED},
    {"policy": "tomcom"},
    {"policy": "threshold"},
    {"policy": "deviation"},
    {"policy": "deviation", "deviation": "warn"},  # often the stronger of the two
    {"policy": ORACLE},  # it reads her mind, and stands in for a wizard
    {},  # the user's own
)


@dataclass(frozen=True)
class EpisodeJob:
    task: str
    parameters: Parameters
    participant: str
    episode: int


def episode_jobs(
    task: Task, parameters: Parameters, participant: str, episodes: int
) -> list[EpisodeJob]:
    conditions = {condition_name(p.policy, p): p for p in map(parameters.changed, COMPARED)}
    return [
        EpisodeJob(task.text, each, participant, episode)
        for episode in range(episodes)
        for each in conditions.values()
    ]


def play(job: EpisodeJob) -> Analysis:
    episode = range(job.episode, job.episode + 1)
    trace = next(simulate(parse_task(job.task), job.parameters, job.participant, episode))
    person, policy = f"{job.participant}-{job.episode + 1}", job.parameters.policy
    condition = condition_name(policy, job.parameters)
    return analyse(
        PastRun(
            name=f"{person}/{condition}",
            participant=person,
            condition=condition,
            task=job.task,
            parameters=trace.parameters,
            evidence=trace.evidence,
            steps=trace.steps,
            outcomes=trace.drawn,
            hints=trace.hints,
            speech=trace.speech,
            unassisted=condition == UNASSISTED,
            wizard=policy == ORACLE,
            simulated=True,
            truth=Truth(
                trace.causes,
                trace.sequences,
                trace.beliefs,
                trace.outcome.reward,
                sorted(trace.guesses),
            ),
        )
    )
