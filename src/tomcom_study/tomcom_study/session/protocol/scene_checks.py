"""Which keys of a study file go with FetchFruit, and which with a task."""

from pydantic import BaseModel

from tomcom_ros.files.document import MistakeError, Place
from tomcom_study.session.protocol.checks import place_of
from tomcom_study.session.protocol.form import PRACTICE, StudyForm
from tomcom_study.session.protocol.scenes import FETCH_FRUIT, MOTIONS

_OF_BLOCKS = {"motion", "instructions", "seconds", "repeat", "rest", "text"}
_OF_PRACTICE = {"until", "at_least", "at_most", "finished"}


def check_scenes(form: StudyForm) -> None:
    parts: dict[Place, BaseModel] = {
        **{place_of(name): each for name, each in form.with_practice.items()},
        **{("groups", name): each for name, each in form.groups.items()},
        ("trials",): form.trials,
        **({(PRACTICE, "until"): form.practice.until} if form.practice else {}),
    }
    given = [
        (*place, key) for place, part in parts.items() for key in sorted(part.model_fields_set)
    ]
    keys = "parameters", "plants", "probes", "carry", "learn_priors", "scenes"
    given += [(key,) for key in keys if key in form.model_fields_set]
    for place in given:
        if not form.watching and place[-1] in ("motion", "scenes"):
            cure = "Remove it. For the arm, set the parameter 'legible'."
            raise MistakeError(place, f"Only 'task: {FETCH_FRUIT}' has this. {cure}")
        if form.watching and place[-1] not in {"scenes", *_OF_BLOCKS, *_OF_PRACTICE}:
            raise MistakeError(place, f"In {FETCH_FRUIT} she only watches. Remove this.")
    for group, met in form.by_group.items() if form.watching else ():
        for name, condition in met.conditions.items():
            if not condition.motion:
                place = (
                    place_of(name) if "conditions" in form.model_fields_set else ("groups", group)
                )
                raise MistakeError(place, f"Give it a 'motion': {', '.join(MOTIONS)}.")
