"""A lab's own package: a task and a hint policy, written with tomcom's public names alone."""

import json
from itertools import permutations

from tomcom_inference import Situation
from tomcom_ros import Decision, Option, Parameters
from tomcom_tasks import Task, parse_task

PEGS = ("left", "middle", "right")
DISCS = ("small_disc", "medium_disc", "large_disc")
SILENCE = "silence"
PATIENCE = 2  # evidences in a row


def hanoi() -> Task:
    """The Towers of Hanoi, for a person who may be wrong about the peg to build on."""
    aspects: dict[str, object] = {disc: {"values": PEGS, "known": True} for disc in DISCS}
    aspects["target"] = {
        "values": PEGS[1:],
        "start": "middle",
        "prior": {"middle": 0.6, "right": 0.4},
    }
    keys = {
        "format": 1,
        "name": "hanoi",
        "description": "Move the tower to the target peg. No disc may lie on a smaller one.",
        "aspects": aspects,
        "actions": {f"{a}_to_{b}": {"cases": _moves(a, b)} for a, b in permutations(PEGS, 2)},
        "goal": [dict.fromkeys([*DISCS, "target"], peg) for peg in PEGS[1:]],
        "hints": {"target": {"about": "target", "text": "Build on the {target} peg"}},
    }
    # A task is its text: every node and every recording gets that, and needs no package.
    return parse_task(json.dumps(keys, indent=1), "hanoi")


def _moves(source: str, target: str) -> list[dict[str, object]]:
    """A disc can move if all smaller ones lie on the third peg."""
    (third,) = set(PEGS) - {source, target}
    return [
        {"when": {**dict.fromkeys(DISCS[:i], third), disc: source}, "set": {disc: target}}
        for i, disc in enumerate(DISCS)
    ]


class Patient:
    """A `HintPolicy` that gives her time to notice a false belief by herself."""

    def __init__(self) -> None:
        self._doubtful = 0

    def decide(self, situation: Situation, parameters: Parameters) -> Decision:
        # A hint's value is how far her belief in its truth lies under the threshold.
        options = [Option(name=SILENCE, value=0.0)]
        for hint in situation.task.hints:
            right = min(situation.belief_in(j)[situation.truth[j]] for j in hint.aspects)
            options.append(Option(name=hint.name, value=parameters.threshold - float(right)))
        best = max(options, key=lambda option: option.value)
        self._doubtful = 0 if best.name == SILENCE else self._doubtful + 1
        if self._doubtful < PATIENCE:
            return Decision(options=tuple(options), reason="She may be right, or may yet notice.")
        reason = f"She has seemed wrong {self._doubtful} times in a row."
        return Decision(hint=best.name, options=tuple(options), reason=reason)
