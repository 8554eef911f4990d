"""The console's two servers, with a rig that only listens, and what their pages do."""

import asyncio
import json
import sys
import time
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from threading import Thread

from study_samples import STUDY, TASK, write_study

from tomcom_display.server.serving import listen
from tomcom_ros.core.journal import create_run
from tomcom_ros.core.parameters import Parameters
from tomcom_ros.core.records import Pause
from tomcom_study.session.console.calibration import Calibration
from tomcom_study.session.console.conductor import Conductor
from tomcom_study.session.console.rig import Rig
from tomcom_study.session.console.server import Servers
from tomcom_study.session.console.wire import Setup, Status
from tomcom_study.session.store.clock import FINISHED, TrialClock
from tomcom_study.session.store.planning import plan

TOKEN = "a-token-for-the-tests"
LISTENER = "import os, sys\nwhile os.read(int(sys.argv[2]), 65536): pass"


class Page:
    def __init__(self, listening, query=""):
        self.port, self._query = listening.getsockname()[1], query
        self.url = f"http://127.0.0.1:{self.port}/{query}"

    def fetch(self, path, body=None, **headers):
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=120)) as connection:
            connection.request("GET" if body is None else "POST", path, body, headers)
            response = connection.getresponse()
            return response.status, response.read()

    def post(self, body):
        status, body = self.fetch(f"/do{self._query}", body)
        return status, json.loads(body)["view"]

    @property
    def view(self):
        return self.post("{}")[1]

    def do(self, act, **more):
        return self.post(json.dumps({"do": act, "key": self.view["key"], **more}))[0]


@contextmanager
def open_console(tmp_path, checks, text=STUDY):
    """`checks` are what the eye tracker's checks give, one after another."""
    folder, stop = plan(write_study(tmp_path, text), tmp_path / "study"), asyncio.Event()
    (lab := tmp_path / "lab").mkdir()

    def calibrate():
        return Calibration([sys.executable, "-c", f"print('{json.dumps(next(checks))}')"], lab)

    rig, setup = Rig([sys.executable, "-c", LISTENER]), Setup(lab=lab, tracker=True)
    with (
        listen(0) as console,
        listen(0) as screen,
        closing(Conductor(folder, setup, rig, calibrate)) as conductor,
    ):
        serving = Servers(conductor, TOKEN, "").serve(console, screen, stop)
        pages = Page(console, f"?token={TOKEN}"), Page(screen)
        pages[0].conductor = conductor
        (thread := Thread(target=asyncio.run, args=(serving,))).start()
        try:
            yield folder, *pages
        finally:
            stop.set()
            thread.join()


def run_out(session, stage, ending=FINISHED):
    """Leave the clock of a trial that ran for a moment and came to its end."""
    create_run(path := session.trial_path(stage), TASK, Parameters(), 1)
    TrialClock(path).mark(Pause(stamp=1, paused=False))
    TrialClock(path).mark(Pause(stamp=2, paused=True, reason=ending))


def finish_trial(console, ending=FINISHED):
    """What the rig does at a trial's end."""
    conductor = console.conductor
    stage, key = conductor.stage, conductor.key
    run_out(conductor.session, stage, ending)
    while conductor.key == key:
        conductor.rig.status = Status(ended=stage.id)
        time.sleep(0.02)
    conductor.rig.status = Status()


def reach(kind, console, screen):
    assert (console.do("invite"), screen.do("consent")) == (200, 200)
    while (now := console.view["session"]["stage"]["kind"]) != kind:
        if now == "trial":
            finish_trial(console)
        else:
            assert console.do("skip", text="Not now.") == 200
