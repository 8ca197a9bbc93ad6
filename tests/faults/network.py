"""A loopback proxy that spoils a server's replies on cue. It has a thread of its own, so its tasks are not the client's."""

import asyncio
import gzip
import json
import random
import re
import socket
import struct
import threading
import zlib
from contextlib import closing, suppress
from functools import cache
from urllib.parse import urlsplit

import attrs

from tests.fixture.standin import page, reply

OTHER_TYPES = [7, "seven", [7], {"seven": 7}]
_BLANKS = b" " * 2**20


@attrs.frozen
class Reply:
    status: int
    headers: dict
    body: bytes

    def head(self, **more):
        fields = self.headers | {name.replace("_", "-"): value for name, value in more.items()}
        return f"HTTP/1.1 {self.status} X\r\n{''.join(f'{k}: {v}\r\n' for k, v in fields.items())}\r\n".encode()

    def holding(self, body, **more):
        return self.head(content_length=len(body), **more) + body

    @property
    def is_structured(self):
        return bool(re.search("json|event-stream|html", self.headers.get("content-type", "")))


def live(url):
    """Replies from a real, plain HTTP server."""

    async def ask(head, body):
        address = urlsplit(url)
        reader, writer = await asyncio.open_connection(address.hostname, address.port)
        with closing(writer):
            # HTTP/1.0 spares us reading chunks. Old servers trust localhost, unless it speaks for someone else.
            head = re.sub(rb"(?im)^(connection|accept-encoding):.*\n", b"", head.replace(b"HTTP/1.1", b"HTTP/1.0", 1))
            writer.write(head[:-2] + b"X-Forwarded-For: 192.0.2.1\r\n\r\n" + body)
            head, _, body = (await reader.read()).partition(b"\r\n\r\n")
        kept = re.findall(r"(?im)^(content-type|location): *(.*?)\r?$", head.decode())
        return Reply(int(head.split()[1]), {name.lower(): value for name, value in kept}, body)

    return ask


def mistyped(data, chance, others=OTHER_TYPES):
    """JSON with one value, at any depth, changed to another type."""
    root = [json.loads(data)]
    places, stack = [], [root]
    while stack:
        holder = stack.pop()
        for key in holder if isinstance(holder, dict) else range(len(holder)):
            places += [(holder, key)] * (holder[key] is not None)
            stack += [holder[key]] * isinstance(holder[key], dict | list)
    holder, key = chance.choice(places or [(root, 0)])
    holder[key] = chance.choice([other for other in others if type(other) is not type(holder[key])])
    return json.dumps(root[0]).encode()


def mistyped_body(sent, chance, others=OTHER_TYPES):
    """The same for a reply that is JSON, or a stream of it. Any other is left alone."""
    with suppress(ValueError):
        if "json" in sent.headers.get("content-type", ""):
            return mistyped(sent.body, chance, others)
        if "event-stream" in sent.headers.get("content-type", ""):
            event = chance.choice([*re.finditer(rb"(?m)^data: (.*)", sent.body)])
            return sent.body[: event.start(1)] + mistyped(event[1], chance, others) + sent.body[event.end(1) :]
    return sent.body


