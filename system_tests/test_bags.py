"""One short run with live changes: stored in every way, replayed, and played into the graph."""

import json
import shutil
import sqlite3
import time
from contextlib import closing
from dataclasses import replace

import pytest
from bag_rig import BagPlayer, record_short_run, until
from mcap.reader import make_reader
from rosbags.rosbag2 import CompressionFormat, CompressionMode, Reader, StoragePlugin, Writer
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from tomcom_bringup.cli import main
from tomcom_bringup.runtime.graph import Graph
from tomcom_bringup.runtime.run_nodes import make_node
from tomcom_ros.core import topics
from tomcom_ros.core.journal import Journal, create_run
from tomcom_ros.core.records import Press
from tomcom_ros.node.base import BaseNode
from tomcom_study import replay_node
from tomcom_study.recording.reader import Recording
from tomcom_study.replay.source import from_recording, replay
from tomcom_study.replay_node import ReplayNode
from tomcom_tasks import load_task


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    return record_short_run(tmp_path_factory.mktemp("bags") / "run")


def timeless(decisions):
    return [replace(each, stamp=0) for each in decisions]


def replayed(capsys, *arguments):
    status = main(["replay", *map(str, arguments), "--json"])
    out, error = capsys.readouterr()
    return json.loads(out) if status == 0 else error


def rewrite(run, to, storage="MCAP", mode="NONE", namespaces=("/tomcom",), part=slice(None)):
    """`rosbags` writes it, as a stand-in for `ros2 bag record`."""
    writer = Writer(to, version=9, storage_plugin=StoragePlugin[storage])
    writer.set_compression(CompressionMode[mode], CompressionFormat.ZSTD)
    with Reader(run) as reader, writer:
        made = {}
        for old, stamp, data in list(reader.messages())[part]:
            for name in {old.topic.replace("/tomcom", each) for each in namespaces}:
                if name not in made:
                    about = {"msgdef": old.msgdef.data, "rihs01": old.digest}
                    made[name] = writer.add_connection(name, old.msgtype, **about)
                writer.write(made[name], stamp, data)
    return to


def test_live_changes_are_recorded_take_effect_and_replay(run):
    recording = Recording(run)
    changed = {e.changes: e.number for e in recording.read(topics.EVIDENCE) if e.changes}
    assert list(changed) == [("hint_cost=1000.0",), ("policy=none",)]
    dear, silent = changed.values()
    decisions = list(recording.read(topics.DECISIONS))
    assert any(each.hint for each in decisions[:dear])
    assert not any(each.hint for each in decisions[dear:])
    assert [each.policy == "none" for each in decisions].index(True) == silent
    assert timeless(each.decision for each in replay(from_recording(run))) == timeless(decisions)


def test_a_replays_setting_holds_against_a_recorded_change(run):
    again = replay(from_recording(run, {"policy": "threshold"}))
    assert {each.decision.policy for each in again} == {"threshold"}


def test_every_schema_is_embedded_whole(run):
    with (run / "recording_0.mcap").open("rb") as file:
        schemas = make_reader(file).get_summary().schemas.values()
    assert {topic.type_name for topic in topics.ALL} < {schema.name for schema in schemas}
    for schema in schemas:
        types = get_typestore(Stores.EMPTY)
        types.register(get_types_from_msg(schema.data.decode(), schema.name))
        assert (schema.encoding, types.hash_rihs01(schema.name)[:6]) == ("ros2msg", "RIHS01")


@pytest.mark.parametrize(
    ("storage", "mode", "namespace"),
    [
        ("MCAP", "STORAGE", "/lab_2/left"),
        ("MCAP", "FILE", ""),
        ("MCAP", "MESSAGE", "/tomcom"),
        ("SQLITE3", "NONE", "/lab_2/left"),
        ("SQLITE3", "FILE", "/tomcom"),
        ("SQLITE3", "MESSAGE", ""),
    ],
)
def test_any_storage_compression_and_namespace_reads_alike(run, tmp_path, storage, mode, namespace):
    theirs, ours = (
        Recording(rewrite(run, tmp_path / "b", storage, mode, [namespace])),
        Recording(run),
    )
    for topic in (topics.RUN, topics.EVIDENCE, topics.DECISIONS, topics.GAZE):
        assert list(theirs.read(topic)) == list(ours.read(topic)) != []


