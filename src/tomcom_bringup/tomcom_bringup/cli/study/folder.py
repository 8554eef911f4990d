"""`tomcom study plan`, `status`, `exclude`, `include` and `repair`."""

import shutil
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from tomcom_bringup.cli.common import Result, counted, say
from tomcom_bringup.cli.options import count, study_folder, up_to
from tomcom_ros.core.errors import InputError, os_errors
from tomcom_study.analysis.study_results.sample_size import ALPHA, Assumption
from tomcom_study.session.protocol.form import MOST_PARTICIPANTS, StudyForm
from tomcom_study.session.protocol.order import block_size, describe, imbalance
from tomcom_study.session.protocol.study import cell_name, frozen_form
from tomcom_study.session.store import exclusion, planning, repairs
from tomcom_study.session.store.entries import Settings
from tomcom_study.session.store.folder import StudyFolder
from tomcom_study.session.store.ledger import ENDED, EXCLUDED, SKIPPED


def _people(text: str) -> int:
    if count(text) > MOST_PARTICIPANTS:
        raise ArgumentTypeError(f"'{text}' is more than {MOST_PARTICIPANTS}")
    return int(text)


def _number(low: float, high: float) -> Callable[[str], float]:
    def read(text: str) -> float:
        with suppress(ValueError):
            if low <= float(text) <= high:
                return float(text)
        raise ArgumentTypeError(f"'{text}' is no number from {low} to {high}, such as 0.8")

    return read


def design(parser: ArgumentParser) -> None:
    """A study file, and what may override it."""
    parser.add_argument("study", metavar="STUDY", help="a study file, or a bundled study")
    parser.add_argument("--participants", type=_people, metavar="N", help="default: the file's")
    seed = up_to(2**63 - 1, "a whole number from 0 to 2^63 - 1")
    parser.add_argument("--seed", type=seed, metavar="N", help="default: the file's")


def add_plan(parser: ArgumentParser) -> None:
    design(parser)
    add = parser.add_argument
    add("--out", type=Path, metavar="DIR", help="the study's folder; without it, only check")
    add("--amend", default="", metavar="REASON", help="change settings that are frozen")
    about = "the effect to plan for, in standard deviations (default: 0.5)"
    add("--effect", type=_number(0.01, 10), default=0.5, metavar="D", help=about)
    about = "the chance to find it (default: 0.8)"
    add("--power", type=_number(0.1, 0.99), default=0.8, metavar="P", help=about)
    about = "between a person's conditions (default: 0.5)"
    add("--correlation", type=_number(0, 0.99), default=0.5, metavar="R", help=about)


def balance_warnings(settings: Settings) -> list[str]:
    groups = list(frozen_form(settings.study, settings.source).groups)
    if warning := imbalance(groups, settings.orders[0], len(settings.orders)):
        print(f"Warning: {warning}", file=sys.stderr)
    return [warning] if warning else []


def _sample_sizes(form: StudyForm, planned: int, options: Namespace) -> Result:
    """For each effect of the design: its power as planned, and the people that it needs."""
    groups, block = len(form.groups) or 1, block_size([*form.groups], [*form.conditions])
    assumed = Assumption(groups, len(form.conditions), options.effect, options.correlation)
    if assumed.effects:
        alike = f" and a correlation of {assumed.correlation:g}" * (assumed.conditions > 1)
        say(f"From simulated studies with d = {assumed.size:g}{alike}, tested at {ALPHA:.0%}:")
    result: Result = {}
    for effect in assumed.effects:
        needed = assumed.needed(effect, options.power, range(block, MOST_PARTICIPANTS + 1, block))
        power = assumed.power(effect, planned)
        result[effect] = {"needed": needed, "power": power}
        people = f"{needed or f'over {MOST_PARTICIPANTS}'} people"
        people += f", {needed // groups} a group" if needed and groups > 1 else ""
        chance = f"With {planned} it is {power:.0%}."
        say(f"  {effect}: a power of {options.power:.0%} needs {people}. {chance}")
    return result


def _treatment(form: StudyForm, group: str, condition: str) -> Iterator[str]:
    """All in which this group and condition can differ from the others."""
    met = form.in_group(group)
    own = met.conditions[condition]
    yield f"motion {own.motion}" if form.watching else f"hints {own.hints}"
    yield from (f"{key} {value}" for key, value in own.parameters.items())
    yield from (f"page '{page.title}'" for page in met.instructions[len(form.instructions) :])
    for name, limited in (("plants", form.plants), ("probes", form.probes)):
        if limited and limited.holds_in(group, condition):
            yield name
    for name, each in met.questionnaires.items():
        if condition in each.conditions or (each.groups and not each.conditions):
            yield f"questionnaire {name}"


