"""What carries from one of her trials into the next. It follows from the journals alone."""

import logging
from pathlib import Path

from tomcom_inference.belief.carrying import carried_after
from tomcom_ros.core import topics
from tomcom_ros.core.chances import Chances
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.journal import Journal, read_run
from tomcom_ros.core.parameters import Parameters
from tomcom_study.population.likelihoods import Attended
from tomcom_study.session.protocol.stages import Stage
from tomcom_study.session.store.session import Session, Trial
from tomcom_tasks import parse_task


def previous_trials(session: Session, stage: Stage) -> list[Trial]:
    """Those that carry into this one, the latest first.

    She remembers a trial that was skipped or excluded after it began, so that one carries too.
    Practice may run another task, and carries only into practice.
    """

    def carries(earlier: Stage) -> bool:
        if session.carry == "all":
            return earlier.scored == stage.scored
        return session.carry == "condition" and earlier.condition == stage.condition

    return [each for each in reversed(session.trials_before(stage)) if carries(each.stage)]


def attended(trial: Path) -> Attended:
    """A trial as its journals have it. Raises `InputError` if they are damaged."""
    run, evidence = read_run(trial), Journal(trial, topics.EVIDENCE).read_new()
    return Attended(run.task, Parameters.model_validate_json(run.parameters), evidence)


def carried_into(session: Session, stage: Stage) -> Chances:
    """Each trial holds what the ones before it left, so the latest readable one is enough."""
    task = session.study.task_of(stage.condition)
    for trial in previous_trials(session, stage):
        try:
            run = attended(trial.path)
            if run.task == task.text:
                return carried_after(parse_task(run.task), run.parameters, run.evidence)
        except InputError as error:
            logging.getLogger(__name__).warning("Nothing carries from a trial: %s", error)
    return {}
