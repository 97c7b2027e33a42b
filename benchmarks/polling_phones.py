"""A room of phones on the players' page. It runs in its own process, apart from the director."""

import asyncio
import json
import random
import time
from dataclasses import dataclass, field
from math import inf

POLL_SECONDS = 5
LIST_SECONDS = 50  # how often the page asks for a list again, with 1,000 entries
ON_THE_SEAT_LIST = 0.25
LANGUAGES = ["en"] * 7 + ["de", "es", "fr"]
TVS = [letter * 32 for letter in "abcd"]  # the secret that each was paired with
TV_MS = 600
PATIENCE = 4  # as long as the page waits


@dataclass
class Tally:
    seconds: list[float] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)


class Phone:
    """Asks what the page's script asks, over a connection that it keeps as a browser does."""

    def __init__(self, port: int, path: str, tally: Tally) -> None:
        self.port, self.path, self.tally = port, path, tally
        self.language = random.choice(LANGUAGES)
        self.link: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    async def watch(self, start: float, end: float, list_due: float) -> None:
        tag, stale, due = "", False, start
        while due < end:
            await asyncio.sleep(due - time.monotonic())
            due += POLL_SECONDS
            if body := await self.get(f"{self.path}state/?lang={self.language}&tag={tag}"):
                known, tag = tag, json.loads(body).get("tag", tag)
                stale |= known != tag
            if stale and time.monotonic() > list_due:
                await self.get(f"{self.path}seats/?q=player+123", "X-Part: 1\r\n")
                stale, list_due = False, time.monotonic() + LIST_SECONDS
        self.hang_up()

    async def watch_as_tv(self, number: int, end: float) -> None:
        tag, every, cookie = "", TV_MS, f"Cookie: sessionid_tv={TVS[number - 1]}\r\n"
        while time.monotonic() < end:
            if body := await self.get(f"/tv/{number}/state/?lang=en&tag={tag}", cookie):
                news = json.loads(body)
                tag, every = news.get("tag", tag), news.get("state", {}).get("poll_ms", every)
            await asyncio.sleep(every / 1000)

    async def get(self, path: str, headers: str = "") -> bytes:
        request = f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1\r\n{headers}\r\n".encode()
        began = time.monotonic()
        try:
            async with asyncio.timeout(PATIENCE):
                body = await self.exchange(request)
        except (OSError, EOFError, ValueError) as error:
            self.tally.failures.append(repr(error))
            self.hang_up()
            return b""
        self.tally.seconds.append(time.monotonic() - began)
        return body

    async def exchange(self, request: bytes) -> bytes:
        if self.link and self.link[0].at_eof():
            self.hang_up()
        reused = self.link is not None
        reader, writer = self.link = self.link or await asyncio.open_connection(
            "127.0.0.1", self.port
        )
        writer.write(request)
        try:
            head = (await reader.readuntil(b"\r\n\r\n")).decode().lower()
        except (ConnectionError, EOFError):
            if not reused:
                raise
            # The server closed an idle connection just then. A browser, too, asks again.
            self.hang_up()
            return await self.exchange(request)
        if not head.startswith("http/1.1 200"):
            raise ValueError(head.splitlines()[0])
        if "content-length:" in head:
            return await reader.readexactly(int(head.split("content-length:")[1].split()[0]))
        body = b""
        while size := int(await reader.readline(), 16):
            body += (await reader.readexactly(size + 2))[:-2]
        await reader.readline()
        if "connection: close" in head:
            self.hang_up()
        return body

    def hang_up(self) -> None:
        if self.link:
            self.link[1].close()
        self.link = None


def watch(port: int, path: str, phones: int, seconds: float) -> Tally:
    async def room() -> None:
        now, rng = time.monotonic(), random.Random(1)
        await asyncio.gather(
            *(
                Phone(port, path, tally).watch_as_tv(n, now + seconds)
                for n in range(1, len(TVS) + 1)
            ),
            *(
                Phone(port, path, tally).watch(
                    now + rng.uniform(0, POLL_SECONDS),
                    now + seconds,
                    now + rng.uniform(0, LIST_SECONDS) if rng.random() < ON_THE_SEAT_LIST else inf,
                )
                for _ in range(phones)
            ),
        )

    tally = Tally()
    asyncio.run(room())
    return tally
