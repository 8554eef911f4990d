"""The priors that a study learns from its earlier participants.

What one person showed is kept in her own folder, and goes with it if she withdraws. Other people's
trials record only the shares, which change in batches and never rest on one person.
"""

import logging
import os
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
from pydantic import TypeAdapter

from tomcom_inference.human.priors import with_priors
from tomcom_ros.core.chances import Chances
from tomcom_ros.core.errors import InputError
from tomcom_ros.files.writing import write_atomically
from tomcom_study.population.likelihoods import Likelihoods, first_meetings, in_doubt, stacked
from tomcom_study.population.shares import as_chances, expected_shares, telling
from tomcom_study.session.memory.person import attended
from tomcom_study.session.protocol.form import FEWEST_PEOPLE
from tomcom_study.session.store.folder import StudyFolder
from tomcom_study.session.store.session import Session
from tomcom_tasks import Task

SHOWED = "journal/showed.json"  # by trial. Deleting it only costs time.
POLL_SECONDS, NICENESS = 5, 19

_showed = TypeAdapter(dict[str, Likelihoods])


def teachers(session: Session, sessions: Sequence[Session]) -> list[Session]:
    """The earlier people of her group with a trial that counts, in whole batches."""
    if not (batch := session.study.form.learn_priors):
        return []
    earlier = [
        each
        for each in sessions
        if int(each.pseudonym[1:]) < int(session.pseudonym[1:])
        and each.group == session.group
        and not each.stage
        and any(not trial.standing.left_out for trial in each.trials)
    ]
    return earlier[: len(earlier) // batch * batch]


def learnt_priors(session: Session, task: Task, given: str) -> Chances:
    """The rules of which enough people have shown something. `given` is the parameter `priors`."""
    if not session.study.form.learn_priors:
        return {}
    people = [_counted(each) for each in teachers(session, _folder(session).sessions)]
    aspects, learnt = with_priors(task, given), {}
    plants = session.study.form.plants  # whose rules show what the study taught
    for aspect in (aspects[j] for j in in_doubt(task)):
        if plants and aspect.name in plants.rules:
            continue
        values = np.flatnonzero(aspect.prior)
        names = [aspect.values[value] for value in values]
        if telling(rows := stacked(people, aspect.name, names)) >= FEWEST_PEOPLE:
            learnt[aspect.name] = as_chances(names, expected_shares(rows, aspect.prior[values]))
    return learnt


def _folder(session: Session) -> StudyFolder:
    return StudyFolder(session.path.parents[1])


def _counted(session: Session) -> Likelihoods:
    found, trials = showed(session), (t for t in session.trials if not t.standing.left_out)
    return {rule: own for t in trials for rule, own in found.get(t.stage.id, {}).items()}


def showed(session: Session) -> dict[str, Likelihoods]:
    """For each trial of a session that is over, whether it counts or not, as that may change."""
    path = session.path / SHOWED
    with suppress(OSError, ValueError):
        return _showed.validate_json(path.read_bytes())
    runs, whole = {}, True
    try:
        for trial in session.trials:
            if not trial.practice:
                runs[trial.stage.id] = attended(trial.path)
    except InputError as error:  # nor can it be told what she met first in later trials
        logging.getLogger(__name__).warning("The priors learn nothing from a trial: %s", error)
        whole = False
    found = dict(zip(runs, first_meetings(list(runs.values())), strict=True))
    if whole:
        with suppress(OSError):  # she may have withdrawn meanwhile
            write_atomically(path, _showed.dump_json(found), path.with_suffix(f".{os.getpid()}"))
    return found


def main() -> None:
    """The console runs this beside itself, so that no trial has to wait for `showed`."""
    os.nice(NICENESS)
    folder, done = StudyFolder(Path(sys.argv[1])), set()
    with suppress(KeyboardInterrupt):
        while True:
            with suppress(InputError, OSError):  # the console reports these
                for each in folder.sessions:
                    if not (each.stage or each.left_out or each.pseudonym in done):
                        done.add(each.pseudonym)
                        showed(each)
            time.sleep(POLL_SECONDS)


if __name__ == "__main__":
    main()
