"""The participant's page in a real Chromium, and the hints that appear in it."""

import shutil
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from threading import Event, Thread

from playwright.sync_api import Error, Page, Request, sync_playwright

from soak.promises import Sighting
from tomcom_ros.core.errors import InputError

POLL_MILLISECONDS = 250
# No name resolves, so that the browser's own services stay on this machine.
OFFLINE = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
TAKE = """() => {
  const seen = Object.values(sightings);
  sightings = {};
  return [seen, performance.memory.usedJSHeapSize];
}"""


def find_chromium() -> str:
    names = ("chromium", "chromium-browser", "google-chrome")
    if program := next(filter(None, map(shutil.which, names)), None):
        return program
    raise InputError("A soak needs Chromium on the PATH. Run: sudo apt install chromium")


class Browser:
    """A thread of its own waits for the browser, so that the person does not."""

    def __init__(self, url: str) -> None:
        self.sightings: dict[str, Sighting] = {}
        self.errors: list[str] = []
        self.megabytes = 0.0  # of the page's heap
        self._url = url
        self._stale, self._closing = Event(), Event()
        self._thread = Thread(target=self._run, args=[find_chromium()], name="browser", daemon=True)
        self.reload()
        self._thread.start()

    def reload(self) -> None:
        """Tries until the page has loaded, as a person would."""
        self._stale.set()

    def close(self) -> None:
        self._closing.set()
        self._thread.join()

    def _run(self, program: str) -> None:
        try:
            with sync_playwright() as driver:
                browser = driver.chromium.launch(executable_path=program, args=[OFFLINE])
                self._watch(browser.new_page(viewport={"width": 640, "height": 360}))
        except Exception as error:  # Playwright raises plain ones too
            self.errors.append(f"{program} failed: {str(error).splitlines()[0]}")

    def _watch(self, page: Page) -> None:
        page.add_init_script(path=Path(__file__).with_name("sightings.js"))
        page.on("pageerror", self._on_error)
        page.on("requestfailed", self._on_failure)
        while not self._closing.is_set():
            page.wait_for_timeout(POLL_MILLISECONDS)
            with suppress(Error):  # no page has loaded
                self._take(page)
            if self._stale.is_set():
                self._stale.clear()
                with suppress(Error):  # the display is down
                    page.goto(self._url, wait_until="commit")

    def _on_failure(self, request: Request) -> None:
        if "ABORTED" not in str(request.failure):  # as by a reload
            self.reload()

    def _on_error(self, error: Error) -> None:
        if "dynamically imported module" not in error.message:  # a request has failed
            self.errors.append(f"The page failed: {error.message}")

    def _take(self, page: Page) -> None:
        seen, heap = page.evaluate(TAKE)
        self.megabytes = heap / 1e6
        for each in (Sighting(**fields) for fields in seen):
            self.sightings[each.id] = replace(self.sightings.get(each.id, each), last=each.last)
