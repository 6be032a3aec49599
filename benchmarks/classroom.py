"""A class at once: scripted visitors on loopback, against a server of two processes.

Each speaks as the page does. Stepping is absent from the script, as it never reaches the server.
"""

import asyncio
import json
import random
import re
import time
from collections import Counter
from urllib.parse import parse_qsl

import numpy as np
import psutil
from tornado.httpclient import AsyncHTTPClient
from tornado.websocket import websocket_connect

from explorer.app.page import PIECE
from tests.app.driver import serving

FIRST, CLASS, PAUSE = 30, 100, 20  # visitors who join at once; in all; seconds between changes
WAVES = 4  # classes, one after another
CHANGES = [
    {"data": "circles"},
    {"data": "penguins"},
    {"data": "spiral", "depth": "6"},
    {"sharpener": "fern"},
    {"sharpener": "trunk"},
    {"pivot": "oblique"},
    {"measure": "gini", "noise": "0.3"},
]
HEAVY = {"data": "spiral", "rows": "5000", "conditioner": "bagging", "members": "1000"}

# Each is at a limit of the app, and keeps the most memory of its kind.
COSTLIEST = [
    "data=hill&rows=5200&conditioner=bagging&members=1000",
    "data=hill&rows=200000&noise=1",
    "data=hill&rows=3300&conditioner=committee&search=random&members=1000",
    "data=moons&rows=200000&noise=1&conditioner=bagging&members=25",
    "data=hill&rows=1300&sharpener=boosting&depth=8&rounds=100&conditioner=bagging&members=95",
]
PASTERS = 10  # of the class, who paste 20 MB instead


class Student:
    async def join(self, url: str) -> float:
        """Fetch the page and its scripts, connect, and get the first screen. Return the seconds."""
        start = time.perf_counter()
        http = AsyncHTTPClient(max_clients=CLASS)
        page = (await http.fetch(url)).body.decode()
        for script in re.findall(r'<script[^>]* src="([^"]+)"', page):
            await http.fetch(url + script)
        token = re.findall(r'"token":"([^"]+)"', page)[0]
        self.socket = await websocket_connect(
            f"ws{url[4:]}ws", subprotocols=["bokeh", token], max_message_size=10**8
        )
        await self.socket.read_message()
        self.send("PULL-DOC-REQ", {})
        self.wire = (await self.receive("doc"))["roots"][0]["id"]
        self.count, self.shown, self.known = 0, 0, []
        await self.ask({})
        return time.perf_counter() - start

    def send(self, kind: str, content: dict) -> None:
        for part in ({"msgid": str(time.time_ns()), "msgtype": kind}, {}, content):
            self.socket.write_message(json.dumps(part))

    async def receive(self, key: str):
        while key not in (part := json.loads(await self.socket.read_message())):
            pass
        return part[key]

    async def request(self, **request) -> dict:
        self.count += 1
        request = {"id": self.count, "screen": self.shown, "known": self.known} | request
        text = json.dumps(request)
        for at in range(0, len(text), PIECE):
            piece = ("+" if at + PIECE < len(text) else ".") + text[at : at + PIECE]
            event = {"type": "event", "name": "data_event"}
            entries = [["model", {"id": self.wire}], ["data", piece]]
            event["values"] = {"type": "map", "entries": entries}
            sent = {"kind": "MessageSent", "msg_type": "bokeh_event", "msg_data": event}
            self.send("PATCH-DOC", {"events": [sent]})
        text = ""
        while True:
            for event in await self.receive("events"):
                piece = dict(event["msg_data"]["values"]["entries"])["data"]
                text += piece[1:]
                if piece[0] == ".":
                    reply, text = json.loads(text), ""
                    if not reply.keys() & {"progress", "alive"}:
                        return reply

    async def ask(self, link: dict[str, str]) -> float:
        start = time.perf_counter()
        reply = await self.request(link=link)
        assert "recording" in reply and not reply["notes"], str(reply)[:300]
        self.known += reply["recording"].get("pictures", [])
        self.shown = reply["id"]
        return time.perf_counter() - start

    async def work(self, seed: int) -> float:
        chance = random.Random(seed)
        await asyncio.sleep(chance.uniform(0, PAUSE))
        return await self.ask(chance.choice(CHANGES) | {"data-seed": str(seed)})


