"""`tomcom replay`: decide again on a recording or a CSV, with any settings."""

from argparse import ArgumentParser, Namespace
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from math import inf
from pathlib import Path
from typing import Any

from tomcom_bringup.cli.common import Result, begin_live_run, changes, counted, say
from tomcom_bringup.cli.options import TASK_HELP, positive, settings
from tomcom_bringup.runtime.run_nodes import linked_nodes, links_of, make_node
from tomcom_planner.chain import warm_up_assistant
from tomcom_ros.core import topics
from tomcom_ros.core.errors import InputError, os_errors
from tomcom_study.recording.reader import Recording
from tomcom_study.replay.numbers import ByNumber
from tomcom_study.replay.source import Replayed, Source, choice, from_action_log, from_recording
from tomcom_study.replay.source import replay as decide_again
from tomcom_tasks import load_task


def add_replay(parser: ArgumentParser) -> None:
    settings(parser)
    add = parser.add_argument
    add("source", type=Path, metavar="BAG|CSV", help="a CSV has time,actor,action")
    add("--task", help=f"{TASK_HELP} (default: the recording's, or sushi)")
    add("--gaze", type=Path, metavar="FILE", help="for a CSV: her gaze, as time,x,y")
    add("--tables", type=Path, metavar="DIR", help="write beliefs.csv, predictions.csv and more")
    add("--namespace", metavar="NS", help="for a bag with runs in several")
    add("--live", action="store_true", help="play it through the ROS graph")
    add("--rate", type=positive, default=1.0, help="with --live: speed factor")
    add(
        "--out",
        type=Path,
        metavar="DIR",
        help="with --live: where to record; by default in replays/",
    )


def do_replay(options: Namespace) -> Result:
    path: Path = options.source
    if not options.live and (options.out or options.rate != 1):
        raise InputError("--out and --rate belong to a live replay. Add --live.")
    if path.name == "metadata.yaml":
        path = path.parent
    is_bag = path.is_dir() or path.suffix.lower() in (".mcap", ".db3", ".zstd")
    if is_bag and options.gaze:
        raise InputError("--gaze belongs to a CSV of presses. A recording has its own gaze.")
    if options.tables:
        with os_errors(options.tables, "Give --tables a writable folder."):
            options.tables.mkdir(parents=True, exist_ok=True)
    if is_bag:
        task = options.task and load_task(options.task)
        source = from_recording(path, changes(options), task, options.namespace)
    else:
        task = load_task(options.task or "sushi")
        source = from_action_log(path, task, changes(options), options.gaze)
    decisions = decide_again(source)
    if options.tables:
        decisions = _tabulated(source, decisions, options.tables)
    if options.live:
        result = _live(options, source, is_bag or bool(options.gaze))
        if options.tables:
            deque(decisions, maxlen=0)
    else:
        result = _offline(source, decisions)
    say(f"Replayed {counted(result['steps'], 'step')} with {counted(result['hints'], 'hint')}.")
    lacks, missed = list(source.lacks), result["decisions"] - result["compared"]
    if is_bag and missed:
        lacks.append(f"Decisions that were not recorded, and so not compared: {missed}.")
    if result["compared"]:
        say(f"Decisions that differ from the recording: {result['differences']}.")
        for cause, count in result["why"].items():
            say(f"    {count} of them: {cause}")
    else:
        result["differences"] = None
    for sentence in lacks:
        say(f"{path}: {sentence}")
    return result | {"cut": source.cut, "lacks": lacks}


def _tabulated(source: Source, decisions: Iterable[Replayed], folder: Path) -> Iterator[Replayed]:
    """Pass the decisions on, and write the tables after the last."""
    # pandas is slow to import.
    from tomcom_study.analysis.rendering.csv_files import write_with_dictionary
    from tomcom_study.replay.tables import InferenceTables

    tables = InferenceTables(source.task, source.start_time)
    for each, evidence in zip(decisions, source.evidence, strict=True):
        tables.add(each.situation, evidence.stamp)
        yield each
    write_with_dictionary(tables.tables(), folder, digits=16)  # times may count from 1970
    say(f"Tables: {folder}")


def _offline(source: Source, replayed: Iterable[Replayed]) -> dict[str, Any]:
    warm_up_assistant(source.task, source.parameters)
    steps = hints = differences = decisions = compared = 0
    why: Counter[str] = Counter()
    for each in replayed:
        steps, decisions = each.decision.step, decisions + 1
        hints += each.reaches_screen
        differences += each.differs
        compared += each.recorded is not None
        why.update(reason.cause for reason in each.why)
        if each.reaches_screen or each.differs:
            _print_decision(each)
    return {
        "steps": steps,
        "hints": hints,
        "differences": differences,
        "decisions": decisions,
        "compared": compared,
        "why": dict(why.most_common()),
    }


def _print_decision(each: Replayed) -> None:
    instead = f" (recorded: {choice(each.recorded)})" if each.recorded else ""
    say(f"Step {each.decision.step}: {choice(each.decision)}{instead * each.differs}")
    say(f"    {each.decision.reason}")
    for reason in each.why:
        say(f"    Why it differs: {reason.cause} {reason.detail}".rstrip())


def _live(options: Namespace, source: Source, as_evidence: bool) -> dict[str, Any]:
    """There is no display: the person never saw these hints, so they must not count as seen."""

    parameters = source.parameters
    if not as_evidence:  # the log's events and outcomes hold, at any rate of playing
        parameters = parameters.changed({"clock": False, "outcomes": "observer"})
    # Among the recordings, an evaluation would take it for one more participant.
    folder = begin_live_run(source.task, parameters, options.out, within="replays")
    # These need ROS, whose absence `begin_live_run` explains.
    from tomcom_bringup.runtime.commentary_node import CommentaryNode
    from tomcom_bringup.runtime.graph import Graph
    from tomcom_study.player_node import EvidencePlayer, PressPlayer

    # The player of a bag, or of a log with gaze, stands in for the task and evidence nodes.
    absent = {"task", "evidence"} if as_evidence else set()
    names = [name for name in links_of(source.parameters) if name not in absent]
    with Graph() as graph:
        commentary = graph.add(CommentaryNode(folder, say, topics.HINTS))
        graph.add(make_node("recorder", folder))
        *_, last = map(graph.add, linked_nodes(names, folder, gate={"display": False}))
        player = (
            EvidencePlayer(folder, source, options.rate, last.links)
            if as_evidence
            else PressPlayer(folder, source, options.rate)
        )
        graph.add(player)
        commentary.began = commentary.now()
        graph.spin(lambda: player.finished, inf)
        graph.settle()
    decisions = list(Recording(folder).read(topics.DECISIONS))
    recorded = ByNumber(source.decisions)
    pairs = [(each, then) for each in decisions if (then := recorded.get(each.number))]
    differences = sum(choice(each) != choice(then) for each, then in pairs)
    again = decide_again(source) if differences else ()
    why = Counter(reason.cause for each in again for reason in each.why)
    say(f"Recording, with the beliefs: {folder}")
    return {
        "steps": decisions[-1].step if decisions else 0,
        "hints": commentary.counts["hints"],
        "differences": differences,
        "decisions": len(decisions),
        "compared": len(pairs),
        "why": dict(why.most_common()),
        "beliefs": commentary.counts["beliefs"],
        "recording": str(folder),
    }
