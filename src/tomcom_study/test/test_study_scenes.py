"""FetchFruit as a study: its file, what her page may report, and the scores of her keys."""

import json
from contextlib import closing
from math import isnan

import numpy as np
import pandas as pd
import pytest

from tomcom_ros.core.errors import InputError
from tomcom_study.analysis.study_results.methods.scenes import score
from tomcom_study.analysis.study_results.report import write_report
from tomcom_study.session.console import requests
from tomcom_study.session.console.conductor import Conductor
from tomcom_study.session.console.views import screen_view
from tomcom_study.session.console.wire import Setup
from tomcom_study.session.protocol.study import load_study
from tomcom_study.session.rehearsal.rehearse import rehearse
from tomcom_study.session.scenes.log import SceneLog
from tomcom_study.session.scenes.projector import Projector
from tomcom_study.session.store.exclusion import rule
from tomcom_study.session.store.planning import plan
from tomcom_study.session.withdrawal.withdraw import withdraw

STUDY = """
format: 1
name: fruit
task: fetch_fruit
participants: 4
conditions: {plain: {motion: original}, aware: {motion: public_self}}
consent: {text: We record your keys.}
trials: {seconds: 600}
scenes:
  hidden: {target: [1.4, 4], other: [0.4, 4]}
  blind: {target: [1.5, 4], other: [2.5, 4]}
"""


def written(tmp_path, old="", new=""):
    (file := tmp_path / "fruit.yaml").write_text(STUDY.replace(old, new) if old else STUDY)
    return file


class Seat:
    """A console in a trial that waits for its start, and her page's requests."""

    def __init__(self, folder):
        self.conductor = conductor = Conductor(folder, Setup(mouse=True), Projector(), None)
        conductor.screens = conductor.relays = 1
        if not conductor.session:
            conductor.admit(video=False, on_paper=False)
        for _ in range(3):
            conductor.tick()

    def tell(self, showing, text, value=None):
        asked = {"key": self.conductor.key, "item": str(showing), "text": text, "value": value}
        request = requests.Request(do="scene", **asked)
        requests.perform(self.conductor, requests.PARTICIPANT, request)


@pytest.fixture
def folder(tmp_path):
    return plan(written(tmp_path), tmp_path / "study")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("motion: original", "", "plain.*Give it a 'motion'"),
        ("original", "orignal", "motion"),
        ("motion: original", "motion: original, hints: tomcom", "hints.*only watches"),
        ("seconds: 600", "seconds: 600, task_keys: {orders: 2}", "task_keys.*only watches"),
        ("fetch_fruit", "sushi", "motion.*Only 'task: fetch_fruit'"),
        ("[0.4, 4]", "[1.2, 4]", "hidden.*1 m apart"),
        ("[0.4, 4]", "[0.4, 1]", "hidden > other"),
        ("[0.4, 4]", "[0.4, 4], filler: true", "no filler, with a fruit in her view"),
    ],
)
def test_a_mistake_in_the_file_is_named(tmp_path, old, new, message):
    with pytest.raises(InputError, match=message):
        load_study(written(tmp_path, old, new))


def test_an_amendment_changes_neither_a_motion_nor_a_scene(tmp_path, folder):
    folder.admit(1, video=False)
    for old, new in (("public_self", "false_projective"), ("[0.4, 4]", "[0.3, 4]")):
        with pytest.raises(InputError, match=r"must keep 'motion|shown otherwise"):
            plan(written(tmp_path, old, new), folder.path, reason="Better.")


def test_her_page_hears_of_no_hidden_fruit_target_or_motion(folder):
    seat, fruits = Seat(folder), []
    assert "scenes" not in screen_view(seat.conductor)
    seat.conductor.go()
    for number in (1, 2):
        view = screen_view(seat.conductor)["scenes"]
        assert not any(word in json.dumps(view) for word in ("target", "original", "public"))
        fruits.append([abs(x) for _, x, _ in view["next"]["fruits"]])
        seat.tell(number, "begin")
        seat.tell(number, "end")
    assert sorted(fruits) == [[], [0.4]]
    assert [each.status for each in folder.sessions[0].trials] == ["finished"]


