"""FetchFruit (Fukuchi et al., 2022): the five scenarios, and random layouts judged by classifiers.

Exits with 1 unless the scenarios' paths have the published pattern and, on the random
layouts, PublicSelf beats Original, and FalseProjective where the views differ.
Classifiers say nothing about people.
"""

import argparse
import sys
from collections import Counter
from itertools import islice
from pathlib import Path

import numpy as np
from _arrays import Floats
from _verdict import verdict
from fetch_fruit.judgement import (
    ORIGINAL,
    PROJECTIVE,
    PUBLIC,
    Trio,
    consistency,
    contrast,
    draw_layouts,
    friedman,
    score_layouts,
    train_observers,
)
from fetch_fruit.pictures import draw_scenarios, draw_scores
from simulated.runs import print_table
from statsmodels.stats.multitest import multipletests

from tomcom_planner.motions import original
from tomcom_sim.fetch_fruit.actor import fetch, fetch_each_way
from tomcom_sim.fetch_fruit.room import APPLE, in_view, random_fruits
from tomcom_sim.fetch_fruit.scenarios import SCENARIOS, pattern

PAIRS = {"F-O": (PROJECTIVE, ORIGINAL), "P-O": (PUBLIC, ORIGINAL), "P-F": (PUBLIC, PROJECTIVE)}
PUBLISHED_R = {"F-O": 0.23, "P-O": 0.29, "P-F": 0.17}
JITTER_METRES, JITTERS = 0.1, 20
LEAST_LAYOUTS = 20  # for a test at one step
ALPHA = 0.05


def show_scenarios(random: np.random.Generator) -> dict[str, Trio]:
    played = {name: fetch_each_way(each.fruits, APPLE) for name, each in SCENARIOS.items()}
    rows = []
    for name, each in SCENARIOS.items():
        jittered = each.fruits + random.uniform(-JITTER_METRES, JITTER_METRES, (JITTERS, 2, 2))
        patterns = Counter(pattern(*fetch_each_way(fruits, APPLE)) for fruits in jittered)
        steps = ", ".join(str(len(episode.poses) - 1) for episode in played[name])
        kept = f"{patterns[each.published]} of {JITTERS}"
        rows.append([name, each.sees, each.published, pattern(*played[name]), steps, kept])
    print_table(
        "O is Original, F FalseProjective and P PublicSelf.",
        ["scenario", "she sees", "published", "here", "steps", f"if moved {JITTER_METRES} m"],
        rows,
    )
    return played


def show_steps(scores: Floats) -> None:
    """`scores` is [layout, motion, step]."""
    steps = [each[~np.isnan(each[:, 0])] for each in np.moveaxis(scores, 2, 0)]
    steps = [each for each in steps if len(each) >= LEAST_LAYOUTS]
    if not steps:
        return
    tests = [friedman(each) for each in steps]
    contrasts = {name: [contrast(each, *pair) for each in steps] for name, pair in PAIRS.items()}
    chances = np.array([[p for _, p in tests], *([c.p for c in cs] for cs in contrasts.values())])
    corrected = [multipletests(row, method="holm-sidak")[1] for row in chances.clip(0, 1 - 1e-12)]
    print_table(
        "By step. Each column's p is corrected over the steps (Holm-Sidak).",
        ["step", "layouts", "O", "F", "P", "Friedman (p)", *(f"{name} r (p)" for name in PAIRS)],
        (
            [
                str(t + 1),
                str(len(each)),
                *(f"{mean:.2f}" for mean in each.mean(axis=0)),
                f"{tests[t][0]:.0f} ({_p(corrected[0][t])})",
                *(
                    f"{cs[t].r:+.2f} ({_p(ps[t])})"
                    for cs, ps in zip(contrasts.values(), corrected[1:], strict=True)
                ),
            ]
            for t, each in enumerate(steps)
        ),
    )
    for name, cs in contrasts.items():
        t = int(np.argmax([each.r for each in cs]))
        print(f"Largest r of {name}: {cs[t].r:.2f} at step {t + 1}; published {PUBLISHED_R[name]}.")


