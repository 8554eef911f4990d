"""Every member of the panel on sushi, under the planner and under each baseline."""

from argparse import Namespace
from collections.abc import Sequence
from statistics import fmean

from simulated.runs import TUNING_SEED, Mean, Run, averaged, cut, gain, per_100, play, print_table
from tomcom_sim import Outcome, total
from tomcom_sim.people.registry import PANEL

LEAST_CUT = 0.6
LEAST_UNLISTED_CUT = 0.5
MOST_LOSS = 0.5
MOST_INFORMED_LOSS = 0.2
NONE, TOMCOM = "policy=none", "policy=tomcom"
THRESHOLDS = tuple(
    f"policy=threshold threshold={each}" for each in (0.03, 0.06, 0.1, 0.15, 0.2, 0.25, 0.4, 0.55)
)
# The strongest baselines known. `tuning` fails if it finds a stronger one.
THRESHOLD = "policy=threshold threshold=0.25"
BEST_DEVIATION = "policy=deviation deviation=warn"
COMPARED = (TOMCOM, *THRESHOLDS, NONE)  # silence last, as a threshold may have played it already
DEVIATIONS = (
    *(f"policy=deviation dictations={k}" for k in (1, 2, 3)),
    *(f"policy=deviation deviation={variant}" for variant in ("warn", "everything")),
)
PLANNERS = (TOMCOM, f"{TOMCOM} debt=2", f"{TOMCOM} debt=4")
GRIDS = (*PLANNERS, *THRESHOLDS)
ALL = "all"
TARGETED = ("informed", "unlisted")  # those with a target of their own against silence
COUNTS = ("errors", "belief_errors", "error_sequences")
COLUMNS = [
    "settings",
    "errors cut",
    "belief errors cut",
    "firsts cut",
    "hints/100",
    "over none",
]
Results = dict[tuple[str, str], list[Outcome]]


def _results(settings: Sequence[str], episodes: int, seed: int, options: Namespace) -> Results:
    """By person and settings."""
    played = play((Run(who, s) for s in settings for who in PANEL), episodes, seed, options)
    results = {(run.participant, run.settings): outcomes for run, outcomes in played.items()}
    for s in settings:
        results[ALL, s] = averaged([results[who, s] for who in PANEL])
    return results


