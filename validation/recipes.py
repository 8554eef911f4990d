"""Play real recipes as procedures, and learn them back from people's cooking.

The recipes, recordings and labels are CaptainCook4D, by Peddi and others (arXiv:2312.14556). The
cooks made their errors on purpose. See docs/results/real-people.md.
Exits with 1 if it misses a target, and with 2 on bad data. With --out it writes its figures and the
learned graphs as JSON, and gives no verdict.
"""

import argparse
import json
import sys
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from itertools import combinations
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

from _verdict import verdict
from cooking.data import Edges, Recipe, Recording, read_data, reduction
from outside import write_text
from tqdm import tqdm

from tomcom_ros import InputError, Press
from tomcom_study import learn_procedure
from tomcom_tasks import World, parse_task

TARGETS = {"all": 0.80, "clean": 0.82}
VOTES = {"unanimous": 1.0, "vote": 0.75}
SURE_BANDS = {"below 80%": (0, 0.8), "80 to 95%": (0.8, 0.95), "95% or more": (0.95, 2)}

Recipes = Mapping[str, Recipe]
Figures = dict[str, Any]


def procedure_text(name: str, recipe: Recipe) -> str:
    edges = sorted(recipe.edges_among(recipe.nodes))
    steps = {
        str(node): {"label": recipe.steps[node], "after": [str(a) for a, b in edges if b == node]}
        for node in recipe.nodes
    }
    return json.dumps({"format": 1, "name": name, "family": "procedure", "steps": steps})


def play(recipes: Recipes, recordings: Sequence[Recording]) -> Figures:
    """Each recording on its true recipe. A press with a loss is one of tomcom's errors."""
    tasks = {name: parse_task(procedure_text(name, each)) for name, each in recipes.items()}
    steps, runs, refused = Counter[tuple[bool, bool]](), Counter[tuple[bool, bool]](), []
    flagged = Counter[str]()
    for recording in recordings:
        recipe, world = recipes[recording.recipe], World(tasks[recording.recipe], 0)
        done = recording.done(rank=Counter(later for _, later in recipe.order).__getitem__)
        try:
            losses = [world.press(Press(actor="human", action=str(n))).loss for n, _ in done]
        except InputError as error:
            refused.append(f"{recording.recording}: {error}")
            continue
        labels = [step.out_of_order for _, step in done]
        pairs = [(bool(loss > 0), label) for loss, label in zip(losses, labels, strict=True)]
        steps.update(pairs)
        runs[any(ours for ours, _ in pairs), any(theirs for _, theirs in pairs)] += 1
        nodes, edges = [node for node, _ in done], recipe.edges_among(recipe.nodes)
        for i, (node, pair) in enumerate(zip(nodes, pairs, strict=True)):
            if pair == (True, False):
                skipped = any(b == node and a not in nodes for a, b in edges)
                flagged["repeat" if node in nodes[:i] else "skip" if skipped else "early"] += 1
    return {
        "recipes_loaded": len(tasks),
        "recordings_played": len(recordings) - len(refused),
        "refused": refused,
        "order_errors": _detection(steps) | {"unlabelled": dict(flagged)},
        "recordings_with_order_errors": _detection(runs),
    }


def _detection(counts: Counter[tuple[bool, bool]]) -> Figures:
    """From counts by whether tomcom flags it, and whether it is labelled."""
    both = counts[True, True]
    flagged, labelled = both + counts[True, False], both + counts[False, True]
    shares = {"precision": both / max(flagged, 1), "recall": both / max(labelled, 1)}
    return {"flagged": flagged, "labelled": labelled, **shares}


def f1(learned: Edges, true: Edges) -> float:
    return 2 * len(learned & true) / (len(learned) + len(true)) if learned or true else 1.0


def vote(sequences: Sequence[Sequence[int]], share: float) -> Edges:
    """The baseline: a before b in this share of the sequences that have both."""
    counts = Counter(pair for each in sequences for pair in combinations(dict.fromkeys(each), 2))
    return reduction((a, b) for (a, b), n in counts.items() if n >= share * (n + counts[b, a]))


