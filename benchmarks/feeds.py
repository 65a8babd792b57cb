"""Polls 1,000 loopback feeds, 50 of them stalling or broken, into a real Kafka with the default settings.

All are on one host, which is the worst case for the limit per host. The command runs three times: a first
poll, a second after a restart, and a third after every feed has changed its bytes but not its items.

python benchmarks/feeds.py [--saved FOLDER] [--stalling N]
"""

import argparse
import asyncio
import random
import resource
import sys
import tempfile
import time
from collections import Counter
from email.utils import formatdate
from pathlib import Path

from aiohttp import web
from aiokafka import AIOKafkaConsumer, TopicPartition

from newsvane.kafka.client import connected
from newsvane.kafka.local import LocalKafka
from newsvane.kafka.topics import Topics
from newsvane.processes import free_port
from newsvane.settings import Settings

FEEDS, BAD, ITEMS = 1_000, 50, 20
TEASER = "The regulator’s report says that Norvia misled its customers, and that Acme did not. " * 4


def invented(feed: int) -> bytes:
    items = (
        f"<item><title>Norvia faces question {item} from desk {feed}</title><pubDate>{formatdate()}</pubDate>"
        f"<link>https://outlet{feed}.example/{item}</link><description>&lt;p&gt;{TEASER}</description></item>"
        for item in range(ITEMS)
    )
    return (
        f"<rss version='2.0'><channel><title>Outlet {feed}</title>{''.join(items)}</channel></rss>".encode()
    )


class Outlets:
    def __init__(self, saved: Path | None, stalling: int) -> None:
        files = [path.read_bytes() for path in sorted(saved.iterdir())] if saved else []
        self.bodies = [files[feed % len(files)] if files else invented(feed) for feed in range(FEEDS)]
        bad = random.Random(0).sample(range(FEEDS), BAD)
        self.stalling, self.broken = set(bad[:stalling]), set(bad[stalling:])
        self.edition = 0
        self.answers: Counter[int] = Counter()

    async def answer(self, request: web.Request) -> web.StreamResponse:
        feed, tag = int(request.match_info["feed"]), f'"{self.edition}"'
        if feed in self.stalling:
            await web.StreamResponse().prepare(request)
            await asyncio.Event().wait()
        if feed in self.broken:
            return web.Response(status=500) if feed % 2 else web.Response(text="<html>Log in</html>")
        status = 304 if request.headers.get("If-None-Match") == tag else 200
        self.answers[status] += 1
        return web.Response(
            status=status, body=self.bodies[feed] + b"\n" * self.edition, headers={"ETag": tag}
        )


async def articles_in_kafka(settings: Settings) -> int:
    partitions = [TopicPartition(Topics.of(settings).articles, n) for n in range(settings.partitions)]
    async with connected(AIOKafkaConsumer, settings) as consumer:
        consumer.assign(partitions)
        return sum((await consumer.end_offsets(partitions)).values())


async def measure(outlets: Outlets, broker: str, folder: Path) -> None:
    app, port = web.Application(), free_port()
    app.router.add_get("/{feed}", outlets.answer)
    runner = web.AppRunner(app, handler_cancellation=True)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", port).start()
    (folder / "feeds.txt").write_text("".join(f"http://127.0.0.1:{port}/{feed}\n" for feed in range(FEEDS)))
    command = ["feed", f"{folder}/feeds.txt", "--broker", broker, "--feed-state", f"{folder}/state"]
    before = 0
    for name, outlets.edition in [("first poll", 0), ("after a restart", 0), ("new bytes, old items", 1)]:
        outlets.answers.clear()
        start, cpu = time.monotonic(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        child = await asyncio.create_subprocess_exec(sys.executable, "-m", "newsvane", *command, stderr=-1)
        problems = (await child.communicate())[1].decode().splitlines()[:-1]
        wall, cpu = time.monotonic() - start, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - cpu
        total = await articles_in_kafka(Settings(broker=broker))
        failed = sum(" item " not in line for line in problems)
        print(
            f"{name}: {wall:.1f} s, {cpu:.1f} s of CPU, {total - before:,} articles sent, "
            f"{failed} feeds failed, answers {dict(outlets.answers)}"
        )
        before = total
    await runner.cleanup()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--saved", type=Path, help="serve the feeds in this folder, not invented ones")
    parser.add_argument("--stalling", type=int, default=BAD // 2, help="how many of the 50 bad feeds stall")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        kafka = LocalKafka(Path(folder, "kafka")).start()
        try:
            asyncio.run(measure(Outlets(args.saved, args.stalling), kafka.address, Path(folder)))
        finally:
            kafka.stop()


if __name__ == "__main__":
    main()
