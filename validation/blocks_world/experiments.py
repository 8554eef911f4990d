"""Series of games: the published settings, and the search for a policy worth keeping."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil
from random import Random
from statistics import fmean

from blocks_world.game import COST, MOST_CYCLES, Game, Result, Team, new_team
from blocks_world.maps import RAINBOW, random_map
from tomcom_planner.policies.learning.learner import Learner, Row, Schedule
from tomcom_planner.policies.learning.table_file import table_text

GAMES = 200  # as published
TEST_GAMES = 100
MOST_CHECKS, CHECK_GAMES = 20, 20
GREEDY = Schedule(0.0)


@dataclass(frozen=True)
class Setting:
    about: tuple[str, ...]
    bonus: float
    schedule: Schedule
    seed: int
    ignores_goals: bool = False  # goals fall on an A1 listener, who ignores them
    reversed_reward: bool = False  # the learner is rewarded for losing time; the selection is not


@dataclass(frozen=True)
class Summary:
    """Means per game. A lost game counts as the longest."""

    cycles: float
    messages: float
    repeats: float
    lost: float


def summary(results: Sequence[Result]) -> Summary:
    rows = [(r.cycles if r.won else MOST_CYCLES, r.messages, r.repeats, not r.won) for r in results]
    return Summary(*map(fmean, zip(*rows, strict=True)))


def play(
    team: Team, games: range, name: str, schedule: Schedule = GREEDY, *, rainbow: bool = False
) -> list[Result]:
    """Series of the same name have the same maps."""
    results = []
    for i in games:
        random = Random(f"{name} {i}")
        layout = RAINBOW if rainbow else random_map(random)
        results.append(Game(team, layout, schedule.exploration(i), random).play())
    return results


class ReversedReward(Learner):
    """The control: a learner that gets the negative of each reward."""

    def learn(self, row: Row, spoke: bool, reward: float, next_value: float = 0.0) -> None:
        super().learn(row, spoke, -reward, next_value)


def _team(setting: Setting) -> Team:
    team = new_team(
        setting.about, ReversedReward() if setting.reversed_reward else Learner(), setting.bonus
    )
    return replace(team, listener=1) if setting.ignores_goals else team


def while_learning(setting: Setting) -> tuple[Summary, Summary]:
    """All games, and their second half."""
    results = play(_team(setting), range(GAMES), f"train {setting.seed}", setting.schedule)
    return summary(results), summary(results[GAMES // 2 :])


def _frozen(team: Team) -> Team:
    return replace(team, tables={k: t.copy() for k, t in team.tables.items()}, learner=None)


def _would_repeat(team: Team) -> bool:
    rows = (each for table in team.tables.values() for each in table.rows.items())
    return any(told == "yes" and row.gain > COST for (told, *_), row in rows)


@dataclass(frozen=True)
class Tested:
    last: Summary  # the table at the end of training
    kept: Summary
    rainbow: Summary  # the kept one, on the fixed map
    tables: list[str]  # the kept ones, as files


def train_and_test(setting: Setting) -> Tested:
    """Trains, keeps the best table on the way, and plays new games with it.

    The values never settle, as a bonus of hundreds drowns a cost of 1. So some of the tables that
    have no rule to repeat a message are tried, with the silent one, and that with the highest
    return is kept.
    """
    team, seed = _team(setting), setting.seed
    candidates = [_frozen(team)]
    for i in range(GAMES):
        play(team, range(i, i + 1), f"train {seed}", setting.schedule)
        if not _would_repeat(team):
            candidates.append(_frozen(team))

    def mean_return(candidate: Team) -> float:
        results = play(candidate, range(CHECK_GAMES), f"check {seed}")
        return fmean(candidate.earned(each) - COST * each.messages for each in results)

    tried = candidates[: 0 : -ceil(len(candidates) / MOST_CHECKS)]
    kept = max([*tried, candidates[0]], key=mean_return)
    games, name = range(TEST_GAMES), f"test {seed}"
    return Tested(
        last=summary(play(_frozen(team), games, name)),
        kept=summary(play(kept, games, name)),
        rainbow=summary(play(kept, games, name, rainbow=True)),
        tables=[table_text(table) for table in kept.tables.values()],
    )