@attrs.define
class Exchange:
    """Each fault is a method, which sends something in place of the true reply."""

    sent: Reply
    chance: random.Random
    reader: asyncio.StreamReader
    writer: asyncio.StreamWriter

    async def whole(self):
        await self._send(self.sent.holding(self.sent.body))

    async def reset(self):
        await self._send(self._part(self.sent.holding(self.sent.body)))
        self.writer.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
        raise ConnectionError

    async def hang_up(self):
        body = b"%x\r\n%s\r\n" % (len(self.sent.body) + 1, self.sent.body)
        await self._send(self.sent.head(transfer_encoding="chunked") + self._part(body))
        raise ConnectionError

    async def stall(self):
        await self._send(self.chance.choice([b"", self._part(self.sent.holding(self.sent.body))]))
        await self.reader.read()
        raise ConnectionError

    async def drip(self):
        await self._send(self.sent.head(content_length=len(self.sent.body)))
        for index in range(len(self.sent.body)):
            await self._send(self.sent.body[index : index + 1])
            await asyncio.sleep(0.02)

    async def too_many(self):
        wait = self.chance.choice(["0", "3600", "soon", "Fri, 31 Dec 99999 23:59:59 GMT", "9" * 400])
        await self._send(reply("Slow down", 429, Retry_After=wait))

    async def server_error(self):
        await self._send(page("<html><h1>Oops</h1></html>", self.chance.choice([500, 502, 503, 504])))

    async def sign_in(self):
        form = "<html><title>Sign in</title><form><input name=password></form></html>"
        # The other origin is this very proxy, by its other name.
        other = f"http://localhost:{self.writer.get_extra_info('sockname')[1]}/login"
        ways = [page(form), page(form, 401), reply("", 302, Location=other), reply("", 302, Location="http://[")]
        await self._send(self.chance.choice(ways))

    async def truncated(self):
        """By a proxy that then gives the length of what is left. Nothing could tell that of a plain file."""
        body = self.sent.body
        await self._send(self.sent.holding(self._part(body) if self.sent.is_structured else body))

    async def mistyped(self):
        await self._send(self.sent.holding(mistyped_body(self.sent, self.chance)))

    async def bad_gzip(self):
        body, middle = self.sent.body, len(self.sent.body) // 2
        cut, parts = gzip.compress(body)[:-8], gzip.compress(body[:middle]) + gzip.compress(body[middle:])
        coding, data = self.chance.choice([("gzip", self._part(cut) or cut), ("gzip", parts), ("br", cut)])
        await self._send(self.sent.holding(data, content_encoding=coding))

    async def oversize(self):
        await self._send(self.sent.head() + self._part(self.sent.body))
        while self.sent.status != 204:
            await self._send(b" " * 2**16)

    async def bomb(self):
        if self.chance.random() < 0.3:
            await self._send(self.sent.holding(_twice_packed(), content_encoding="gzip, gzip"))
            return
        start, more = _endless()
        await self._send(self.sent.head(content_encoding="gzip") + start)
        while self.sent.status != 204:
            await self._send(more * 64)

    def _part(self, data):
        return data[: self.chance.randrange(len(data) or 1)]

    async def _send(self, data):
        self.writer.write(data)
        await self.writer.drain()
        await asyncio.sleep(0)
        if self.reader.at_eof():
            raise ConnectionError


@cache
def _endless():
    packer = zlib.compressobj(wbits=31)
    return [packer.compress(_BLANKS) + packer.flush(zlib.Z_FULL_FLUSH) for _ in range(2)]


@cache
def _twice_packed():
    start, more = _endless()
    return gzip.compress(start + more * 500)


class FaultyProxy:
    """`with FaultyProxy(ask) as proxy` serves at `proxy.origin` what `ask(head, body)` gives."""

    faults = tuple(
        name for name in vars(Exchange) if callable(getattr(Exchange, name)) and not re.match("_|whole", name)
    )

    def __init__(self, ask):
        self._ask = ask
        self._open, self._answering = set(), set()
        self.arm()

    def __enter__(self):
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()
        starting = asyncio.start_server(self._serve, "127.0.0.1")
        self._server = asyncio.run_coroutine_threadsafe(starting, self._loop).result()
        self.origin = f"http://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        return self

    def __exit__(self, *_):
        async def close():
            self._server.close()
            self._server.abort_clients()
            await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()})

        asyncio.run_coroutine_threadsafe(close(), self._loop).result()
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()

    def arm(self, fault="whole", span=(), seed=0):
        """From now on, the requests whose numbers are in `span` meet the fault."""
        self._fault, self._span, self._seed, self.count = fault, span, seed, 0

    def left(self, *, closed):
        """What the client still holds. Until it is closed, it may keep idle connections."""
        return ["a socket"] * bool(self._open if closed else self._answering)

    async def _serve(self, reader, writer):
        self._open.add(writer)
        try:
            while True:
                head = await reader.readuntil(b"\r\n\r\n")
                length = re.search(rb"(?im)^content-length: *(\d+)", head)
                body = await reader.readexactly(int(length[1]) if length else 0)
                number, self.count = self.count, self.count + 1
                fault = self._fault if number in self._span else "whole"
                chance = random.Random(f"{self._seed} {number}")
                exchange = Exchange(await self._ask(head, body), chance, reader, writer)
                self._answering.add(writer)
                await getattr(exchange, fault)()
                self._answering.discard(writer)
        except asyncio.IncompleteReadError, ConnectionError:
            pass
        finally:
            writer.transport.abort()
            self._open.discard(writer)
            self._answering.discard(writer)
