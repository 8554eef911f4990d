"""Who is simulated in a rehearsal, unless the researcher says."""

from tomcom_study.session.store.folder import StudyFolder
from tomcom_study.session.store.session import Session

USUAL = "mistaken"
# Only these stall and answer an offer. The second and third are the paper's two hard cases.
STALLING = ("stuck", "engaged", "unwilling")


def person_for(folder: StudyFolder, session: Session) -> str:
    """In a study with offers, the three take turns within each group."""
    if not any(folder.study.settings_of("offers")):
        return USUAL
    earlier = folder.settings.slots[: session.consent.slot - 1]
    return STALLING[sum(each.group == session.group for each in earlier) % len(STALLING)]
