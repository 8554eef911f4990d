"""One game, in which tomcom's learner decides on every cycle for every belief and goal."""

from dataclasses import dataclass, field
from random import Random

from blocks_world.maps import STARTS, WANTED, Map
from blocks_world.players import Player, World
from tomcom_planner.policies.learning.learner import Learner, Row, Table

COST = 1.0  # of a message
MOST_CYCLES = 400
# The published bonuses count finer steps. At this rate a silent game earns about half of 1200.
STEPS_PER_CYCLE = 6
BELIEFS, GOALS = "beliefs", "goals"
FEATURES = {BELIEFS: ("told", "ahead"), GOALS: ("told", "level", "distance")}
_TOLD = ("no", "yes")
_GOAL = -1  # in place of a block


@dataclass
class Result:
    cycles: int = 0
    messages: int = 0
    repeats: int = 0  # messages about what it had already told
    won: bool = False


@dataclass
class Team:
    """Both players speak by the same tables: one for beliefs, one for goals, both or neither."""

    tables: dict[str, Table] = field(default_factory=dict)
    listener: int = 1  # A1 or A2
    learner: Learner | None = None
    bonus: float = 1200.0

    def earned(self, result: Result) -> float:
        return result.won * max(0.0, self.bonus - STEPS_PER_CYCLE * result.cycles)


def new_team(about: tuple[str, ...], learner: Learner, bonus: float) -> Team:
    """As published, goals are told to A2, and beliefs alone to A1."""
    tables = {each: Table(f"blocks world {each}", FEATURES[each], COST) for each in about}
    return Team(tables, 2 if GOALS in about else 1, learner, bonus)


class Game:
    def __init__(self, team: Team, layout: Map, exploration: float, random: Random) -> None:
        self._team, self._exploration, self._draw = team, exploration, random.random
        self.world = World(layout)
        self.players = [Player(self.world, place, team.listener, random) for place in STARTS]
        self.players[0].partner, self.players[1].partner = self.players[::-1]
        # For each player, the latest decision about each block and about its goal.
        self._last: list[dict[int, tuple[Row, bool]]] = [{}, {}]
        self._rows: dict[str, tuple[Row, Row]] = {}  # for a block's colour: untold and told
        self._rows_at = -1
        self._result = Result()

    def play(self) -> Result:
        """A game that cannot be won ends as soon as that is so, and earns no bonus."""
        world, result, tables = self.world, self._result, self._team.tables
        while not (result.won or world.unwinnable or result.cycles == MOST_CYCLES):
            result.cycles += 1
            for player, last in zip(self.players, self._last, strict=True):
                player.look()
                player.think()
                if BELIEFS in tables:
                    self._tell_beliefs(player, last)
                if GOALS in tables:
                    self._tell_goal(player, last)
                player.act()
                if world.delivered == WANTED:
                    result.won = True
                    break
        bonus = self._team.earned(result)
        if learner := self._team.learner:
            for last in self._last:
                for row, spoke in last.values():
                    learner.learn(row, spoke, bonus)
        return result

    def _decide(self, last: dict[int, tuple[Row, bool]], item: int, row: Row, told: bool) -> bool:
        if (learner := self._team.learner) and (before := last.get(item)):
            learner.learn(before[0], before[1], 0.0, row.value(COST))
        speaks = row.speaks(COST, self._exploration, self._draw())
        last[item] = row, speaks
        if speaks:
            self._result.messages += 1
            self._result.repeats += told
        return speaks

    def _tell_beliefs(self, player: Player, last: dict[int, tuple[Row, bool]]) -> None:
        world = self.world
        if self._rows_at != world.delivered:
            self._rows_at, rows = world.delivered, self._team.tables[BELIEFS].rows
            remaining = world.sequence[world.delivered :]
            for colour in world.colours:
                ahead = str(remaining.index(colour)) if colour in remaining else "absent"
                self._rows[colour] = rows["no", ahead], rows["yes", ahead]
        for block, room in player.beliefs.items():
            told = block in player.told
            if self._decide(last, block, self._rows[world.colours[block]][told], told):
                player.told.add(block)
                player.partner.hear_block(block, room)

    def _tell_goal(self, player: Player, last: dict[int, tuple[Row, bool]]) -> None:
        if goal := player.goal:
            distance = "none" if player.distance is None else str(player.distance)
            row = self._team.tables[GOALS].rows[_TOLD[player.goal_told], str(goal.level), distance]
            if self._decide(last, _GOAL, row, player.goal_told):
                player.goal_told = True
                player.partner.hear_goal(goal)
