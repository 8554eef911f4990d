"""The five grid scenarios of Bühler (2022), in closed loop with a simulated person.

Exits with 1 unless scenarios 1, 2, 4 and 5 come out as published, with both published filters and
every seed. The baselines and scenario 3 are shown as they come out.
"""

import argparse
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import yaml
from _grid_walker import MOVES, Walker

from tomcom_inference import Situation
from tomcom_planner import Assistant
from tomcom_ros import Evidence, Press
from tomcom_tasks import Task, World, load_task, parse_task

FILTERS = ("linearised", "particle")
SURE = 0.95
MAX_MOVES = 40
GOAL = 2  # the aspect


@dataclass
class Walk:
    moves: str = ""
    hints: list[tuple[int, str]] = field(default_factory=list)  # each after so many moves
    situations: list[Situation] = field(default_factory=list)

    def __str__(self) -> str:
        hints = ", ".join(f"{name} at {k}" for k, name in self.hints[:3]) or "no hint"
        more = f" and {len(self.hints) - 3} more" if self.hints[3:] else ""
        count = len(self.moves) if self.situations[-1].done else "endless"
        return f"{count:>7} moves  {self.moves[:18]:18} {hints}{more}"


@dataclass(frozen=True)
class Scenario:
    title: str
    keys: dict[str, Any]  # of the task file, which also set the filter's prior
    door_open: float  # her belief
    first_goal: float
    published: Callable[[Walk], bool]

    def task(self) -> Task:
        keys = yaml.safe_load(load_task("grid_world").text)
        parameters = {"parameters": keys["parameters"] | self.keys.get("parameters", {})}
        return parse_task(yaml.safe_dump(keys | self.keys | parameters, sort_keys=False))

    def walker(self, task: Task) -> Walker:
        pose = task.aspects[0]
        return Walker(
            task,
            {
                "pose": dict(zip(pose.values, pose.prior, strict=True)),
                "door": {"open": self.door_open},
                "goal": {"g1": self.first_goal},
            },
        )


def _knowing(pose: str) -> dict[str, Any]:
    return {"start": pose, "believed_start": []}


# The robot knows her belief: the filter starts there, and has no noise.
_HER_BELIEF = {
    "doors": {"door": {"cell": [0, 1], "believed_open": SURE}},
    "believed_goal": {"g1": 1 - SURE, "g2": SURE},
    "concentration": 1_000_000,
    "parameters": {"precision": 1e9, "process_noise": 0},
}
SCENARIOS = {
    1: Scenario(
        "What to say: her second turn shows that she believes the door open",
        {},
        SURE,
        SURE,
        lambda walk: walk.hints == [(2, "door")] and walk.moves == "RRLFLFFLFFF",
    ),
    2: Scenario(
        "Looking for herself: she steps forward to see the door, and needs no hint",
        _knowing("1 0 W"),
        0.5,
        SURE,
        # Near the fork a hint about the goal may be worth its cost.
        lambda walk: walk.moves == "FRRFFFLFFLFFF" and all(k >= 8 for k, _ in walk.hints),
    ),
    4: Scenario(
        "Risky fork: the goal is told before any mistake",
        _knowing("3 2 N"),
        0.5,
        1 - SURE,
        lambda walk: walk.hints == [(0, "goal")] and walk.moves == "LFFF",
    ),
    5: Scenario(
        "Harmful truth: told early, the goal would send her to the shut door",
        _knowing("2 0 N") | _HER_BELIEF,
        SURE,
        1 - SURE,
        lambda walk: walk.hints == [(5, "goal")] and walk.moves == "RFLFFLFFF",
    ),
}


def play(scenario: Scenario, script: str = "", **settings: object) -> Walk:
    """With a script, she makes just those moves and is shown no hint."""
    task = scenario.task()
    assistant = Assistant(task, task.parameters.changed(settings))
    world, walker, walk = World(task, 0), scenario.walker(task), Walk()
    evidence = Evidence(number=0, step=0, state=task.decode(world.state))
    for k in range(len(script) + 1 if script else MAX_MOVES):
        situation, decision = assistant.update(evidence)
        walk.situations.append(situation)
        if world.done or (script and k == len(script)):
            break
        hint, dictated = ("", "") if script else (decision.hint, decision.action)
        told = (hint,) if hint and not dictated else ()
        if hint:
            walk.hints.append((k, f"'{dictated}'" if dictated else hint))
        if told:
            walker.read(hint, world.state)
        move = script[k : k + 1] or dictated[:1].upper() or walker.choose()
        step = world.press(Press(actor="human", action=MOVES[move]))
        walker.moved(move, world.state)
        walk.moves += move
        evidence = Evidence(
            number=step.step,
            step=step.step,
            actor="human",
            action=step.action,
            state=step.state,
            hints=told,
            dictated=dictated,
        )
    return walk


def check(number: int, seeds: int) -> bool:
    scenario, passed = SCENARIOS[number], True
    print(f"\nScenario {number}. {scenario.title}")
    for name in FILTERS:
        walks = [play(scenario, filter=name, seed=seed) for seed in range(seeds)]
        failed = [walk for walk in walks if not scenario.published(walk)]
        verdict = f"as published with {seeds - len(failed)} of {seeds} seeds"
        print(f"  {'tomcom, ' + name:22}{(failed or walks)[0]}; {verdict}")
        passed &= not failed
    for name in FILTERS:
        print(f"  {'threshold, ' + name:22}{play(scenario, filter=name, policy='threshold')}")
    for count in (1, 5):
        walk = play(scenario, policy="deviation", dictations=count)
        print(f"  {f'deviation, {count} dictated':22}{walk}")
    print(f"  {'none':22}{play(scenario, policy='none')}")
    return passed


def show_slip() -> None:
    print("\nScenario 3. Slip: as 1, but her third move is F. Her inferred belief in goal g1:")
    for name in FILTERS:
        changes = []
        for rationality in (2, 5, 10, 20):
            *_, before, after = play(
                SCENARIOS[1], "RRF", filter=name, rationality=rationality, policy="none"
            ).situations
            change = f"{before.belief_in(GOAL)[0]:.2f} to {after.belief_in(GOAL)[0]:.2f}"
            changes.append(f"{change} at rationality {rationality}")
        print(f"  {name:12}{', '.join(changes)}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", type=int, default=6, choices=range(1, 101), metavar="N")
    seeds = parser.parse_args().seeds
    passed = [check(number, seeds) for number in SCENARIOS]
    show_slip()
    print("\nAll four came out as published." if all(passed) else "\nFAILED")
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(main())
