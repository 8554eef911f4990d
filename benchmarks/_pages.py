"""The display's two pages: hers in a real Chromium, and the observer's feed."""

import asyncio
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import aiohttp
from playwright.sync_api import Page, sync_playwright

# No name resolves, so that the browser's own services stay on this machine too.
OFFLINE = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
CLOCK_READINGS = 20


@dataclass(frozen=True)
class Card:
    """Times are stamps, in nanoseconds since the epoch."""

    name: str  # of its hint
    added: float
    painted: float | None


def observe(url: str, query: str, seconds: float) -> None:
    """Read what the observer's page would, without a browser competing for the processor."""

    async def read() -> None:
        async with (
            aiohttp.ClientSession() as session,
            session.ws_connect(f"{url}/observer/feed{query}", origin=url) as feed,
        ):
            async for _ in feed:
                pass

    # A short task may be over already.
    with suppress(aiohttp.ClientConnectionError, asyncio.TimeoutError):
        asyncio.run(asyncio.wait_for(read(), seconds))


@contextmanager
def her_page(url: str) -> Iterator[Page]:
    """Open once it shows the task."""
    if not (program := shutil.which("chromium")):
        sys.exit("There is no chromium on the PATH. Run: sudo apt install chromium")
    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=program, args=[OFFLINE])
        page = browser.new_page(viewport={"width": 1600, "height": 900})
        page.add_init_script(path=Path(__file__).with_name("_cards.js"))
        page.goto(f"{url}/participant")
        page.locator("[data-action]").first.wait_for()
        yield page
        browser.close()


def cards(page: Page) -> list[Card]:
    """All that have been put up on the page so far."""
    noted, origin = page.evaluate("window.cards"), _clock_origin(page)
    if any(each.get("fades") for each in noted):
        sys.exit("A card fades in, so its first frame does not tell when she can read it.")
    return [
        Card(
            each["name"],
            origin + 1e6 * each["added"],
            each["painted"] and origin + 1e6 * each["painted"],
        )
        for each in noted
    ]


def _clock_origin(page: Page) -> float:
    """The stamp at which the page's clock was 0.

    Each reading is late by its way back, so the least is best, and errs against the page.
    """

    def reading() -> float:
        milliseconds = float(page.evaluate("performance.now()"))
        return time.time_ns() - 1e6 * milliseconds

    return min(reading() for _ in range(CLOCK_READINGS))
