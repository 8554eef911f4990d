"""The display's web server. It runs in a thread of its own."""

import asyncio
import hmac
import socket
import time
from collections.abc import Callable
from functools import partial
from threading import Thread

from aiohttp import web
from aiohttp.typedefs import Handler

from tomcom_display.server.feed import Feed
from tomcom_display.server.inputs import Input, Left, Levelled, Pressed, Reported, parse
from tomcom_display.server.rate_limit import ACT_SECONDS, Pace
from tomcom_display.server.serving import WEB, application, listen, serving
from tomcom_display.server.sockets import CLOSING_SECONDS, follow
from tomcom_display.server.tokens import new_token

PAGES = {"/": "both.html", "/participant": "participant.html", "/observer": "observer.html"}
PRIVATE = {"both.html", "observer.html"}  # these show what is hidden from her
OBSERVER_PAUSE_SECONDS = 1 / 30
NO_TOKEN = (
    "The participant's screen is at /participant. "
    "This page is the observer's: use the address with the token that tomcom printed."
)

# Is told which page spoke, and what it said.
Listener = Callable[[object, Input], None]


class Server:
    """The observer's pages and feed need the `token` in their address.

    Without `pages` it serves only its feeds, and the token is part of its `url`.
    `listener` hears her page, and `report` the outcomes that the observer reports.
    """

    def __init__(
        self,
        port: int,
        participant: Feed,
        observer: Feed,
        listener: Listener,
        pages: dict[str, str] = PAGES,
        token: str = "",
        *,
        report: Callable[[Reported], None] = lambda _: None,
    ) -> None:
        listening = listen(port)
        self._feeds = participant, observer
        self.token = token or new_token()
        self._private = {"/observer/feed", *(at for at, name in pages.items() if name in PRIVATE)}
        root = "" if pages else f"/{self.token}"
        self.url = f"http://127.0.0.1:{listening.getsockname()[1]}{root}"
        files = {route: WEB / name for route, name in pages.items()}
        app = application(files, {"/web": WEB} if pages else {})
        if pages:
            app.middlewares.append(self._check_token)
        app.router.add_get(f"{root}/participant/feed", partial(_participate, participant, listener))
        app.router.add_get(f"{root}/observer/feed", partial(_observe, observer, report))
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

    @web.middleware
    async def _check_token(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        """No cookie: a browser would also send that from her page."""
        given = request.query.get("token", "").encode(errors="replace")
        if request.path in self._private and not hmac.compare_digest(given, self.token.encode()):
            raise web.HTTPForbidden(text=NO_TOKEN)
        return await handler(request)

    async def _run(self, app: web.Application, listening: socket.socket) -> None:
        async with serving(app, listening):
            await self._stop.wait()
            # A page keeps its last picture, so that should be the run's last.
            end = time.monotonic() + CLOSING_SECONDS
            while time.monotonic() < end and not all(feed.taken for feed in self._feeds):
                await asyncio.sleep(OBSERVER_PAUSE_SECONDS)


async def _participate(feed: Feed, listener: Listener, request: web.Request) -> web.StreamResponse:
    page, acts = object(), Pace()

    async def hear(text: str) -> None:
        if said := parse(text):
            listener(page, said)
        if isinstance(said, Pressed | Reported | Levelled):
            await acts.spend(ACT_SECONDS)

    try:
        return await follow(feed, request, hear)
    finally:
        listener(page, Left())


async def _observe(
    feed: Feed, report: Callable[[Reported], None], request: web.Request
) -> web.StreamResponse:
    acts = Pace()

    async def hear(text: str) -> None:
        if isinstance(said := parse(text), Reported):
            report(said)
            await acts.spend(ACT_SECONDS)

    return await follow(feed, request, hear, OBSERVER_PAUSE_SECONDS)
