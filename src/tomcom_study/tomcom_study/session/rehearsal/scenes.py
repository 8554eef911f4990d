"""One trial of FetchFruit with a simulated observer."""

import numpy as np

from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.records import Pause
from tomcom_sim.fetch_fruit.observer import Observer
from tomcom_study.session.protocol.scenes import AFTER_SECONDS, STILL_SECONDS
from tomcom_study.session.protocol.stages import Stage
from tomcom_study.session.scenes.log import UNSURE, Guess, SceneLog, Watched
from tomcom_study.session.store.clock import FINISHED, TIME_UP, TrialClock
from tomcom_study.session.store.session import Session


def rehearse_scenes(session: Session, stage: Stage, start: int) -> int:
    """Leaves what a live trial leaves, and gives the stamp of its end."""
    log, now = SceneLog(session, stage), start
    observer = Observer.drawn(np.random.default_rng(session.seed_for("observer")))
    random = np.random.default_rng(session.seed_for(f"{stage.id} noise"))
    (log.path / "journal").mkdir(parents=True)
    clock = TrialClock(log.path)
    clock.mark(Pause(stamp=now, paused=False))
    while (showing := log.upcoming(now)) and now - start < stage.seconds * NANOSECONDS:
        log.begin(showing)
        now, last = now + round(STILL_SECONDS * NANOSECONDS), log.seconds(showing) + AFTER_SECONDS
        for seconds, fruit in observer.watch(*log.geometry(showing), random):
            answer = UNSURE if fruit is None else showing.fruits[fruit]
            stamp = now + round(seconds * NANOSECONDS)
            log.guess(Guess(stamp=stamp, showing=showing.number, seconds=seconds, answer=answer))
        now += round(last * NANOSECONDS)
        log.end(Watched(stamp=now, showing=showing.number))
    clock.mark(Pause(stamp=now, paused=True, reason=TIME_UP if showing else FINISHED))
    return now
