"""FetchFruit's tables: each scene that she watched, her keys, and the answers over time."""

from collections.abc import Iterator, Sequence
from math import nan
from typing import NamedTuple

import numpy as np
import pandas as pd

from tomcom_study.analysis.evaluation.intervals import ratios
from tomcom_study.analysis.evaluation.tables import Tables
from tomcom_study.analysis.study_results.collect import Collected
from tomcom_study.analysis.study_results.methods.measures import Measure, placed, pooled
from tomcom_study.session.protocol.scenes import AFTER_SECONDS, Film
from tomcom_study.session.scenes.log import UNSURE, SceneLog, Showing

FRAME_SECONDS = 0.1  # the paper's frame rate
MEASURES = {
    "right_share": Measure("share of the time right", "right_share"),
    "wrong_share": Measure("share of the time wrong", "wrong_share"),
    "seconds_to_right": Measure("seconds until right for good", "seconds_to_right"),
    "ended_right": Measure("share of scenes that ended right", "correct"),
}
_SEES = {(True, True): "both", (True, False): "target", (False, True): "other"}
_SHOWING = ["showing", "scene", "motion", "sees", "target", "mirrored", "apple_key", "length"]
_STANDING = ["filler", "interrupted", "analysed"]

Answers = Sequence[tuple[float, str]]  # the seconds of each key, and her answer from then on


class Score(NamedTuple):
    first_answer: str
    first_seconds: float
    answer: str
    answer_seconds: float
    correct: bool
    seconds_to_right: float
    right_share: float
    wrong_share: float


def score(answers: Answers, target: str, shortest: float, longest: float) -> Score:
    """`shortest` and `longest` are the scene's motions, so that all are judged on the same time."""
    changes = [(-np.inf, UNSURE)]
    for seconds, answer in answers:
        changes += [(seconds, answer)] * (answer != changes[-1][1])
    spans = np.diff(np.clip([*(seconds for seconds, _ in changes), shortest], 0, shortest))
    said = np.array([answer for _, answer in changes])
    first, last = (changes[1], changes[-1]) if changes[1:] else ((nan, UNSURE),) * 2
    return Score(
        *first[::-1],
        *last[::-1],
        correct=last[1] == target,
        seconds_to_right=max(0.0, last[0]) if last[1] == target else longest + AFTER_SECONDS,
        right_share=spans[said == target].sum() / shortest,
        wrong_share=spans[(said != target) & (said != UNSURE)].sum() / shortest,
    )


def _lengths(film: Film) -> tuple[float, float]:
    return min(map(film.seconds, film.paths)), max(map(film.seconds, film.paths))


def _answers(log: SceneLog, showing: Showing) -> Answers:
    return [(each.seconds, each.answer) for each in log.guesses_in(showing)]


def _showing(log: SceneLog, each: Showing) -> Sequence[object]:
    film, whole = log.films[each.scene], each.number in log.watched
    scored = score(_answers(log, each), each.target, *_lengths(film))
    return (
        *(each.number, each.scene, log.motion, _SEES.get((film.seen[0], film.seen[1]), "neither")),
        *(each.target, each.mirrored, each.apple_key, log.seconds(each)),
        *(film.filler, not whole, whole and film.analysed),
        *(scored if whole else [None] * len(scored)),
    )


def _frames(log: SceneLog, each: Showing) -> Iterator[Sequence[object]]:
    film, answers = log.films[each.scene], _answers(log, each)
    if each.number in log.watched and not film.filler:
        for frame in range(round((_lengths(film)[0] + AFTER_SECONDS) / FRAME_SECONDS) + 1):
            now = round(frame * FRAME_SECONDS, 3)
            said = next((answer for at, answer in reversed(answers) if at <= now), UNSURE)
            yield each.scene, now, int(said == each.target), int(said not in (each.target, UNSURE))


def tables(study: Collected) -> Tables:
    shown = [
        (f"{session.pseudonym}/{trial.stage.id}", log, showing)
        for session in study.folder.sessions
        for trial in session.trials
        for log in [SceneLog(session, trial.stage)]
        for showing in log.showings
    ]
    rows = ((run, *_showing(log, each)) for run, log, each in shown)
    scenes = placed(study, rows, [*_SHOWING, *_STANDING, *Score._fields])
    rows = (
        (run, each.number, each.scene, seconds, answer, answer == each.target)
        for run, log, each in shown
        for seconds, answer in _answers(log, each)
    )
    keys = placed(study, rows, ["showing", "scene", "seconds", "answer", "correct"])
    rows = ((run, *frame) for run, log, each in shown for frame in _frames(log, each))
    frames = placed(study, rows, ["scene", "seconds", "right", "wrong"])
    return {
        "scenes": scenes,
        "scene_keys": keys,
        "scene_curves": _curves(frames[frames["counted"]]),
        "measures": pooled(study, scenes[scenes["analysed"].astype(bool)], MEASURES),
    }


def _curves(frames: pd.DataFrame) -> pd.DataFrame:
    keys = ["scene", "group", "condition", "seconds"]
    shares = {name: (name, "one") for name in ("right", "wrong")}
    return ratios(frames.assign(one=1).sort_values(keys), keys, shares)
