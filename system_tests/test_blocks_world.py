"""validation/learned_speaking.py: the rules of Blocks World for Teams."""

import importlib
from pathlib import Path
from random import Random
from types import SimpleNamespace

import pytest

from tomcom_planner.policies.learning.learner import Learner, Schedule


@pytest.fixture
def parts(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).resolve().parents[1] / "validation")
    names = ("experiments", "game", "maps")
    return SimpleNamespace(**{n: importlib.import_module(f"blocks_world.{n}") for n in names})


def test_silent_players_win_on_both_maps(parts):
    for rainbow in (False, True):
        results = parts.experiments.play(parts.game.Team(), range(30), "test", rainbow=rainbow)
        assert all(each.won and not each.messages for each in results)


def test_announced_goals_save_time_with_a2_and_none_with_a1(parts):
    team = parts.game.new_team(("goals",), None, 1200)
    team.tables["goals"].rows["no", "3", "0"].speak = 2.0
    silent, a2, a1 = (
        parts.experiments.summary(parts.experiments.play(each, range(30), "test"))
        for each in (parts.game.Team(), team, parts.game.Team(team.tables, listener=1))
    )
    assert a2.cycles < 0.85 * silent.cycles
    assert (a1.cycles, a2.repeats) == (silent.cycles, 0)


def test_a_block_is_known_from_inside_its_room_or_from_a_message(parts):
    game = parts.game.Game(parts.game.Team(), parts.maps.RAINBOW, 0, Random(0))
    player = game.players[0]
    player.place = parts.maps.DOORS[3]
    player.look()
    assert not player.beliefs
    player.place = 3
    player.look()
    player.hear_block(0, 1)
    assert player.beliefs == {2: 3, 14: 3, 0: 1}


def test_a_game_ends_as_lost_once_the_last_block_of_a_colour_is_gone(parts):
    layout = parts.maps.Map(parts.maps.COLOURS[:6], parts.maps.COLOURS[:6], (0, 1, 2, 3, 4, 5))
    team = parts.game.Team(listener=2)
    game = parts.game.Game(team, layout, 0, Random(0))
    game.players[0].holds = game.world.rooms[0].pop()
    game.players[1].think()
    game.players[0].hear_goal(game.players[1].goal)
    result = game.play()
    assert (result.won, result.cycles, team.earned(result)) == (False, 1, 0)
    assert parts.experiments.summary([result]).lost == 1


def test_the_learner_meets_the_fourteen_published_belief_states(parts):
    team = parts.game.new_team(("beliefs",), Learner(), 1200)
    parts.experiments.play(team, range(10), "test", Schedule(0.1))
    rows = team.tables["beliefs"].rows.values()
    assert sum(row.times_silent + row.times_spoken > 0 for row in rows) == 14
