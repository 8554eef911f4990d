"""`tomcom study status`: list who has taken part."""

from argparse import Namespace

from tomcom_bringup.cli.common import Result, say
from tomcom_bringup.cli.options import Commands, study_folder


def add_command(commands: Commands) -> None:
    parser = commands.add_parser("status", parents=[study_folder()], help="list who has taken part")
    parser.set_defaults(run=_run)


def _run(options: Namespace) -> Result:
    from tomcom_study.session.store.folder import StudyFolder
    from tomcom_study.session.store.ledger import ENDED, EXCLUDED, SKIPPED

    folder = StudyFolder(options.folder)
    people = [
        {
            "pseudonym": each.pseudonym,
            "slot": each.consent.slot,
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
        say(f"{each.pseudonym}  {', then '.join(each.order)}: {each.status}{where}{played}")
        for trial in each.scored_trials:
            if trial.status in (SKIPPED, ENDED, EXCLUDED):
                say(f"     {trial.stage.id}: {trial.status}. {trial.standing.reason}".rstrip())
    gone = [each.participant for each in folder.withdrawals]
    if gone:
        say(f"Withdrawn: {', '.join(gone)}")
    for number, amendment in enumerate(folder.amendments, 1):
        say(f"Amendment {number}: {amendment.reason}")
    say(f"{len(free := folder.free_slots())} of {len(folder.settings.orders)} slots are free.")
    return {
        "simulated": folder.simulated,
        "participants": people,
        "withdrawn": gone,
        "amendments": [each.reason for each in folder.amendments],
        "free_slots": free,
    }
