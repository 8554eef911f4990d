"""The learned table that carries from one of her trials into the next of the same condition."""

import logging
from collections.abc import Sequence

from tomcom_planner.policies.learning.learner import Table
from tomcom_planner.policies.learning.table_file import table_text
from tomcom_planner.policies.learning.task_table import LEARNED, table_for
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import Evidence
from tomcom_study.analysis.training.learning import train_on_run
from tomcom_study.replay.source import Source
from tomcom_study.session.memory.person import attended, previous_trials
from tomcom_study.session.protocol.stages import Stage
from tomcom_study.session.store.session import Session
from tomcom_tasks import Task, parse_task


def table_after(task: Task, parameters: Parameters, evidence: Sequence[Evidence]) -> Table:
    """As it stood at the end of a run."""
    table = table_for(task, parameters)
    if parameters.learning_rate:
        train_on_run(table, Source(task, parameters, evidence, steps=()))
    return table


def table_into(session: Session, stage: Stage) -> str:
    """The value of `learned_table`. Her first trial has the plan's, whatever others taught it."""
    planned = session.study.parameters(stage.condition)
    learns = planned.policy == LEARNED and planned.learning_rate
    for trial in previous_trials(session, stage) if learns else []:
        try:
            if trial.stage.condition == stage.condition:
                run = attended(trial.path)
                return table_text(table_after(parse_task(run.task), run.parameters, run.evidence))
        except InputError as error:
            logging.getLogger(__name__).warning("No table carries from a trial: %s", error)
    return planned.learned_table
