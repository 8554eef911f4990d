"""A trial's parameters with all that the study knows of her. They are recorded with it."""

from contextlib import suppress

from tomcom_ros.core.chances import parse_chances
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.journal import read_run
from tomcom_ros.core.parameters import Parameters
from tomcom_study.session.memory.earlier_people import learnt_priors
from tomcom_study.session.memory.person import carried_into
from tomcom_study.session.memory.table import table_into
from tomcom_study.session.protocol.stages import Stage
from tomcom_study.session.store.session import Session


def trial_parameters(session: Session, stage: Stage) -> Parameters:
    parameters, task = session.parameters(stage), session.study.task_of(stage.condition)
    learnt = learnt_priors(session, task, parameters.priors) if stage.scored else {}
    return parameters.changed(
        {
            "priors": parse_chances(parameters.priors) | learnt,
            "learned_table": table_into(session, stage),
            "carried": parse_chances(parameters.carried) | carried_into(session, stage),
        }
    )


def had_learnt_priors(session: Session) -> bool:
    """By what her trials recorded, which a later withdrawal or exclusion does not change."""
    for trial in session.trials if session.study.form.learn_priors else []:
        with suppress(InputError):
            recorded = Parameters.model_validate_json(read_run(trial.path).parameters)
            if recorded.priors != session.parameters(trial.stage).priors:
                return True
    return False
