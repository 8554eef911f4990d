"""The driver's blind spot: each filter against the exact posterior over her belief.

Her belief is one number, the chance that the lane is free, so the posterior is a curve. Exits with
1 unless the particle filter matches it, and every filter's mean moves the way that it does.
"""

import argparse
import sys
from pathlib import Path

import numpy as np
from _arrays import Floats
from matplotlib.figure import Figure
from scipy.stats import beta, wasserstein_distance

from tomcom_inference import Tracker, evidence_of
from tomcom_ros import Press
from tomcom_tasks import Task, load_task

Sample = tuple[Floats, Floats]  # beliefs and their weights

ACTIONS = {"change_lane": "Expected: she changes lane", "stay": "Surprising: she stays"}
COLOURS = {
    "particle": "#0072b2",
    "dirichlet": "#009e73",
    "linearised": "#d55e00",
    "bank": "#cc79a7",
}
# Her updating is made exact, so that the choice alone changes the distribution.
SETTINGS = {"samples": 1000, "particles": 20_000, "precision": 1e9, "process_noise": 0}
BELIEFS = np.linspace(0, 1, 2001)[1:-1]
MOST_DISTANCE = 0.01
LANE, FREE = 0, 0


def prior(task: Task) -> Floats:
    lane = task.aspects[LANE]
    density = beta.pdf(BELIEFS, *lane.concentration * lane.prior)
    return np.asarray(density / density.sum())


def exact(task: Task, action: str) -> Sample:
    """The prior times her softmax with lapses, on a fine grid."""
    free, taken = task.q_values(np.array([task.encode([v, "deciding"]) for v in ("free", "taken")]))
    parameters = task.parameters
    odds = np.exp(parameters.rationality * (np.outer(BELIEFS, free) + np.outer(1 - BELIEFS, taken)))
    soft = odds[:, task.action_number("human", action)] / odds.sum(axis=1)
    weights = prior(task) * ((1 - parameters.lapse) * soft + parameters.lapse / 2)
    return BELIEFS, weights / weights.sum()


def filtered(task: Task, name: str, action: str = "") -> Sample:
    """The filter's distribution after the action; without one, its version of the prior."""
    parameters = task.parameters.changed(SETTINGS | {"filter": name})
    presses = [Press(actor="human", action=action)] if action else []
    evidence = evidence_of(task, parameters, presses)
    *_, situation = map(Tracker(task, parameters).update, evidence)
    posterior = situation.posterior
    return posterior.shares @ (posterior.states[:, LANE] == FREE), posterior.weights


def plot(task: Task, samples: dict[str, dict[str, Sample]], path: Path) -> None:
    figure = Figure(figsize=(11, 5), layout="constrained")
    rows = figure.subplots(len(ACTIONS), len(COLOURS), sharex=True, sharey="row")
    edges = np.linspace(0, 1, 26)
    for axes, (action, title) in zip(rows, ACTIONS.items(), strict=True):
        for ax, (name, colour) in zip(axes, COLOURS.items(), strict=True):
            beliefs, weights = samples[action][name]
            shares = np.histogram(beliefs.clip(0, 1), edges, weights=weights)[0]
            ax.stairs(shares / edges[1], edges, fill=True, color=colour, alpha=0.6)
            ax.plot(BELIEFS, prior(task) / BELIEFS[0], "--", color="grey", label="prior")
            curve = exact(task, action)[1] / BELIEFS[0]
            ax.plot(BELIEFS, curve, color="black", label="exact posterior")
            ax.set(title=f"{name}, mean {beliefs @ weights:.2f}", ylim=(0, 1.35 * curve.max()))
            ax.spines[["top", "right"]].set_visible(False)
            if name == "bank":  # two point masses, which no density can show
                for x, share in ((0.06, shares[0]), (0.94, shares[-1])):
                    side = "left" if x < 0.5 else "right"
                    ax.text(x, 1.25 * curve.max(), f"{share:.0%}", ha=side)
        axes[0].set_ylabel(f"{title}\ndensity")
    rows[0, 0].legend(frameon=False, loc="upper left")
    figure.supxlabel("Her belief that the lane is free", fontsize="medium")
    figure.savefig(path, dpi=100)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--out", type=Path, default=Path("blind_spot.png"), help="the picture")
    path, task = parser.parse_args().out, load_task("blind_spot")
    samples = {a: {name: filtered(task, name, a) for name in COLOURS} for a in ACTIONS}
    starts = {name: np.dot(*filtered(task, name)) for name in COLOURS}
    before, passed = BELIEFS @ prior(task), True
    for action, title in ACTIONS.items():
        truth = exact(task, action)[1]
        print(f"{title}. The exact mean goes from {before:.2f} to {BELIEFS @ truth:.2f}.")
        for name, (beliefs, weights) in samples[action].items():
            distance = wasserstein_distance(beliefs, BELIEFS, weights, truth)
            start, mean = starts[name], beliefs @ weights
            print(f"  {name:12}{start:.2f} to {mean:.2f}, earth mover's distance {distance:.3f}")
            passed &= (mean > start) == (BELIEFS @ truth > before)
            passed &= name != "particle" or distance <= MOST_DISTANCE
    try:
        plot(task, samples, path)
    except (OSError, ValueError) as error:
        parser.error(f"{path}: {error}. Give --out a .png file in a writable folder.")
    print(f"The picture is {path}." if passed else "FAILED")
    return int(not passed)


if __name__ == "__main__":
    sys.exit(main())
