"""`tomcom offers`: print the model behind offers of help, or learn it from past runs."""

from argparse import ArgumentParser, Namespace
from collections import Counter
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from tomcom_bringup.cli.common import Result, changes, check_new, counted, given_runs, say
from tomcom_bringup.cli.options import past_runs, settings
from tomcom_inference import Tracker
from tomcom_inference.action_states import learning
from tomcom_inference.action_states.features import FeatureMaker, Features
from tomcom_inference.action_states.model import Acceptance, parse_model
from tomcom_inference.belief.whole_turns import WholeTurns
from tomcom_planner.offers.strategies import REFUSALS
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import ACCEPTED
from tomcom_ros.files.text import read_text
from tomcom_ros.files.writing import write_file
from tomcom_study.analysis.evaluation.runs import PastRun, counted_runs
from tomcom_study.session.withdrawal.derived import LEARNT_OFFERS
from tomcom_tasks import parse_task


def add_show(parser: ArgumentParser) -> None:
    parser.add_argument("model", nargs="?", type=Path, metavar="FILE", help="default: the built-in")


def do_show(options: Namespace) -> Result:
    path: Path | None = options.model
    text = parse_model(read_text(path) + "\n" if path else "", str(path)).text()
    say(text.rstrip())
    return {"model": text}


def add_learn(parser: ArgumentParser) -> None:
    settings(parser)
    past_runs(parser)
    add = parser.add_argument
    add("--out", type=Path, required=True, metavar="FILE", help="a new file")
    add(
        "--same-person",
        action="store_true",
        help="the runs are of the person who comes next, so her replies keep their whole weight",
    )


def do_learn(options: Namespace) -> Result:
    out: Path = options.out
    check_new(out)
    prior = parse_model(Parameters().changed(changes(options)).offer_model)
    sources = counted_runs(given_runs(options))
    runs = [_features(source) for source in tqdm(sources, "Reading", unit="run", delay=2)]
    batches = learning.stretches(runs)
    replies = Counter(e.answer for source in sources for e in source.evidence if e.answer)
    model = replace(
        prior,
        hmm=learning.learn(prior.hmm, batches),
        acceptance=_acceptance(prior.acceptance, replies, same_person=options.same_person),
    )
    write_file(out, f"{LEARNT_OFFERS}\n{model.text()}".encode())
    observations = max(1, sum(batch[..., 0].size for batch in batches))
    before, after = (learning.log_likelihood(m.hmm, batches) / observations for m in (prior, model))
    say(
        f"Learnt from {counted(len(runs), 'run')} with {counted(replies.total(), 'offer')}. The "
        f"log-likelihood of an observation went from {before:.3f} to {after:.3f}.\n"
        f"Use it with --set offer_model={out}"
    )
    return {"runs": len(runs), "offers": replies.total(), "before": before, "after": after}


def _features(run: PastRun) -> list[Features]:
    task = parse_task(run.task)
    tracker, maker = Tracker(task, run.parameters), FeatureMaker(task)
    turns = map(WholeTurns().update, map(tracker.update_or_raise, run.evidence))
    return [maker.update(each) for each in turns if each]


def _acceptance(prior: Acceptance, replies: Counter[str], *, same_person: bool) -> Acceptance:
    """Update the Beta prior. Other people's replies move its mean, but keep its total count."""
    yes = prior.accepted + replies[ACCEPTED]
    no = prior.declined + sum(replies[reply] * weight for reply, weight in REFUSALS.items())
    scale = 1.0 if same_person else (prior.accepted + prior.declined) / (yes + no)
    return Acceptance(accepted=scale * yes, declined=scale * no)