async def measure(url: str, server: psutil.Process) -> list[tuple[str, str, str]]:
    def cpu() -> float:
        return sum(sum(process.cpu_times()[:2]) for process in server.children())

    def megabytes() -> float:
        return sum(process.memory_info().rss for process in server.children()) / 1e6

    async def join(count: int) -> tuple[list[Student], list[float]]:
        students = [Student() for _ in range(count)]
        return students, await asyncio.gather(*(student.join(url) for student in students))

    async def leave(students: list[Student]) -> None:
        for student in students:
            student.socket.close()
        await asyncio.sleep(7)

    async def change(students: list[Student], first: int = 0) -> float:
        waits = await asyncio.gather(*(s.work(seed) for seed, s in enumerate(students, first)))
        return float(np.percentile(waits, 95))

    early, _ = await join(len(CHANGES))
    await asyncio.gather(*map(Student.ask, early, CHANGES))
    await leave(early)
    empty, before = megabytes(), cpu()
    students, waits = await join(FIRST)
    cost = (cpu() - before) / FIRST
    students += (await join(CLASS - FIRST))[0]
    usual = await change(students)
    full = megabytes()
    await leave(students[FIRST:])
    heavy = asyncio.create_task(students[0].ask(HEAVY))
    beside = []
    for seed in range(FIRST):
        if not heavy.done():
            beside.append(await students[seed or 1].ask({"data-seed": str(seed)}))
    heavy.cancel()
    await leave(students[:FIRST])
    afters = [megabytes()]
    for wave in range(1, WAVES):  # a leak would add as much with each class; the allocator does not
        students, _ = await join(CLASS)
        await change(students, wave * CLASS)
        await leave(students)
        afters.append(megabytes())
    return [
        (f"{FIRST} visitors have joined", f"{max(waits):.1f} s", "10 s"),
        ("CPU for one to join", f"{cost * 1000:.0f} ms", "300 ms"),
        (f"A change, {CLASS} connected, 95th percentile", f"{usual:.2f} s", "1 s"),
        (f"Slowest of {len(beside)} changes beside a heavy request", f"{max(beside):.2f} s", ""),
        ("Memory for a visitor", f"{(full - empty) / CLASS:.1f} MB", "5 MB"),
        ("Memory before, and with the first class", f"{empty:.0f}, {full:.0f} MB", ""),
        (
            f"Memory after each of {WAVES} classes",
            ", ".join(f"{m:.0f}" for m in afters) + " MB",
            "",
        ),
    ]


async def measure_worst(url: str, server: psutil.Process) -> list[tuple[str, str, str]]:
    """The whole class asks one process for the costliest things at once. All get some answer."""
    students = [Student() for _ in range(CLASS)]
    for student in students:
        await student.join(url)
    cells = np.random.default_rng(0).normal(size=(100_000, 25))
    text = "\n".join(",".join(f"{cell:.5f}" for cell in row) for row in cells)
    paste = {"action": "own-paste", "values": {"text": text}, "link": {}, "step": 0}
    links = [{"link": dict(parse_qsl(COSTLIEST[i % len(COSTLIEST)]))} for i in range(CLASS)]
    asked = [paste] * PASTERS + links[PASTERS:]
    replies = asyncio.gather(*(s.request(**r) for s, r in zip(students, asked, strict=True)))
    peak = 0
    while not replies.done():
        peak = max(peak, server.memory_info().rss)
        await asyncio.sleep(0.02)
    outcomes = Counter(re.split("[:.]", r.get("error", "Served"))[0] for r in replies.result())
    for student in students:
        student.socket.close()
    await asyncio.sleep(7)
    return [
        (f"Peak memory of one process, {CLASS} on the costliest", f"{peak / 1e6:.0f} MB", "2 GB"),
        *((f"Of these: {outcome}", str(count), "") for outcome, count in outcomes.items()),
        ("Memory once they have left", f"{server.memory_info().rss / 1e6:.0f} MB", ""),
    ]


def main(parts=((measure, 2), (measure_worst, 1))) -> None:
    print("| What | Measured | Target |\n|---|---:|---:|")
    for part, processes in parts:
        with serving(processes=processes) as (process, url):
            for row in asyncio.run(asyncio.wait_for(part(url, psutil.Process(process.pid)), 600)):
                print(f"| {' | '.join(row)} |", flush=True)
