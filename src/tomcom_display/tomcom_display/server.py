"""The display's web server. It runs in a thread of its own."""

import asyncio
import secrets
import socket
from collections.abc import Callable
from functools import partial
from threading import Thread

from aiohttp import web

from tomcom_display.feed import Feed
from tomcom_display.inputs import Input, Levelled, Pointed, Pressed, parse
from tomcom_display.pace import ACT_SECONDS, Pace
from tomcom_display.serving import WEB, application, listen, serving
from tomcom_display.sockets import follow

PAGES = {"/": "both.html", "/participant": "participant.html", "/observer": "observer.html"}
OBSERVER_PAUSE_SECONDS = 1 / 30

# Is told which page spoke, and what it said.
Listener = Callable[[object, Input], None]


class Server:
    """Without `pages` it serves only its feeds, to whoever was given its secret `url`."""

    def __init__(
        self,
        port: int,
        participant: Feed,
        observer: Feed,
        listener: Listener,
        pages: dict[str, str] = PAGES,
    ) -> None:
        listening = listen(port)
        root = "" if pages else f"/{secrets.token_urlsafe(24)}"
        self.url = f"http://127.0.0.1:{listening.getsockname()[1]}{root}"
        files = {route: WEB / name for route, name in pages.items()}
        app = application(files, {"/web": WEB} if pages else {})
        app.router.add_get(f"{root}/participant/feed", partial(_participate, participant, listener))
        app.router.add_get(
            f"{root}/observer/feed", partial(follow, observer, pause=OBSERVER_PAUSE_SECONDS)
        )
        self._loop = asyncio.new_event_loop()
        self._stop = asyncio.Event()
        self._thread = Thread(
            target=self._loop.run_until_complete,
            args=(self._run(app, listening),),
            name="display server",
            daemon=True,
        )
        self._thread.start()

    def close(self) -> None:
        if not self._loop.is_closed():
            self._loop.call_soon_threadsafe(self._stop.set)
            self._thread.join()
            self._loop.close()

    async def _run(self, app: web.Application, listening: socket.socket) -> None:
        async with serving(app, listening):
            await self._stop.wait()


async def _participate(feed: Feed, listener: Listener, request: web.Request) -> web.StreamResponse:
    page, acts = object(), Pace()

    async def hear(text: str) -> None:
        if said := parse(text):
            listener(page, said)
        if isinstance(said, Pressed | Levelled):
            await acts.spend(ACT_SECONDS)

    try:
        return await follow(feed, request, hear)
    finally:
        listener(page, Pointed(at=None))
