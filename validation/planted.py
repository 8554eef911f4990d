"""Does the rehearsal of the study `planted` read its simulated people? One rehearsal for each seed.

Exits with 1 unless the AUC against their answers is, on average, at least 0.75 and at least 0.15
above the prior alone, and that of shuffled answers is within 0.03 of 0.5.
"""

import sys
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from _verdict import verdict

from tomcom_study.analysis.study_results.mind_reading.scores import ANSWERS, PRIOR, SHUFFLED, TOMCOM
from tomcom_study.analysis.study_results.report import export_study
from tomcom_study.session.rehearsal.rehearse import rehearse


def aucs(seed: int, participants: int, cores: int | None) -> pd.Series:
    """By reference and reader."""
    with TemporaryDirectory() as folder:
        rehearse("planted", Path(folder), participants, seed)
        scores = export_study(Path(folder), cores=cores).tables["mind_reading"]
    return scores.set_index(["reference", "reader"])["auc"].rename(seed)


def main() -> int:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, nargs="+", default=[2, 3, 4, 5, 6])
    parser.add_argument("--participants", type=int, default=12)
    parser.add_argument("--cores", type=int)
    options = parser.parse_args()
    table = pd.DataFrame(
        [aucs(seed, options.participants, options.cores) for seed in options.seeds]
    )
    print(table.T.assign(mean=table.mean()).round(3).to_string())
    mean = table.mean()[ANSWERS]
    return verdict(
        {
            "The AUC is at least 0.75": mean[TOMCOM] >= 0.75,
            "It is at least 0.15 above the prior alone": mean[TOMCOM] - mean[PRIOR] >= 0.15,
            "It falls to about 0.5 with shuffled answers": abs(mean[SHUFFLED] - 0.5) <= 0.03,
        }
    )


if __name__ == "__main__":
    sys.exit(main())
