"""`tomcom study withdraw`: delete a person's data."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from pathlib import Path

from tomcom_bringup.cli.common import Result, counted, say
from tomcom_bringup.cli.options import study_folder
from tomcom_study.session.memory.parameters import had_learnt_priors
from tomcom_study.session.store.folder import StudyFolder
from tomcom_study.session.store.teaching import DEBRIEFING, debriefing_of
from tomcom_study.session.withdrawal import withdraw as withdrawal


def add_withdraw(parser: ArgumentParser) -> None:
    study_folder(parser)
    add = parser.add_argument
    add("participant", metavar="PSEUDONYM", help="such as P03")
    add("--dry-run", action="store_true", help="only list the files")


def do_withdraw(options: Namespace) -> Result:
    folder, dry = StudyFolder(options.folder), options.dry_run
    free = folder.free_slots()
    hers = [each for each in folder.sessions if each.pseudonym == options.participant]
    owed = [debriefing_of(each) for each in hers if each.plants and DEBRIEFING not in each.closed]
    traces = (withdrawal.holdings if dry else withdrawal.withdraw)(folder, options.participant)
    files, trimmed, left = map(_names, (traces.removed, traces.trimmed, traces.left))
    for file in files:
        say(file)
    for file in trimmed:
        say(f"{'Would be kept' if dry else 'Kept'}, without her rows: {file}")
    if dry:
        say(f"This would remove {counted(len(files), 'file')}.")
    else:
        freed = ", and freed her slot" * (folder.free_slots() != free)
        say(
            f"Removed {counted(len(files), 'file')}{freed}. Make the report anew, "
            "and delete any copies or backups that lie outside the study's folder."
        )
    if any(map(had_learnt_priors, folder.sessions)):
        say(
            "Other people's trials keep the priors that they ran with. Those are shares among "
            "several people, of whom she may be one. No further trial uses her data."
        )
    if left:
        say("These may still hold something of hers. Edit or delete each of them yourself:")
        say("\n".join(f"  {file}" for file in left))
    if unread := _names(traces.unread):
        say("These cannot be searched. Delete any that was made from her data:")
        say("\n".join(f"  {file}" for file in unread))
    for text in owed:
        say(f"She has not confirmed her debriefing, so please pass it on to her:\n{text}")
    return {
        "files": files,
        "trimmed": trimmed,
        "left": left,
        "unread": unread,
        "removed": not dry,
        "passed": dry or not left,
        "free_slots": folder.free_slots(),
    }


def _names(files: Iterable[Path]) -> list[str]:
    return [str(file) for file in sorted(files)]
