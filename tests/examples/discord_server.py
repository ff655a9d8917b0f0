"""Enough of Discord's API and gateway, on loopback, for discord.py to log in and get events."""

import asyncio
import json
from contextlib import asynccontextmanager
from itertools import count
from unittest.mock import patch

from aiohttp import web
from aiohttp.test_utils import TestServer
from discord.gateway import DiscordWebSocket
from discord.http import Route

GUILD, GENERAL, REPORTS, BOT, ANN = "1", "2", "3", "4", "5"
_DISPATCH, _IDENTIFY, _HELLO = 0, 2, 10


def user(id=ANN, name=None):
    return {"id": id, "username": "ann", "global_name": name, "discriminator": "0", "avatar": None}


def member(id=ANN, nick=None, name=None):
    return {"guild_id": GUILD, "user": user(id, name), "nick": nick, "roles": [], "flags": 0}


def message(content, id="7", channel=GENERAL, **fields):
    place = {"id": id, "channel_id": channel, "guild_id": GUILD, "type": 0}
    return {**place, "author": user(), "content": content, **fields}


def _answer(content):
    # discord.py takes a type with a charset for text.
    return web.Response(body=json.dumps(content).encode(), content_type="application/json")


class Discord:
    def __init__(self):
        self._posted, self._connected, self._numbers = asyncio.Queue(), asyncio.Event(), count(1)

    async def send(self, event, data):
        packet = {"op": _DISPATCH, "t": event, "s": next(self._numbers), "d": data}
        await self._socket.send_json(packet)

    async def next_report(self):
        return await self._posted.get()

    async def _log_in(self, request):
        application = {"name": "", "description": "", "icon": None, "verify_key": ""}
        application |= {"bot_public": False, "bot_require_code_grant": False, "owner": user()}
        return _answer(user(BOT) | application)

    async def _post(self, request):
        self._posted.put_nowait(body := await request.json())
        posted = message(body["content"], "8", REPORTS, author=user(BOT))
        await self.send("MESSAGE_CREATE", posted)
        return _answer(posted)

    async def _gateway(self, request):
        self._socket = socket = web.WebSocketResponse()
        await socket.prepare(request)
        await socket.send_json({"op": _HELLO, "d": {"heartbeat_interval": 60_000}})
        async for packet in socket:
            if packet.json()["op"] == _IDENTIFY:
                session = {"session_id": "", "resume_gateway_url": str(request.url)}
                await self.send("READY", {**session, "user": user(BOT), "guilds": []})
                members = {"members": [member(), member(BOT)], "member_count": 2}
                await self.send("GUILD_CREATE", {"id": GUILD, **members})
                self._connected.set()
        return socket

    @asynccontextmanager
    async def serving(self, bot):
        app = web.Application()
        app.router.add_get("/", self._gateway)
        app.router.add_get("/api/{path:.*}/@me", self._log_in)
        app.router.add_post(f"/api/channels/{REPORTS}/messages", self._post)
        async with asyncio.timeout(60), TestServer(app, host="127.0.0.1") as server:
            with (
                patch.object(Route, "BASE", str(server.make_url("/api"))),
                patch.object(DiscordWebSocket, "DEFAULT_GATEWAY", server.make_url("/")),
            ):
                async with asyncio.TaskGroup() as tasks, bot:
                    tasks.create_task(bot.start("token", reconnect=False))
                    await self._connected.wait()
                    yield self