def learn(recipes: Recipes, recordings: Sequence[Recording]) -> Figures:
    """The learner sees only sequences of names, which it breaks ties by and reads nothing into."""
    scores: dict[str, dict[str, float]] = {rule: {} for rule in ("tomcom", *VOTES)}
    graphs, stated = {}, []
    for name in tqdm(sorted({each.recipe for each in recordings}), delay=1, leave=False):
        runs = [[node for node, _ in each.done()] for each in recordings if each.recipe == name]
        learned = learn_procedure([[Press(actor="human", action=str(n)) for n in r] for r in runs])
        sure = {(int(each.earlier), int(each.later)): each.sure for each in learned.orderings}
        true = recipes[name].edges_among(node for run in runs for node in run)
        found = {"tomcom": set(sure)} | {rule: vote(runs, share) for rule, share in VOTES.items()}
        for rule, edges in found.items():
            scores[rule][name] = f1(edges, true)
        graphs[name] = learned.after
        stated += [(chance, edge in recipes[name].order) for edge, chance in sure.items()]
    bands = {
        band: {"orderings": len(own), "stated": fmean(p for p, _ in own)}
        | {"true": fmean(holds for _, holds in own)}
        for band, (low, high) in SURE_BANDS.items()
        if (own := [(p, holds) for p, holds in stated if low <= p < high])
    }
    means = {rule: fmean(each.values()) for rule, each in scores.items()}
    details = {"f1_by_recipe": scores["tomcom"], "sure": bands, "after": graphs}
    return {"recordings": len(recordings), "f1": means} | details


def subsets(recordings: Sequence[Recording], cooks: bool) -> dict[str, list[Recording]]:
    tests: dict[str, Callable[[Recording], bool]] = {
        "all": lambda each: True,
        "clean": lambda each: not each.error_run,
    }
    chosen = {name: list(filter(test, recordings)) for name, test in tests.items()}
    people = sorted({each.participant for each in recordings}) * cooks
    for group in (people[i : i + 2] for i in range(0, len(people), 2)):
        named = " and ".join(map(str, group))
        chosen[f"only cooks {named}"] = [r for r in recordings if r.participant in group]
    return {name: own for name, own in chosen.items() if own}


def report(figures: Figures) -> None:
    line = "{recipes_loaded} recipes load, and {recordings_played} recordings play."
    print(line.format(**figures), *figures["refused"], sep="\n")
    for key in ("order_errors", "recordings_with_order_errors"):
        line = "precision {precision:.2f} of {flagged}, recall {recall:.2f} of {labelled}"
        print(f"{key.replace('_', ' ').capitalize()}: {line.format(**figures[key])}")
    print(f"Flagged but not labelled, by cause: {figures['order_errors']['unlabelled']}")
    print(f"\n{'Edge F1':<24}recordings  unanimous  vote   tomcom  on each half of the recipes")
    for name, each in figures["learned"].items():
        own, mean = list(each["f1_by_recipe"].values()), each["f1"]
        line = f"{name:<24}{each['recordings']:<12}{mean['unanimous']:<11.3f}{mean['vote']:<7.3f}"
        line += f"{mean['tomcom']:<8.3f}"
        if len(own) > 1:
            line += f"{fmean(own[::2]):.3f}, {fmean(own[1::2]):.3f}"
            line += f"  (standard error of the mean {stdev(own) / len(own) ** 0.5:.3f})"
        print(line)
    print("\nLearned from all recordings:")
    for band, each in figures["learned"]["all"]["sure"].items():
        line = "{orderings} orderings, stated as {stated:.0%} sure, of which {true:.0%} are true"
        print(f"  {band}: {line.format(**each)}")


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA", help="the folder with recipes.json")
    parser.add_argument("--out", type=Path, metavar="FILE", help="write the results as JSON")
    parser.add_argument("--cooks", action="store_true", help="also learn from two cooks at a time")
    options = parser.parse_args(arguments)
    try:
        recipes, recordings = read_data(options.data)
        figures = play(recipes, recordings)
        chosen = subsets(recordings, options.cooks)
        learned = figures["learned"] = {name: learn(recipes, own) for name, own in chosen.items()}
        report(figures)
        if options.out:
            write_text(options.out, json.dumps(figures, indent=1) + "\n")
            return 0
    except InputError as error:
        print(error, file=sys.stderr)
        return 2
    claims = {
        f"an edge F1 of {least:.2f} from {name} recordings": learned[name]["f1"]["tomcom"] >= least
        for name, least in TARGETS.items()
        if name in learned
    }
    return verdict({"every recording plays": not figures["refused"]} | claims)


if __name__ == "__main__":
    sys.exit(main())