def test_her_keys_survive_a_crash_and_the_cut_scene_comes_again_last(folder):
    seat = Seat(folder)
    seat.conductor.go()
    seat.tell(1, "begin")
    seat.tell(1, "pear", 0.75)

    seat = Seat(folder)  # the first is never closed
    assert seat.conductor.rig.status.reason == "crash"
    for answer, seconds in (("pear", 0.75), ("apple", 1.5)):  # her page kept these, unconfirmed
        seat.tell(1, answer, seconds)
    for number, late in ((1, "end"), (2, "begin")):
        with pytest.raises(InputError, match="not on"):
            seat.tell(number, late)
    with closing(seat.conductor):
        stage = seat.conductor.stage
        seat.conductor.go()
        for number in (2, 3):
            seat.tell(number, "begin")
            seat.tell(number, "end")
    log = SceneLog(folder.sessions[0], stage)
    assert [(each.answer, each.seconds) for each in log.guesses] == [("pear", 0.75), ("apple", 1.5)]
    assert [each.scene for each in log.showings] == [*log.order, log.order[0]]
    assert log.watched == {2, 3}


@pytest.mark.parametrize(
    "told",
    [
        (1, "begin"),
        (2, "begin"),
        (2, "pear", 1.0),
        (1, "plum", 1.0),
        (1, "pear"),
        (1, "pear", 99.0),
    ],
)
def test_a_report_that_fits_no_scene_is_refused(folder, told):
    seat = Seat(folder)
    seat.conductor.go()
    seat.tell(1, "begin")
    with pytest.raises(InputError):
        seat.tell(*told)
    log = SceneLog(seat.conductor.session, seat.conductor.stage)
    assert (len(log.showings), log.guesses) == (1, [])


def test_the_scores_of_her_keys():
    keys = [(-0.5, "pear"), (1.0, "not sure"), (1.5, "apple"), (3.0, "apple")]
    assert score(keys, "apple", 4, 5) == ("pear", -0.5, "apple", 1.5, True, 1.5, 2.5 / 4, 1 / 4)
    assert score(keys, "pear", 4, 5)[4:] == (False, 6, 1 / 4, 2.5 / 4)
    assert score([(4.5, "pear")], "pear", 4, 5)[4:] == (True, 4.5, 0, 0)
    silent = score([], "pear", 4, 5)
    assert (silent.answer, isnan(silent.first_seconds), *silent[4:]) == ("not sure", 1, 0, 6, 0, 0)


def test_a_rehearsal_is_reported_without_what_was_excluded_or_withdrawn(tmp_path):
    folder = rehearse(written(tmp_path), tmp_path / "rehearsal", participants=6)
    for session in folder.sessions:
        log = SceneLog(session, session.trials[0].stage)
        for showing in log.showings:  # mirrored or not, the actor faces its way and gets there
            fruits, poses = log.geometry(showing)
            way = np.diff(poses[:, 0] + 1j * poses[:, 1])[-1]
            assert way / abs(way) == pytest.approx(np.exp(1j * poses[-1, 2]), abs=0.02)
            assert np.linalg.norm(poses[-1, :2] - fruits[0]) < 0.46
    rule(folder.session("P02"), "trial-1-1", counts=False, reason="She sneezed.")
    withdraw(folder, "P03")
    summary = write_report(folder.path, cores=1)

    shown, measures = (pd.read_csv(folder.path / f"export/{n}.csv") for n in ("scenes", "measures"))
    assert (summary["participants"], summary["trials"], len(shown)) == (5, 9, 20)
    assert shown[["target", "mirrored", "apple_key"]].nunique().tolist() == [2, 2, 2]
    assert shown.groupby("participant")["apple_key"].nunique().max() == 1
    times = measures[measures["measure"] == "seconds_to_right"]["value"]
    analysed = shown[shown["counted"] & (shown["scene"] == "hidden")]
    assert times.tolist() == pytest.approx(analysed["seconds_to_right"].tolist())
    assert "The observers are simulated" in (folder.path / "report.html").read_text("utf-8")
