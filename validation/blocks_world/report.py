"""The published grid, and the learned policy against silence."""

from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, product

from simulated.runs import Mean, print_table, run_jobs

from blocks_world.experiments import Setting, Summary, train_and_test, while_learning
from blocks_world.game import BELIEFS, GOALS
from tomcom_planner.policies.learning.learner import Schedule
from tomcom_planner.policies.learning.table_file import parse_table, rules

BONUSES = (1200, 2500)
STEADY = (Schedule(0.1), Schedule(0.01), Schedule(0.001))
DECAYING = Schedule(0.1, 0.05)
MOST_MESSAGES = 18
CLAIMED = "goals"  # chosen on the tuning seeds
CONTROL = "goals, reward reversed"


def _mean(summaries: Sequence[Summary], name: str, digits: str = ".1f") -> str:
    return format(Mean.of(getattr(each, name) for each in summaries), digits).lstrip("+")


def _reduction(these: Sequence[Summary], those: Sequence[Summary], name: str) -> Mean:
    return Mean.of(getattr(b, name) - getattr(a, name) for a, b in zip(these, those, strict=True))


def grid(seeds: range, options: Namespace) -> dict[str, bool]:
    cells = [*product([(BELIEFS,), (GOALS,)], BONUSES, (*STEADY, DECAYING)), ((), 0, Schedule(0))]
    jobs = [Setting(*cell, seed) for cell in cells for seed in seeds]
    results = iter(run_jobs(while_learning, jobs, options))
    whole, late = {}, {}
    for cell in cells:
        whole[cell], late[cell] = zip(*(next(results) for _ in seeds), strict=True)
    print_table(
        f"Blocks World while learning: means per game over {len(seeds)} seeds, 95% intervals.",
        ["about", "bonus", "exploration", "cycles", "messages", "in the second half", "lost"],
        (
            [
                "".join(about) or "silent",
                bonus or "",
                f"{schedule.start or ''}{', decaying' * bool(schedule.decay)}",
                _mean(games, "cycles"),
                _mean(games, "messages"),
                _mean(late[about, bonus, schedule], "messages"),
                f"{Mean.of(each.lost for each in games).value:.2%}",
            ]
            for (about, bonus, schedule), games in whole.items()
        ),
    )
    checks = {}
    for about, bonus in product((BELIEFS, GOALS), BONUSES):
        runs = [whole[(about,), bonus, schedule] for schedule in STEADY]
        falls = all(_reduction(low, high, "messages").value > 0 for high, low in pairwise(runs))
        clear = _reduction(runs[-1], runs[0], "messages").positive
        checks[f"fewer messages about {about} as exploration falls, bonus {bonus}"] = (
            falls and clear
        )
    return checks


def policy(seeds: range, options: Namespace) -> dict[str, bool]:
    silent = Setting((), BONUSES[0], STEADY[0], seed=0)
    goals = replace(silent, about=(GOALS,))
    teams = {
        "silent": silent,
        "beliefs": replace(silent, about=(BELIEFS,)),
        "goals": goals,
        "both": replace(silent, about=(BELIEFS, GOALS)),
        "goals, to A1": replace(goals, ignores_goals=True),
        CONTROL: replace(goals, reversed_reward=True),
    }
    jobs = [replace(setting, seed=seed) for setting in teams.values() for seed in seeds]
    results = iter(run_jobs(train_and_test, jobs, options))
    found = {name: [next(results) for _ in seeds] for name in teams}
    rows = [("silent", "kept"), *product(list(teams)[1:], ("last", "kept")), (CLAIMED, "rainbow")]
    games = {(name, kind): [getattr(e, kind) for e in found[name]] for name, kind in rows}
    saved = {
        (name, kind): _reduction(these, [getattr(e, kind) for e in found["silent"]], "cycles")
        for (name, kind), these in games.items()
    }
    print_table(
        f"Blocks World after learning, on new maps: {len(seeds)} seeds, 95% intervals.",
        ["about", "table", "cycles", "fewer than silent", "messages", "repeats", "lost"],
        (
            [
                name,
                {"rainbow": "kept, on Rainbow"}.get(kind, kind) * (name != "silent"),
                _mean(these, "cycles"),
                f"{saved[name, kind]:.1f}",
                _mean(these, "messages"),
                _mean(these, "repeats", ".2f"),
                f"{Mean.of(each.lost for each in these).value:.1%}",
            ]
            for (name, kind), these in games.items()
        ),
    )
    first = parse_table(found[CLAIMED][0].tables[0], "The kept table")
    print("\nThe first seed's kept table for goals:", *rules(first), sep="\n  ")
    kept = games[CLAIMED, "kept"]
    lead = _reduction(kept, games[CONTROL, "kept"], "cycles")
    print(f"\nCycles saved over the table kept with the reward reversed: {lead:.1f}")
    return {
        "the kept policy finishes sooner than silence": saved[CLAIMED, "kept"].positive,
        "it is not behind the one kept with the reward reversed": not lead.negative,
        f"it sends at most {MOST_MESSAGES} messages a game, for each seed": all(
            each.messages <= MOST_MESSAGES for each in kept
        ),
        "it never repeats itself": not any(each.repeats for each in kept),
    }
