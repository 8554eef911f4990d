"""Reports print on A4, and figures hold long names and any script."""

from types import SimpleNamespace
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text

from tomcom_study.analysis.evaluation import figures as evaluation
from tomcom_study.analysis.fitting.estimates import FITTED, UNIDENTIFIED, Estimate, Fit
from tomcom_study.analysis.fitting.report import _people
from tomcom_study.analysis.rendering import typesetting
from tomcom_study.analysis.rendering.page import Plot, Section, Table, write_page
from tomcom_study.analysis.rendering.style import rendered
from tomcom_study.analysis.study_results import figures as study
from tomcom_study.analysis.study_results.statistics import OUTCOMES, Correlation

JAPANESE = "実験者がヒントを出す条件ウィザードオブオズ方式のとても長い名前"
NAMES = [JAPANESE, "W" * 40, "a_planner_that_speaks_only_when_it_must", "none"]
A4_PIXELS = round(180 / 25.4 * 96)  # between the margins


def with_intervals(table, *names):
    ends = {"": 0.4, "_low": 0.3, "_high": 0.6}
    return table.assign(**{name + end: value for name in names for end, value in ends.items()})


def drawn(kind):
    rows = pd.DataFrame({"condition": NAMES, "participant": "P01", "period": 1, "item": "easy"})
    if kind == "conditions":
        return evaluation.conditions(
            with_intervals(rows, "errors_per_100", "hints_per_100", "gain")
        )
    if kind == "lengths":
        lengths = with_intervals(rows.assign(length=1, sequences=3), "share")
        return evaluation.sequence_lengths(lengths, NAMES)
    if kind == "outcomes":
        return study.outcomes(rows.assign(**dict.fromkeys(OUTCOMES, 1.0)), "period", NAMES)
    if kind == "likert":
        item = SimpleNamespace(id="easy", text=JAPANESE * 3, choices=dict(enumerate(NAMES, -1)))
        return study.likert([item], rows.assign(value=1), NAMES)
    points = pd.DataFrame({"first": [1, 2, 3], "second": [2, 1, 4]})
    return study.correlation(Correlation(points), (JAPANESE, NAMES[1]))


@pytest.mark.parametrize("kind", ["conditions", "lengths", "outcomes", "likert", "correlation"])
@pytest.mark.filterwarnings("ignore:Glyph")
def test_a_name_is_whole_and_inside_its_figure(kind):
    figure = drawn(kind)
    svg = ElementTree.fromstring(rendered(figure, True, ["svg"])["svg"])
    text = "".join(each.text for each in svg.findall(".//{*}text"))
    assert JAPANESE in text and NAMES[1] in text
    figure.draw_without_rendering()
    box, (width, height) = figure.get_tightbbox(), figure.get_size_inches()
    assert min(box.x0, box.y0, width - box.x1, height - box.y1) > -0.02
    assert all(plot.get_position().width * width > 0.9 for plot in figure.axes)


def test_a_pdf_has_a_font_for_its_letters():
    families, lacking, outlined = typesetting.fonts_for(JAPANESE)
    if lacking:
        pytest.skip("needs a Japanese font, such as fonts-noto-cjk")
    pdf = rendered(drawn("correlation"), simulated=False)["pdf"]
    assert (families[1].split()[0].encode() in pdf) != bool(outlined)
    assert b"LastResort" not in pdf


def test_without_a_font_no_file_has_boxes_for_letters(caplog):
    figure = study.correlation(
        Correlation(pd.DataFrame({"first": [1, 2], "second": [2, 1]})), ("a", "\U000e0f00")
    )
    assert list(rendered(figure, simulated=False)) == ["svg"]
    assert "Install a font" in caplog.text


def test_each_mark_of_the_roc_is_named_by_its_own_look():
    curves = evaluation.CURVES.items()
    settings = [(policy, name, value) for policy, (name, values) in curves for value in values]
    rows = pd.DataFrame(settings, columns=["policy", "name", "setting"])
    rows = with_intervals(rows, "tpr", "fpr").assign(fpr=np.random.default_rng(0).random(9))
    figure = evaluation.roc(pd.concat(rows.assign(counting=c) for c in evaluation.COUNTS))
    marks, labels = figure.axes[0].get_legend_handles_labels()
    places = {label: mark.get_xdata()[0] for label, mark in zip(labels, marks, strict=True)}
    assert places == {f"{r.policy}: {r.name} = {r.setting:g}": r.fpr for r in rows.itertuples()}
    assert len({(mark.get_marker(), mark.get_fillstyle()) for mark in marks}) == 9


def test_a_fit_draws_no_blank_row():
    def estimates(*found):
        return [
            Estimate(name, 1, *((FITTED, 0.2, 0.1, 0.3) if name in found else (UNIDENTIFIED,)))
            for name in ("lapse", "rationality", "gaze_width")
        ]

    people = {"ann": estimates("lapse", "rationality"), "bo": estimates(), "cy": estimates("lapse")}
    plot, _ = _people(Fit(estimates("lapse", "rationality", "gaze_width"), people, {}, {}, {}))
    texts = {each.get_text() for each in plot.figure.findobj(Text)}
    assert {"ann", "cy", UNIDENTIFIED} <= texts and not {"bo", "gaze_width"} & texts
    assert "too little: bo." in plot.caption


def test_a_printed_report_cuts_nothing_off(browser, tmp_path):
    value, link = "100.0% [100.0%, 100.0%]", "https://example.org/" + "a" * 150
    tables = [
        Table("Six.", ["Condition", *"abcdef"], [[NAMES[1], *[value] * 6]]),
        Table("Many.", ["Cause", *NAMES * 3], [[JAPANESE, *[value] * 12]]),
        Table("Counts.", ["Person", *["Participants"] * 14], [["P01", *range(14)]]),
        Table(link, ["Run", "Condition", *"abcd"], [[link, JAPANESE, *NAMES]], words=6),
        Table("Trials.", ["Trial", *"abcde"], [["P01/trial-1-1", JAPANESE * 2, *NAMES]], words=6),
    ]
    parts = [link, *tables, Plot("wide", drawn("conditions"), link)]
    page = browser.new_page(viewport={"width": A4_PIXELS, "height": 1000})
    page.emulate_media(media="print")
    page.goto(write_page(tmp_path, link, [], [Section("All", parts)], simulated=False).as_uri())
    edges = "all => Math.max(...all.map(each => each.getBoundingClientRect().right))"
    assert page.locator("td, th, img, p, caption").evaluate_all(edges) <= A4_PIXELS + 1
    assert page.locator("td", has_text=value).count() == 18
    lines = """cell => {
        const text = new Range();
        text.selectNodeContents(cell);
        return text.getClientRects().length;
    }"""
    assert page.locator("td", has_text="P01/trial-1-1").evaluate(lines) == 1