def show_means(title: str, groups: dict[str, Floats]) -> None:
    rows = []
    for name, scores in groups.items():
        means = np.nanmean(scores, axis=2)
        statistic, p = friedman(means)
        contrasts = (contrast(means, *pair) for pair in PAIRS.values())
        rows.append(
            [
                name,
                str(len(means)),
                *(f"{mean:.3f}" for mean in means.mean(axis=0)),
                f"{statistic:.0f} ({_p(p)})",
                *(f"{each.r:+.2f} ({_p(each.p)})" for each in contrasts),
            ]
        )
    heads = ["", "layouts", "O", "F", "P", "Friedman (p)", *(f"{name} r (p)" for name in PAIRS)]
    print_table(f"{title} Each layout's mean over its steps.", heads, rows)


def show_answers(groups: dict[str, Floats]) -> set[tuple[str, str]]:
    """The groups and pairs in which the first motion beats the second."""
    print()
    won = set()
    for group, name in (
        ("all", "F-O"),
        ("all", "P-O"),
        ("views differ", "P-F"),
        ("views agree", "P-F"),
    ):
        if group in groups:
            test = contrast(np.nanmean(groups[group], axis=2), *PAIRS[name])
            answer = "yes" if test.r > 0 and test.p < ALPHA else "no"
            print(f"Does {name.replace('-', ' beat ')} ({group})? {answer}")
            if answer == "yes":
                won.add((group, name))
    return won


def by_view(scores: Floats, tested: list[Trio]) -> dict[str, Floats]:
    seen = np.array([in_view(trio[0].fruits) for trio in tested])
    target = seen[np.arange(len(tested)), [trio[0].goal for trio in tested]]
    both = seen.all(axis=1)
    groups = {"all": scores, "views differ": scores[~both], "views agree": scores[both]}
    groups |= {"target alone seen": scores[target & ~both], "target unseen": scores[~target]}
    return {name: each for name, each in groups.items() if len(each)}


def _p(chance: float) -> str:
    return "<0.001" if chance < 0.001 else f"{chance:.3f}"


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < LEAST_LAYOUTS:
        raise argparse.ArgumentTypeError(f"give a whole number of at least {LEAST_LAYOUTS}")
    return int(text)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--layouts", type=_count, default=695, help="to test; motions differ there")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--pictures", type=Path, default=Path("build"), help="a folder for them")
    options = parser.parse_args()
    if not 0 <= (seed := options.seed) < 2**31:
        parser.error("Give a seed from 0 on, and below 2^31.")
    try:
        options.pictures.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        parser.error(f"{options.pictures}: {error.strerror}. Name a folder for the pictures.")
    jittering, training, testing = np.random.default_rng(seed).spawn(3)

    played = show_scenarios(jittering)
    draw_scenarios(played, options.pictures / "fetch_fruit.png")

    plain, tested = draw_layouts(testing, options.layouts)
    scores = score_layouts(train_observers(plain, seed), tested)
    groups = by_view(scores.mean(axis=0), tested)
    show_means(
        f"Trained, as published, on {len(plain)} layouts where all motions coincide.", groups
    )
    show_steps(groups["all"])
    print(f"The classifiers' ICC(3,k): {consistency(scores):.3f}; published 0.936.")
    won = show_answers(groups)
    draw_scores(dict(islice(groups.items(), 3)), options.pictures / "fetch_fruit_scores.png")

    # Those classifiers have seen few ambiguous paths. These know all of Original's habits.
    count = len(plain) + len(tested)
    others = [fetch(random_fruits(training), APPLE, original) for _ in range(count)]
    scores = score_layouts(train_observers(others, seed), tested)
    groups = by_view(scores.mean(axis=0), tested)
    show_means(f"Trained on Original in {count} new layouts.", groups)
    show_answers(groups)
    print(f"\nThe pictures are in {options.pictures}.")
    return verdict(
        {
            f"{name}: {each.published}": pattern(*played[name]) == each.published
            for name, each in SCENARIOS.items()
        }
        | {
            "PublicSelf beats Original": ("all", "P-O") in won,
            "PublicSelf beats FalseProjective where views differ": ("views differ", "P-F") in won,
        }
    )


if __name__ == "__main__":
    sys.exit(main())
