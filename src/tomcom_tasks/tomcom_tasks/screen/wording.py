"""Every fixed word that the participant reads. A task file replaces them under `words`."""

import re
from collections.abc import Collection, Mapping

from tomcom_ros.core.errors import suggest
from tomcom_ros.files.document import MistakeError, Place

BLANK = re.compile(r"\{([^{}]+)\}")
RIGHT_TO_LEFT = {"ar", "ckb", "dv", "fa", "he", "ps", "sd", "ug", "ur", "yi"}
RIGHT_TO_LEFT_SCRIPTS = {"adlm", "arab", "hebr", "nkoo", "syrc", "thaa"}

WORDS = {
    "score": "Score",
    "finished": "Finished",
    "result": "Score {score} after {steps} steps",
    "waiting": "Waiting for the task…",
    "connection_lost": "Connection lost. Trying again…",
    "unknown": "?",
    "next_action": "Next: {action}",
    "warning": "That was a mistake",
    "unexplained": "I cannot explain what you are doing",
    "offer_to_do": "Shall I do this for you: {action}?",
    "offer_to_show": "Shall I show you the next step?",
    "accept": "Yes, please",
    "decline": "No, thanks",
    "helping": "Help is on its way…",
    "fewer_hints": "fewer hints",
    "more_hints": "more hints",
    "hint_log": "Earlier hints",
    "which_outcome": "How did it turn out: {action}?",
    "awaiting_outcome": "Waiting for the result: {action}…",
    "covered": "not in view",
    "space_key": "space",
    "person_board": "your board",
    "shared_board": "shared board",
    "robot_board": "robot's board",
    "no_button": "no button",
    # Procedures
    "step_done": "done",
    "step_failed": "failed",
    "step_missed": "missing",
    "step_wrong": "wrong",
    "you_or_robot": "you or robot",
    "undo": "undo",
    "take": "take",
    "put_back": "put back",
    "in_rack": "in the rack",
    "with_you": "with you",
    "with_robot": "with the robot",
    "declare_finished": "I have finished",
    "not_finished": "The work is not finished",
    "comes_first": "“{earlier}” comes before “{step}”",
    "still_needed": "“{step}” still has to be done",
    "is_done": "“{step}” is done already",
    "has_failed": "“{step}” has failed. Try it again",
    "right_variant": "For “{step}”, choose {variant}",
    "redo_step": "Undo “{step}” and do it again. {hint}",
    "needs_tool": "“{step}” needs the {tool}",
    "robot_needs": "The robot needs the {tool}. Put it back",
    "does_not_fit": "“{step}”: {variant} does not fit",
    # The kitchen
    "human_storage": "your storage",
    "both_storage": "shared storage",
    "robot_storage": "robot's storage",
    "bottom_up": "from the bottom up",
    "is_empty": "It is empty.",
    # The grid
    "you": "you",
    "around_you": "around you",
    "places": "You are at one of {count} places.",
    "goal": "the goal",
    "maybe_goal": "may be the goal",
    "door_unseen": "not seen yet",
    "door_open": "open",
    "door_closed": "closed",
    # The button task, which also uses "you". Procedures use "robot" too.
    "robot": "robot",
    "start": "start",
    "end": "end",
    "episode": "Episode {episode} of {episodes}",
    "begin": "Press “{action}” to begin",
    "robot_waits": "The robot is waiting",
    "robot_presses": "The robot is pressing {action}",
    "upper_row": "after press {count}, upper row",
    "lower_row": "after press {count}, lower row",
}


def fill(text: str, values: Mapping[str, str]) -> str:
    """Fill the blanks, such as {action}. Unlike `str.format`, this cannot reach into objects."""
    return BLANK.sub(lambda blank: values.get(blank[1], blank[0]), text)


def check_blanks(text: str, allowed: Collection[str], place: Place) -> None:
    for blank in BLANK.findall(text):
        if blank not in allowed:
            cure = suggest(blank, allowed) if allowed else "Remove the braces."
            raise MistakeError(place, f"Nothing can fill {{{blank}}} here. {cure}")


def own_words(words: Mapping[str, str]) -> dict[str, str]:
    for name, text in words.items():
        if name not in WORDS:
            raise MistakeError(("words", name), f"This word is unknown. {suggest(name, WORDS)}")
        check_blanks(text, BLANK.findall(WORDS[name]), ("words", name))
    return {**WORDS, **words}


def language_tag(language: str) -> str:
    if not re.fullmatch("[a-zA-Z]{2,3}([-_][a-zA-Z0-9]+)*", language):
        cure = "Write one such as de, ar or pt-BR."
        raise MistakeError(("language",), f"'{language}' is no language tag. {cure}")
    return language.replace("_", "-")


def runs_right_to_left(language: str) -> bool:
    first, *rest = language.lower().split("-")
    scripts = [part for part in rest if len(part) == 4]
    return scripts[0] in RIGHT_TO_LEFT_SCRIPTS if scripts else first in RIGHT_TO_LEFT
