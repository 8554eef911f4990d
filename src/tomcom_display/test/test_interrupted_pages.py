"""Covered regions and the card for an outcome, in a real browser."""

import json

import pytest
from display_rig import until
from interrupted_tasks import SEAL
from playwright.sync_api import expect

from tomcom_ros.core import topics
from tomcom_tasks import load_task


def test_her_page_gets_nothing_of_what_the_call_covers(start, visit):
    text = load_task("medication").text.replace("notice: 0,", "notice: 0, clock: false,")
    rig = start(text, play=True)
    hers, observers, sent = visit(rig, "/participant"), visit(rig, "/observer"), []
    hers.on("websocket", lambda link: link.on("framereceived", lambda text: sent.append(text)))
    hers.reload()
    chart = '[data-region="chart"]'
    expect(hers.locator(chart)).to_contain_text("25 mg")
    expect(hers.locator('[data-region="call"]')).to_be_hidden()

    rig.act("ring", actor="world")
    hers.click('[data-action="answer_phone"]')
    until(lambda: "answer_phone" in rig.actions())
    rig.act("new_orders", actor="world")
    expect(hers.locator('[data-region="call"]')).to_contain_text("The lab asks")
    expect(observers.locator(f"{chart}.covered")).to_contain_text("50 mg")
    expect(observers.locator("#steps")).to_contain_text("The phone rings")
    expect(hers.locator(".card")).to_have_count(1)
    hers.reload()  # and so gets all that a page can get now
    expect(hers.locator(".card")).to_have_count(1)
    assert [json.loads(each)["state"]["aspects"] for each in sent if '"state"' in each][-1] == [
        "phone"
    ]
    assert not any("50 mg" in each or "A in 2" in each for each in sent)

    hers.click('[data-action="hang_up"]')
    expect(hers.locator(chart)).to_contain_text("50 mg")
    assert [json.loads(each)["state"]["presses"] for each in sent if '"state"' in each][-1] == 2


@pytest.mark.long
def test_an_outcome_is_reported_by_her_button_her_key_or_the_observer(start, visit):
    rig = start(SEAL + "parameters: {outcomes: lab}\n", play=True)
    hers, observers = visit(rig, "/participant"), visit(rig, "/observer")
    ways = [
        lambda: hers.click('[data-action="outcome/cracked"]'),
        lambda: hers.keyboard.press(hers.inner_text('[data-action="outcome/slipped"] kbd')),
        lambda: observers.click('[data-action="outcome/seated"]'),
    ]
    for step, report in enumerate(ways, 1):
        hers.click('[data-action="hammer"]')
        expect(hers.locator(".attempt")).to_contain_text("How did it turn out: hammer?")
        expect(hers.locator('[data-action="push"]')).to_be_disabled()
        report()
        until(lambda step=step: rig.state.step == step)
        expect(hers.locator(".attempt")).to_be_hidden()
    until(lambda: len(rig.actions()) >= 3)
    assert [step.reward for step in rig.heard[topics.STEPS]] == [-8, -1, -1]
    expect(observers.locator("#steps")).to_contain_text("hammer → cracked")


def test_her_page_does_not_get_the_outcomes_that_only_the_observer_reports(start, visit):
    rig = start(SEAL + "parameters: {outcomes: observer}\n", play=True)
    hers = visit(rig, "/participant")
    hers.click('[data-action="hammer"]')
    expect(hers.locator(".attempt")).to_have_text("Waiting for the result: hammer…")
    visit(rig, "/observer").click('[data-action="outcome/seated"]')
    until(lambda: rig.state.values[0] == "in")
