"""A WebSocket proxy: pages keep one address, while each trial's display has a new one."""

import json
from collections.abc import Callable

import aiohttp
from aiohttp import WSCloseCode, WSMsgType, web

from tomcom_display.server.sockets import Page, converse

# What the wizard may know. Beliefs and decisions never leave the server.
WATCHED = {
    "clock", "scene", "state", "lights", "hints", "helping", "sight", "gaze", "attention", "steps",
    "attempt",
}  # fmt: skip


class Relay:
    """Joins pages with the `route` of a display. They get its messages as `edit` leaves them."""

    def __init__(self, route: str, edit: Callable[[str], str] = str) -> None:
        self.pages = 0
        self._route, self._edit = route, edit

    async def join(self, url: str, request: web.Request) -> web.StreamResponse:
        async with aiohttp.ClientSession() as client:
            try:
                source = await client.ws_connect(url + self._route, max_msg_size=0)
            except (aiohttp.ClientError, ValueError):
                # No trial is open. After refusals, Firefox would delay her next by up to a minute.
                return await converse(request, _hang_up, None)

            async def write(page: Page) -> None:
                async for message in source:
                    if message.type is WSMsgType.TEXT:
                        await page.send_str(self._edit(message.data))
                await page.close()

            self.pages += 1
            try:
                async with source:
                    return await converse(request, write, source.send_str)
            finally:
                self.pages -= 1


async def _hang_up(page: Page) -> None:
    await page.close(code=WSCloseCode.TRY_AGAIN_LATER)


def for_wizard(text: str) -> str:
    news = {key: value for key, value in json.loads(text).items() if key in WATCHED}
    for step in (news.get("steps") or {}).get("recent", ()):
        step.pop("cause", None)  # the inferred belief behind an error
    return json.dumps(news)
