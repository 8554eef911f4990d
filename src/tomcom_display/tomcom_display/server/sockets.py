"""A page's web socket. No page can fill the server's memory, keep it busy or keep it alive."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from functools import partial

from aiohttp import WSCloseCode, WSMsgType, web

from tomcom_display.server.feed import Feed, encode
from tomcom_display.server.rate_limit import MESSAGE_SECONDS, Pace

MESSAGE_BYTES = 64 * 1024
MOST_PAGES = 64
# A page that has not answered after one and a half times this is taken to be gone.
HEARTBEAT_SECONDS = 10.0
CLOSING_SECONDS = 0.5

Page = web.WebSocketResponse
Hear = Callable[[str], Awaitable[None]]

_PAGES = web.AppKey("pages", set[Page])


def allow_sockets(app: web.Application) -> None:
    app[_PAGES] = set()
    app.on_shutdown.append(_hang_up)


async def _hang_up(app: web.Application) -> None:
    closing = [page.close(code=WSCloseCode.GOING_AWAY) for page in app[_PAGES]]
    with suppress(asyncio.TimeoutError):
        await asyncio.wait_for(asyncio.gather(*closing, return_exceptions=True), CLOSING_SECONDS)


async def converse(
    request: web.Request, write: Callable[[Page], Coroutine[None, None, None]], hear: Hear | None
) -> Page:
    """Run `write`, and give each text from the page to `hear`, until the page has gone."""
    pages, transport = request.app[_PAGES], request.transport
    if len(pages) >= MOST_PAGES:
        raise web.HTTPServiceUnavailable(text=f"{MOST_PAGES} pages are open already. Close one.")
    page = Page(
        compress=False,
        max_msg_size=MESSAGE_BYTES,
        heartbeat=HEARTBEAT_SECONDS,
        timeout=CLOSING_SECONDS,
    )
    await page.prepare(request)
    pages.add(page)
    writer, pace = asyncio.create_task(write(page)), Pace()
    try:
        with suppress(ConnectionError):
            async for message in page:
                if hear and message.type is WSMsgType.TEXT:
                    await hear(message.data)
                await pace.spend(MESSAGE_SECONDS)
    finally:
        pages.discard(page)
        writer.cancel()
        if transport and transport.get_write_buffer_size():
            transport.abort()  # closing would wait for ever for a frozen page to read the rest
        with suppress(asyncio.CancelledError, ConnectionError):
            await writer
    return page


async def follow(
    feed: Feed, request: web.Request, hear: Hear | None = None, pause: float = 0
) -> Page:
    """Keep a page up to date with a feed, with at least `pause` seconds between messages."""

    async def write(page: Page) -> None:
        news = asyncio.Event()
        wake = partial(asyncio.get_running_loop().call_soon_threadsafe, news.set)
        feed.join(wake)
        try:
            while await news.wait():
                news.clear()
                await page.send_str(encode(feed.take(wake) | {"clock": time.monotonic()}))
                if pause:
                    await asyncio.sleep(pause)
        finally:
            feed.leave(wake)

    return await converse(request, write, hear)