def tuning(options: Namespace) -> dict[str, bool]:
    episodes = max(2, options.episodes // 25)
    results = _results([*GRIDS, NONE, *DEVIATIONS], episodes, TUNING_SEED, options)
    print_table(
        f"Tuning, on other seeds: {episodes} episodes for each member, all members together.",
        COLUMNS,
        (_row(s, results) for s in (*GRIDS, *DEVIATIONS)),
    )
    rivals = {TOMCOM: PLANNERS, THRESHOLD: THRESHOLDS, BEST_DEVIATION: DEVIATIONS}
    return {
        f"no setting of its kind beats '{chosen}'": not any(
            gain(results[ALL, s], results[ALL, chosen]).positive for s in others
        )
        for chosen, others in rivals.items()
    } | {
        "the planner earns more than none": gain(results[ALL, TOMCOM], results[ALL, NONE]).value > 0
    }


def _row(settings: str, results: Results) -> list[object]:
    these, alone = results[ALL, settings], results[ALL, NONE]
    cuts = (f"{cut(these, alone, kind):.0%}" for kind in COUNTS)
    return [settings, *cuts, f"{per_100(these, 'hints'):.2f}", gain(these, alone)]


def _alike(settings: str, results: Results) -> float:
    """The share of episodes with the same counts and reward as under the planner."""
    pairs = (zip(results[who, settings], results[who, TOMCOM], strict=True) for who in PANEL)
    return fmean(a == b for each in pairs for a, b in each)


def targets(options: Namespace) -> dict[str, bool]:
    """The planner against silence alone, which takes a tenth of the time of `members`."""
    settings = COMPARED if "members" in options.part else (TOMCOM, NONE)  # to play them only once
    runs = [Run(who, s) for who in TARGETED for s in settings]
    played = play(runs, options.episodes, options.seed, options)
    pairs = {who: (played[Run(who, TOMCOM)], played[Run(who, NONE)]) for who in TARGETED}
    print_table(
        f"On sushi, per episode: {options.episodes} paired episodes, alone and with the planner.",
        ["person", "errors", "belief errors", "first belief errors", "hints", "over none"],
        (
            [
                who,
                *(f"{_mean(alone, kind):.2f} to {_mean(helped, kind):.2f}" for kind in COUNTS),
                f"{_mean(helped, 'hints'):.2f}",
                gain(helped, alone),
            ]
            for who, (helped, alone) in pairs.items()
        ),
    )
    helped, alone = pairs["unlisted"]
    removed, errors = cut(helped, alone, "belief_errors"), _mean(alone, "belief_errors")
    # The interval of a ratio of means, by the delta method.
    spread = Mean.of(
        a.belief_errors - (1 - removed) * b.belief_errors
        for a, b in zip(helped, alone, strict=True)
    )
    if errors:
        print(
            f"\nThe planner cuts {removed:.1%} ± {spread.margin / errors:.1%} of unlisted's belief "
            f"errors. To end each false belief at its first error would cut "
            f"{1 - _mean(alone, 'error_sequences') / errors:.1%}."
        )
    return {
        f"informed loses at most {MOST_INFORMED_LOSS}": (
            gain(*pairs["informed"]).value >= -MOST_INFORMED_LOSS
        ),
        f"at least {LEAST_UNLISTED_CUT:.0%} of unlisted's belief errors cut": (
            removed >= LEAST_UNLISTED_CUT
        ),
        "unlisted gains reward": gain(helped, alone).value > 0,
    }


def _mean(outcomes: list[Outcome], kind: str) -> float:
    return float(getattr(total(outcomes), kind) / len(outcomes))


def members(options: Namespace) -> dict[str, bool]:
    # In two sweeps, so that closed_loop.py finds its episodes among those kept.
    results = _results(COMPARED, options.episodes, options.seed, options)
    results |= _results([BEST_DEVIATION], options.episodes, options.seed, options)
    # The best threshold is chosen on these very episodes, which favours it.
    leads = {s: gain(results[ALL, TOMCOM], results[ALL, s]) for s in THRESHOLDS}
    best = min(leads, key=lambda s: leads[s].value)
    people, others = (*PANEL, ALL), (NONE, BEST_DEVIATION, best)
    over = {who: [gain(results[who, TOMCOM], results[who, s]) for s in others] for who in people}
    cuts = {who: cut(results[who, TOMCOM], results[who, NONE], "belief_errors") for who in people}
    print_table(
        f"The planner on sushi: {options.episodes} paired episodes for each member, 95% intervals.",
        [
            *("person", "errors/100 alone", "belief errors cut", "hints/100"),
            *("over none", "over deviation", f"over {best.split()[1]}"),
        ],
        (
            [
                who,
                f"{per_100(results[who, NONE], 'errors'):.1f}",
                f"{cuts[who]:.0%}" if total(results[who, NONE]).belief_errors else "-",
                f"{per_100(results[who, TOMCOM], 'hints'):.2f}",
                *over[who],
            ]
            for who in people
        ),
    )
    print_table(
        "Each policy, over all members.",
        [*COLUMNS, "planner over it", "episodes alike"],
        (
            [*_row(s, results), leads.get(s, ""), f"{_alike(s, results):.0%}"]
            for s in (TOMCOM, *THRESHOLDS, BEST_DEVIATION)
        ),
    )
    return {
        "more reward than none, over all members": over[ALL][0].positive,
        "more reward than the best deviation setting, over all members": over[ALL][1].positive,
        "more reward than both for mistaken": all(each.positive for each in over["mistaken"][:2]),
        f"at least {LEAST_CUT:.0%} of mistaken's belief errors cut": cuts["mistaken"] >= LEAST_CUT,
        f"no member loses over {MOST_LOSS}": all(over[w][0].value >= -MOST_LOSS for w in PANEL),
        "the best threshold lies between two others": best in THRESHOLDS[1:-1],
        "more reward than the best threshold, over all members": leads[best].positive,
        "every episode ends": not any(total(each).unfinished for each in results.values()),
    }
