"""A trial's parameters with all that the study knows of her. They are recorded with it."""

from contextlib import suppress

from tomcom_ros.core.chances import Chances, parse_chances
from tomcom_ros.core.errors import InputError
from tomcom_ros.core.journal import read_run
from tomcom_ros.core.parameters import Parameters
from tomcom_study.session.memory.earlier_people import learnt_priors
from tomcom_study.session.memory.person import carried_into
from tomcom_study.session.memory.table import table_into
from tomcom_study.session.protocol.stages import Stage
from tomcom_study.session.store.session import Session

TAKES = 0.9  # the prior of a plant that the filter is told of


def trial_parameters(session: Session, stage: Stage) -> Parameters:
    parameters, task = session.parameters(stage), session.study.task_of(stage.condition)
    learnt = learnt_priors(session, task, parameters.priors) if stage.scored else {}
    priors = parse_chances(parameters.priors) | learnt | _told(session, stage)
    carried = parse_chances(parameters.carried) | carried_into(session, stage)
    plants = session.study.form.plants
    if session.task(stage).text != task.text:  # a practice with other rules than these name
        priors, carried = {}, {}
    elif plants and plants.each == "trial":
        # All that may be planted are taught anew. To leave out only hers would give them away.
        carried = {name: each for name, each in carried.items() if name not in plants.rules}
    return parameters.changed(
        {"priors": priors, "learned_table": table_into(session, stage), "carried": carried}
    )


def _told(session: Session, stage: Stage) -> Chances:
    """Her plants, if the study lets the filter know them. Nothing else here may read them."""
    plants = session.study.form.plants
    told = session.planted(stage) if plants and plants.tell_filter else []
    return {each.aspect: {each.value: TAKES} for each in told}


def had_learnt_priors(session: Session) -> bool:
    """By what her trials recorded, which a later withdrawal or exclusion does not change."""
    for trial in session.trials if session.study.form.learn_priors else []:
        with suppress(InputError):
            recorded = Parameters.model_validate_json(read_run(trial.path).parameters)
            given = parse_chances(session.parameters(trial.stage).priors)
            given |= _told(session, trial.stage)
            if trial.stage.scored and parse_chances(recorded.priors) != given:
                return True
    return False
