"""Runs a tracker in a thread of its own, and starts again whatever fails."""

import asyncio
import gc
import logging
from collections.abc import Awaitable, Callable
from functools import partial
from threading import Event, Thread

from tomcom_hw.gaze.feed import PULSE, Feed
from tomcom_hw.gaze.settings import GazeSettings
from tomcom_ros.core.conversion import NANOSECONDS
from tomcom_ros.core.errors import InputError
from tomcom_ros.install.extras import require

# One connection's work, from dialling until it fails.
Job = Callable[[], Awaitable[None]]

RETRY_SECONDS = 0.5
TEARDOWN_SECONDS = 1.0
# The libraries wait 10 s on a silent stream, or for ever.
REOPEN_SECONDS = 3.0
# A new stream brings nothing before its first sender report, and video nothing before a keyframe.
START_SECONDS = 15.0
CURES = {
    "neon": "Open the Companion app with the glasses plugged in, join the phone to this computer's "
    "network, let UDP through the firewall, and compare gaze.yaml with the app's Stream page.",
    "core": "Start Pupil Capture, aim its eye cameras, calibrate there, and compare gaze.yaml "
    "with its Network API menu and its world camera's resolution.",
    "export": "Check 'folder' and 'repeat' in gaze.yaml.",
}
CURES["invisible"] = CURES["neon"]

log = logging.getLogger(__name__)


class Link:
    """Returns at once: even the device's library, which takes seconds, loads in the thread."""

    def __init__(self, settings: GazeSettings, feed: Feed) -> None:
        self.loaded = Event()
        self.failure = ""  # what no retry can mend, with its cure
        self._settings, self._feed = settings, feed
        self._stop = Event()
        self._thread = Thread(target=self._run, name="eye tracker", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._stop.set()
        self.loaded.wait(timeout=20)  # Python cannot exit cleanly in the middle of an import
        self._thread.join(timeout=2)

    def _run(self) -> None:
        try:
            jobs = _jobs(self._settings, self._feed)
        except InputError as error:
            self.failure = str(error)
            return
        finally:
            self.loaded.set()
        asyncio.run(self._serve(jobs))

    async def _serve(self, jobs: dict[str, Job]) -> None:
        # The libraries leave failed tasks behind, and each would print a traceback.
        asyncio.get_running_loop().set_exception_handler(lambda _, about: log.debug("%s", about))
        tasks = [asyncio.create_task(self._retry_forever(name, job)) for name, job in jobs.items()]
        while not self._stop.is_set():
            self._feed.pulse()
            await asyncio.sleep(PULSE / NANOSECONDS)
        for task in tasks:
            task.cancel()
        # Let the library end its sessions: it prints a traceback if it is cut off.
        await asyncio.wait(asyncio.all_tasks() - {asyncio.current_task()}, timeout=TEARDOWN_SECONDS)

    async def _retry_forever(self, name: str, job: Job) -> None:
        stream = self._feed.streams.get(name)
        while not self._stop.is_set():
            heard = stream and stream.heard
            try:
                await self._watch(name, job)
            except asyncio.TimeoutError:
                self._feed.causes[name] = "it does not answer"
            except Exception as error:  # junk makes the libraries raise almost anything
                log.debug("The %s failed.", name, exc_info=True)
                self._feed.causes[name] = (str(error) or type(error).__name__)[:200].rstrip(".")
            await asyncio.sleep(RETRY_SECONDS)
            if stream and stream.heard != heard:
                # A lost connection leaves megabytes of pictures and packets in reference cycles.
                # Python counts objects and not bytes, so it would keep them for hours.
                gc.collect()

    async def _watch(self, name: str, job: Job) -> None:
        """Run a job until it fails, or its stream has brought nothing of use for too long."""
        stream = self._feed.streams.get(name)
        task, heard = asyncio.ensure_future(job()), stream and stream.heard
        # Counted down, so that a stall of this process does not count as the stream's silence.
        seconds_left = START_SECONDS
        try:
            while not (await asyncio.wait([task], timeout=RETRY_SECONDS))[0]:
                seconds_left -= RETRY_SECONDS
                if stream and stream.heard != heard:
                    heard, seconds_left = stream.heard, REOPEN_SECONDS
                if stream and seconds_left <= 0:
                    return
            task.result()
        finally:
            task.cancel()


def _jobs(settings: GazeSettings, feed: Feed) -> dict[str, Job]:
    if settings.model == "export":
        from tomcom_hw.gaze.export import play

        return {"export": partial(play, settings, feed)}
    if settings.model == "core":
        require("gaze", "cv2", "msgpack", "zmq")
        from tomcom_hw.gaze.pupil_core import PupilCore

        return PupilCore(settings, feed).jobs()
    require("gaze", "cv2", "av", "pupil_labs.realtime_api")
    from tomcom_hw.gaze.companion import Companion

    return Companion(settings, feed).jobs()
