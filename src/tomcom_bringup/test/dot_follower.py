"""A wearer who looks at each dot of the nine-point check."""

import asyncio

from aiohttp import ClientSession


def follow(url, tracker, offset):
    """Acts as the page at `url` until it closes. The tracker is off by `offset` screen widths."""
    asyncio.run(_follow(url, tracker, offset))


async def _follow(url, tracker, offset):
    async with ClientSession() as session, session.ws_connect(f"{url}/participant/feed") as page:
        await page.send_json({"type": "press", "action": "start"})
        async for message in page:
            if (target := message.json().get("target")) and target["at"]:
                tracker.call("look", x=target["at"][0] + offset, y=target["at"][1])
                await page.send_json({"type": "painted", "id": target["id"]})