def test_a_split_bag_replays_in_order_and_a_missing_part_is_noticed(run, tmp_path, capsys):
    with Reader(run) as reader:
        size = reader.message_count // 12 + 1
    for n in range(12):
        part = rewrite(run, tmp_path / f"b_{n}", part=slice(n * size, (n + 1) * size))
        shutil.move(part / f"b_{n}.mcap", tmp_path)
    whole = replayed(capsys, run)
    assert (replayed(capsys, tmp_path) | {"lacks": []}, whole["differences"]) == (whole, 0)
    for n in range(3, 9):
        (tmp_path / f"b_{n}.mcap").unlink()
    part = replayed(capsys, tmp_path)
    assert (part["cut"], part["differences"]) == (True, 0)
    assert part["decisions"] < whole["decisions"]
    assert "its evidence has a gap" in part["lacks"][0]


def test_a_sqlite_bag_without_definitions_reads_alike(run, tmp_path):
    bag = rewrite(run, tmp_path / "b", "SQLITE3")
    with closing(sqlite3.connect(bag / "b.db3")) as database, database:
        database.execute("DROP TABLE message_definitions")
        database.execute("UPDATE schema SET schema_version = 3")
    for topic in topics.ALL:
        assert list(Recording(bag).read(topic)) == list(Recording(run).read(topic))


def test_of_two_namespaces_the_user_chooses_one(run, tmp_path, capsys):
    bag = rewrite(run, tmp_path / "b", namespaces=["/left", "/right"])
    assert "(/left, /right). Choose one" in replayed(capsys, bag)
    assert "Choose from /left, /right" in replayed(capsys, bag, "--namespace=middle")
    assert replayed(capsys, bag, "--namespace=right")["differences"] == 0


@pytest.fixture
def graph():
    with Graph() as graph:
        yield graph


def test_a_recorder_that_was_down_fills_in_the_shown_hints_once(run, tmp_path):
    shutil.copytree(run / "journal", tmp_path / "journal")
    for _ in range(2):
        with Graph() as graph:
            graph.add(make_node("recorder", tmp_path))
    shown = Journal(run, topics.HINTS_SHOWN).read_new()
    assert list(Recording(tmp_path, mended=False).read(topics.HINTS_SHOWN)) == shown != []


def listening(graph, run):
    node, heard = graph.add(ReplayNode()), {"decisions": [], "beliefs": []}
    probe = graph.add(BaseNode("probe"))
    probe.listen(replay_node.DECISIONS, heard["decisions"].append)
    probe.listen(replay_node.BELIEF, heard["beliefs"].append)
    player = BagPlayer(graph, run)
    player.wait_for_listener()
    return node, player, heard


@pytest.mark.parametrize("rate", [3, 1000])
def test_a_played_bag_is_recomputed_through_a_pause_and_a_loop(run, graph, rate):
    node, player, heard = listening(graph, run)
    decisions, half = list(Recording(run).read(topics.DECISIONS)), len(player.messages) // 2
    player.play(player.messages[:half], rate)
    graph.spin(lambda: False, 0.6)
    player.play(player.messages[half:], rate)
    player.play(player.messages, rate)
    until(graph, lambda: min(map(len, heard.values())) >= 2 * len(decisions))
    assert timeless(heard["decisions"]) == 2 * timeless(decisions)
    assert heard["beliefs"] == 2 * list(Recording(run).read(topics.BELIEF))
    until(graph, lambda: node.details.get("compared") == len(decisions))
    assert (node.details["differences"], node.problem) == (0, "")
    published = {each.topic_name for each in node.publishers if "/replay/" not in each.topic_name}
    assert (published, list(node.clients)) == ({"/diagnostics", "/parameter_events"}, [])


def test_playing_from_the_middle_is_explained_and_the_next_loop_mends_it(run, graph):
    node, player, heard = listening(graph, run)
    player.play(player.messages[len(player.messages) // 2 :], 1000)
    until(graph, lambda: "from its start" in node.problem)
    assert not heard["decisions"]
    player.play(player.messages, 1000)
    decisions = timeless(Recording(run).read(topics.DECISIONS))
    until(graph, lambda: timeless(heard["decisions"]) == decisions and not node.problem)


def test_a_bag_that_plays_into_a_live_run_makes_no_step_for_its_arm(run, graph, tmp_path):
    sushi = load_task("sushi")
    create_run(tmp_path, sushi.text, sushi.parameters, time.time_ns())
    task = graph.add(make_node("task", tmp_path))
    graph.add(make_node("evidence", tmp_path))
    node, player, _ = listening(graph, run)
    player.play(player.messages, 1000)
    until(graph, lambda: "A live run shares" in node.problem)
    player.sender(topics.PRESSES)(Press(stamp=5, actor="human", action="take_rice"))
    until(graph, lambda: "from before this run" in task.problem)
    graph.settle()
    assert not Journal(tmp_path, topics.STEPS).read_new()
    assert not any(each.step for each in Journal(tmp_path, topics.EVIDENCE).read_new())
