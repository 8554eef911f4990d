"""Numbers, choices and scales: the manual's examples, from the keyboard to the scores."""

import re
from pathlib import Path

import pytest
from console_rig import finish_trial, open_console, reach
from study_samples import MARKUP, STUDY, write_study

from tomcom_ros.core.errors import InputError
from tomcom_study.analysis.study_results.report import export_study
from tomcom_study.session.protocol.study import load_study
from tomcom_study.session.store.planning import plan

MANUAL = Path(__file__).parents[3] / "docs/reference/questionnaires.md"
EXAMPLES = "".join(re.findall(r"```yaml\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL))
ASKING = STUDY.partition("questionnaires:")[0] + EXAMPLES
TRUST = f"""{STUDY}\
  trust:
    title: Trust
    items:
      - {{id: t1, text: a, min: 1}}
      - {{id: t2, text: b, min: 1}}
      - {{id: t3, text: c, min: 1}}
      - {{id: age, text: d, scale: number, min: 18, max: 99}}
      - {{id: hand, text: e, scale: choice, labels: [left, right]}}
scales:
  trusting: {{items: [t3], subscales: {{able: [t1, t2]}}, reversed: [t2]}}
correlations: [[trusting.able, age]]
"""


def test_she_answers_the_manuals_questionnaires_by_keyboard_alone(browser, tmp_path):
    expect = pytest.importorskip("playwright.sync_api", reason="needs playwright").expect
    odd = f"=1+1 {MARKUP}"
    text = ASKING.replace("At work", f'"{odd}"')
    with open_console(tmp_path, iter([]), text) as (folder, console, screen):
        (page := browser.new_page()).goto(screen.url)
        page.set_default_timeout(120_000)

        def press(keys):
            for key in keys.split():
                page.keyboard.press(key)

        def go_on(keys, label="Continue"):
            press(keys)
            button = page.get_by_role("button", name=label)
            expect(button).to_be_focused()
            expect(button).to_be_enabled(timeout=120_000)
            press("Enter")

        console.do("invite")
        page.get_by_text("We record").wait_for()
        go_on("Tab Tab Tab", "I agree")
        page.get_by_text(odd).wait_for()
        for wrong, why in (("17", "in this range"), ("2 5", "in this range"), ("25.5", "fewer")):
            page.keyboard.press("Tab" if wrong == "17" else "Shift+Tab")
            page.keyboard.type(wrong)
            press("Tab")
            expect(page.get_by_text(why)).to_be_visible()
        press("Shift+Tab 3 1 Tab Space ArrowDown Tab Space Tab Space Tab Tab Tab")
        page.keyboard.type("1,000")
        press("Tab Enter")  # an optional item holds her up too while it is wrong
        expect(page.get_by_label("hours a week")).to_be_focused()
        press("ControlOrMeta+a 7 , 5")
        go_on("Tab")

        page.get_by_text("Your task").wait_for()
        while console.view["session"]["stage"]["kind"] != "trial":
            console.do("skip", text="Not now.")
        finish_trial(console)
        page.get_by_text("Mental demand").wait_for()
        go_on("Tab Space Tab Home Tab End Tab ArrowLeft Tab ArrowRight Tab Enter Tab")
        page.get_by_text("Round 2").wait_for()
        page.close()

    tables = export_study(folder.path, cores=1).tables
    answers = tables["answers"]
    assert [(a.item, a.choice or a.value) for a in answers.itertuples()][:5] == [
        *(("age", 31), ("gender", "Man")),
        *(("robots", "At home"), ("robots", odd), ("games", 7.5)),
    ]
    assert answers["value"].tolist()[5:] == [50, 0, 100, 45, 55, 50]
    scores = tables["scores"].set_index("score")["value"]
    assert scores["tlx"] == pytest.approx((50 + 0 + 100 + (100 - 45) + 55 + 50) / 6)
    assert scores["tlx.demands"] == pytest.approx(50)
    assert f",'{odd}," in (folder.path / "export/answers.csv").read_text()


def test_the_server_takes_only_what_an_item_offers(tmp_path):
    with open_console(tmp_path, iter([]), ASKING) as (folder, console, screen):
        reach("questionnaire", console, screen)
        wrong = {
            "age": [17, 100, 20.5, "20", ["20"]],
            "gender": [0, "man", ["Man"]],
            "robots": [1, "At home", [], ["At home", "At home"], ["On Mars"]],
        }
        for item, values in wrong.items():
            assert 200 not in [screen.do("answer", item=item, value=each) for each in values]
        assert screen.do("answer", item="games", value=0.07) == 200
        assert [(each.item, each.value) for each in folder.sessions[0].answers] == [("games", 0.07)]


def test_a_reversed_item_is_mirrored_in_its_scale_and_subscale(tmp_path):
    formulas = load_study(write_study(tmp_path, TRUST)).form.formulas
    given = {"t1": 5, "t2": 2, "t3": 1}
    values = {
        name: constant + sum(weight * given[item] for item, weight in weights.items())
        for name, (weights, constant) in formulas.items()
    }
    assert values == pytest.approx({"trusting": (5 + 4 + 1) / 3, "trusting.able": (5 + 4) / 2})


def test_a_likert_item_with_a_max_needs_words_only_at_its_ends(tmp_path):
    text = TRUST.replace("min: 1}", "min: 1, max: 7, labels: [Fake, Natural]}")
    form = load_study(write_study(tmp_path, text)).form
    steps = ["Fake", "2", "3", "4", "5", "6", "Natural"]
    assert form.items["t2"].choices == dict(enumerate(steps, 1))
    assert form.formulas["trusting.able"].constant == (1 + 7) / 2


def test_an_amendment_may_widen_a_range_but_not_change_a_unit(tmp_path):
    folder = plan(write_study(tmp_path, TRUST), tmp_path / "study")
    folder.admit(1, video=False)
    plan(write_study(tmp_path, TRUST.replace("max: 99", "max: 120")), folder.path, reason="Old.")
    months = write_study(tmp_path, TRUST.replace("max: 99", "max: 999, unit: months"))
    with pytest.raises(InputError, match="'age' was asked on another scale"):
        plan(months, folder.path, reason="Finer.")


@pytest.mark.parametrize(
    ("old", "new", "line", "cure"),
    [
        (", max: 99", "", 34, "needs a 'min', and a greater 'max'"),
        ("max: 99", "max: 18.125", 34, "Allow more 'decimals'"),
        ("scale: number, ", "", 34, "For typing, add 'scale: number'"),
        ("a, min: 1", "a, max: 7", 31, "Give a 'min' too"),
        ("a, min: 1", "a, min: 1, max: 7, labels: [x, y, z]", 31, "each of the 7 steps"),
        ("a, min: 1", "a, unit: m", 31, "needs 'scale: number'"),
        ("a, min: 1", "a, reversed: true", 31, "under 'reversed' of its scale"),
        ("labels: [left", "options: [left", 35, "Write 'labels'"),
        ("scale: analogue", "scale: analogue, step: 30", 26, "divides 100"),
        (", labels: [left, right]", "", 35, "2 to 300 'labels'"),
        ("[left, right]", "[left, left]", 35, "a label of its own"),
        ("items: [t3]", "items: [hand]", 37, "no item with a number"),
        ("items: [t3]", "items: [easy]", 37, "another range than 'easy'"),
        ("[t1, t2]", "[t2, t2]", 37, "stands twice"),
        ("reversed: [t2]", "reversed: [easy]", 37, "no item of this scale"),
        ("  trusting:", "  trust.a:", 37, "is no name"),
    ],
)
def test_a_mistake_in_an_item_is_told_with_its_line_and_cure(tmp_path, old, new, line, cure):
    path = write_study(tmp_path, TRUST.replace(old, new))
    with pytest.raises(InputError) as refusal:
        load_study(path)
    assert str(refusal.value).startswith(f"{path}, line {line}")
    assert cure in str(refusal.value)