def do_plan(options: Namespace) -> Result:
    if options.out:
        settings = planning.plan(
            options.study, options.out, options.participants, options.seed, options.amend
        ).settings
    else:
        settings = planning.draft(options.study, options.participants, options.seed)
    form = frozen_form(settings.study, settings.source)
    say(described := describe([*form.groups], [*form.conditions]))
    for group, met in form.by_group.items():
        for name in met.conditions:
            label = cell_name(group, name) if len(met.conditions) > 1 else group or name
            say(f"  {label}: {', '.join(_treatment(form, group, name))}")
    for slot, assignment in enumerate(settings.slots, 1):
        say(f"{slot:3}  {assignment}")
    needs = _sample_sizes(form, len(settings.slots), options)
    if options.out:
        say(f"The plan is in {options.out}. Open its console with `tomcom study run`.")
    else:
        say("The study file is fine. Nothing was written; --out DIR makes the study's folder.")
    return {
        "seed": settings.seed,
        "orders": settings.orders,
        "groups": settings.groups,
        "design": described,
        "power": needs,
        "warnings": balance_warnings(settings),
        "folder": options.out and str(options.out),
    }


def add_status(parser: ArgumentParser) -> None:
    study_folder(parser)


def do_status(options: Namespace) -> Result:
    folder = StudyFolder(options.folder)
    people = [
        {
            "pseudonym": each.pseudonym,
            "slot": each.consent.slot,
            "group": each.group,
            "order": each.order,
            "status": each.status,
            "stage": each.stage and each.stage.id,
            "played": each.played,
            "trials": {trial.stage.id: trial.status for trial in each.scored_trials},
        }
        for each in folder.sessions
    ]
    say(f"{folder.study.form.name}{' (simulated)' * folder.simulated}")
    for each in folder.sessions:
        where = f" ({each.stage.id})" if each.stage else ""
        played = ", played" * each.played
        say(f"{each.pseudonym}  {each.assignment}: {each.status}{where}{played}")
        for trial in each.scored_trials:
            if trial.status in (SKIPPED, ENDED, EXCLUDED):
                say(f"     {trial.stage.id}: {trial.status}. {trial.standing.reason}".rstrip())
    gone = [each.participant for each in folder.withdrawals]
    if gone:
        say(f"Withdrawn: {', '.join(gone)}")
    for number, amendment in enumerate(folder.amendments, 1):
        say(f"Amendment {number}: {amendment.reason}")
    say(f"{len(free := folder.free_slots())} of {len(folder.settings.orders)} slots are free.")
    slots = folder.settings.slots
    for group in folder.study.form.groups:
        planned = [slot for slot, each in enumerate(slots, 1) if each.group == group]
        say(f"  group {group}: {len(set(planned).intersection(free))} of {len(planned)} free")
    return {
        "simulated": folder.simulated,
        "participants": people,
        "withdrawn": gone,
        "amendments": [each.reason for each in folder.amendments],
        "free_slots": free,
    }


def add_exclude(parser: ArgumentParser) -> None:
    study_folder(parser)
    add = parser.add_argument
    add("what", metavar="TRIAL", help="such as P03/trial-1-1, or P03 for her whole session")
    add("--reason", required=True, metavar="TEXT", help="for the report, without names")


def do_exclude(options: Namespace, *, counts: bool = False) -> Result:
    folder, (pseudonym, _, stage) = StudyFolder(options.folder), options.what.partition("/")
    session = folder.session(pseudonym)
    exclusion.rule(session, stage.rstrip("/"), counts=counts, reason=options.reason)
    say(f"{options.what} is {'included' if counts else 'excluded'}. Make the report anew.")
    return {"status": session.status, "free_slots": folder.free_slots()}


add_include, do_include = add_exclude, partial(do_exclude, counts=True)


def add_repair(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("source", type=Path, metavar="BAG", help="a run's or a trial's folder")
    add("--out", type=Path, metavar="DIR", required=True, help="a new folder")


def do_repair(options: Namespace) -> Result:
    out = options.out
    with os_errors(out, "Choose a new folder."):
        out.mkdir(parents=True)
    try:
        restored = repairs.repair(options.source, out)
    except (InputError, OSError) as error:
        shutil.rmtree(out)
        raise InputError(str(error)) from None
    say(f"{out} is a whole recording, with {counted(restored, 'message')} from the journals.")
    return {"recording": str(out), "restored": restored}
