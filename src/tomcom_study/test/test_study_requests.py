"""The console against requests that are spoilt, too large or too many."""

import json
from concurrent.futures import ThreadPoolExecutor
from itertools import repeat
from random import Random

import pytest
from console_rig import open_console, reach
from study_samples import PRACTICE, STUDY, contents
from web_fuzz import ODD, SEEDS, spoil

from tomcom_display.server import rate_limit as pace
from tomcom_display.server.serving import REQUEST_BYTES
from tomcom_study.session.console.requests import OPERATOR, PARTICIPANT
from tomcom_study.session.protocol.items import LONGEST_TEXT

ANSWERS = [("easy", -2), ("saw", 1), ("saw", 0), ("use", 37.5), ("more", "Fine."), ("more", None)]


@pytest.fixture
def study(tmp_path):
    text = STUDY.replace("participants: 2", "participants: 20") + PRACTICE
    with open_console(tmp_path, repeat({"passed": False, "reason": "Off."}), text) as opened:
        yield opened


def any_request(random, key):
    """Mostly what carries a session on, so that all its stages are reached."""
    acts = [*OPERATOR, *PARTICIPANT, *["invite", "consent", "skip", "next"] * 2, *["answer"] * 12]
    request = {"do": random.choice(acts), "key": key}
    if request["do"] == "end" and random.random() < 0.8:
        request["do"] = "note"
    if request["do"] == "answer":
        item, value = random.choice(ANSWERS)
        return request | {"item": item, "value": random.choice([value, random.choice(ODD)])}
    return request | {"text": random.choice(["A note.", "code"]), "video": random.random() < 0.5}


@pytest.mark.parametrize("seed", SEEDS)
def test_a_spoilt_request_is_done_and_on_the_disk_or_refused_without_a_trace(
    study, seed, caplog, monkeypatch
):
    monkeypatch.setattr(pace, "BURST_SECONDS", 1000)
    folder, console, screen = study
    reach("questionnaire", console, screen)
    random, view, statuses = Random(seed), screen.view, set()
    for _ in range(300):
        request, before = any_request(random, view["key"]), contents(folder.path)
        body = random.choice([json.dumps(request), spoil(random, request)])
        status, view = (screen if request["do"] in PARTICIPANT else console).post(body)
        statuses.add(status)
        if status != 200:
            # The end of a tracker's check is written whenever it comes.
            added = [data[len(before.get(f, b"")) :] for f, data in contents(folder.path).items()]
            assert all(b'"calibration"' in line for each in added for line in each.splitlines())
        elif (done := json.loads(body))["do"] == "answer":
            session, value = folder.sessions[-1], done.get("value")
            blank = isinstance(value, str) and not value.strip()
            assert session.given(session.stage).get(done["item"]) == (None if blank else value)
    assert {200, 400, 409} <= statuses <= {200, 400, 409, 413}
    assert [each.status for each in folder.sessions] == [row[2] for row in console.view["roster"]]
    assert caplog.text == ""


def test_the_longest_answer_is_kept_however_it_is_escaped_and_more_is_refused(study):
    folder, console, screen = study
    reach("questionnaire", console, screen)
    longest = "\U0001f363" * LONGEST_TEXT
    assert screen.do("answer", item="more", value=longest) == 200
    assert screen.do("answer", item="more", value=longest + "!") == 409
    assert screen.do("answer", item="more", value="x" * REQUEST_BYTES) == 413
    assert screen.post("[" * 100_000)[0] == 400
    assert [each.value for each in folder.sessions[0].answers] == [longest]


def test_a_crowd_of_requests_is_turned_away_and_does_not_hold_up_the_operator(study, monkeypatch):
    _, console, screen = study
    monkeypatch.setattr(pace, "BURST_SECONDS", 0.02)
    with monkeypatch.context() as patch, ThreadPoolExecutor(8) as crowd:
        patch.setattr("tomcom_study.session.console.server.ACT_SECONDS", 0.5)
        answers = crowd.map(screen.post, ["{}"] * 8)
        assert console.post(json.dumps({"do": "pause", "key": ""}))[0] == 200
        assert {status for status, _ in answers} == {400, 503}
