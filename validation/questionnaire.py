"""The sushi study's correlation of understanding with acceptance, by the report's own code.

The answers are those of real people, published in Bühler (2022), appendix A. DATA holds them as
responses.csv and items.csv. Exits with 1 unless r = 0.53 and p = 0.06, as published.
"""

import argparse
import sys
from pathlib import Path

import pandas as pd

from tomcom_study.analysis.study_results.statistics import correlate
from tomcom_study.session.protocol.items import Formula

PUBLISHED = (0.53, 0.06)
PEOPLE = 13
UNDERSTANDING = {"Q12": 1.0}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    folder = parser.parse_args().data
    if (folder / "study").is_dir():
        folder /= "study"
    try:
        responses, items = (pd.read_csv(folder / f"{name}.csv") for name in ("responses", "items"))
        answers = responses.melt(["participant", "trial"], list(items["item"]), "item")
        against = items[items["in_acceptance_score"] == "reversed"]["item"]
    except (OSError, KeyError, ValueError) as error:
        parser.error(f"{folder}: {error}. Name the folder with responses.csv and items.csv.")
    acceptance = dict.fromkeys(against, -1 / len(against))
    scores = Formula(UNDERSTANDING), Formula(acceptance)
    result = correlate(answers.rename(columns={"trial": "period"}), *scores)
    print(
        f"r = {result.r:.2f} ({result.r:.6f}), p = {result.p:.2f} ({result.p:.6f}), "
        f"n = {len(result.points)}, 95% interval of r {result.r_low:.3f} to {result.r_high:.3f}"
    )
    passed = (round(result.r, 2), round(result.p, 2)) == PUBLISHED and len(result.points) == PEOPLE
    published = f"r = {PUBLISHED[0]}, p = {PUBLISHED[1]}, n = {PEOPLE}"
    print(f"{'pass' if passed else 'FAIL'}: published are {published}")
    return int(not passed)


if __name__ == "__main__":
    sys.exit(main())
