"""A seeded campaign of faults against real workers and brokers.

    python -m benchmarks.faults --runs 30

Each run streams articles at a steady pace, injects the faults that its seed picks at moments that its seed
picks, and passes if every entity's windows equal those of `newsvane report`.
"""

import argparse
import asyncio
import json
import random
import signal
import statistics
import sys
import tempfile
import threading
import time
from contextlib import ExitStack
from pathlib import Path

from newsvane.errors import NewsvaneError
from newsvane.kafka.local import LocalKafka
from newsvane.kafka.topics import delete_topics
from newsvane.processes import free_port
from newsvane.settings import Settings
from tests.pipeline.harness import Stream, wait_until
from tests.pipeline.news import make_articles, write_entities

ARTICLES_PER_S = 400
ARTICLES = 30_000  # more than any run has time to send
BAD_RECORDS = [b"not JSON", None, b"[" * 100_000, b'{"text": "Norvia", "published": []}']


def start_cluster(folder, size, stack):
    """Brokers that are also the controllers, so that three can lose any one."""
    controllers = [f"127.0.0.1:{free_port()}" for _ in range(size)]
    brokers = []
    for node, controller in enumerate(controllers):
        broker = LocalKafka(folder / f"broker-{size}-{node}")
        broker.format_options = brokers[0].format_options if brokers else broker.format_options
        broker.properties |= {
            "node.id": node,
            "controller.quorum.voters": ",".join(f"{n}@{address}" for n, address in enumerate(controllers)),
            "listeners": f"BROKER://{broker.address},CONTROLLER://{controller}",
            "offsets.topic.replication.factor": size,
            "offsets.topic.num.partitions": size,
        }
        stack.callback(broker.stop, signal.SIGKILL)
        broker.launch()
        brokers.append(broker)
    for broker in brokers:
        broker.wait()
    return brokers


class Run:
    """Each fault is a method that returns once the stream has had to deal with it."""

    def __init__(self, stream, brokers, seed):
        self.stream, self.brokers, self.chance = stream, brokers, random.Random(seed)
        self.articles = make_articles(ARTICLES, seed)
        self.sent = 0
        self.failovers_s = []
        self.workers = [stream.start_worker(), stream.start_worker()]

    def kill(self):
        victim = self._victim()
        started = time.monotonic()
        victim.kill()
        self._await_failover(started)

    def freeze(self):
        victim = self._victim()
        started = time.monotonic()
        victim.process.send_signal(signal.SIGSTOP)
        self._await_failover(started)
        time.sleep(self.chance.uniform(0.5, 2))
        victim.process.send_signal(signal.SIGCONT)
        self.workers.append(victim)

    def join(self):
        self.workers.append(self.stream.start_worker())
        self.stream.wait_shared(*self.workers)

    def leave(self):
        assert self._victim().stop() == 0

    def kill_in_rebalance(self):
        victim = self._victim()
        self.workers.append(self.stream.start_worker())
        rebalances = victim.metric("recoveries_total")
        wait_until(
            lambda: not victim.ready() or victim.metric("recoveries_total") > rebalances,
            "a rebalance",
            interval_s=0.03,
        )
        victim.kill()

    def restart_broker(self):
        broker = self.chance.choice(self.brokers)
        broker.stop(self.chance.choice([signal.SIGKILL, signal.SIGTERM]))
        broker.start()

    def lose_broker(self):
        """It stays away until the run has been checked."""
        self.chance.choice(self.brokers).stop(signal.SIGKILL)

    def _victim(self):
        if len(self.workers) == 1:
            self.join()
        self.stream.wait_shared(*self.workers)
        time.sleep(self.chance.uniform(0, 1))
        return self.workers.pop(self.chance.randrange(len(self.workers)))

    def _await_failover(self, started):
        self.stream.wait_shared(*self.workers)
        self.failovers_s.append(round(time.monotonic() - started, 1))

    def _produce(self, stopping):
        while not stopping.wait(0.2) and self.sent < ARTICLES:
            batch = self.articles[self.sent : self.sent + ARTICLES_PER_S // 5]
            repeats = self.articles[self.sent // 2 : self.sent // 2 + 5]
            try:
                self.stream.send([*batch, *repeats, *BAD_RECORDS])
            except NewsvaneError:  # no broker just now
                continue
            self.sent += len(batch)

    def play(self, faults):
        self.stream.wait_shared(*self.workers)
        stopping = threading.Event()
        producer = threading.Thread(target=self._produce, args=[stopping], daemon=True)
        producer.start()
        try:
            for fault in faults:
                time.sleep(self.chance.uniform(0.5, 2))
                getattr(self, fault)()
            time.sleep(1)
        finally:
            stopping.set()
        producer.join()
        self.stream.drain()
        self.stream.wait_shared(*self.workers)
        return self._check()

    def _check(self):
        stream, sent = self.stream, self.articles[: self.sent]
        expected = stream.report(sent)
        wrong = stream.differences(expected)
        scored = [record.key for record in stream.read(stream.topics.mentions)]
        bad = {
            (one.partition, one.offset)
            for one in stream.read(stream.topics.articles)
            if one.value in BAD_RECORDS
        }
        rejected = {(one["partition"], one["offset"]) for one in stream.values(stream.topics.rejected)}
        return {
            "passed": not wrong and len(set(scored)) == len(sent) and rejected == bad,
            "articles": len(sent),
            "scorings": len(scored),
            "entities": len(expected),
            "wrong": len(wrong),
            "failovers_s": self.failovers_s,
        }


def plan(seed):
    """The size of the cluster and the faults. Any five seeds in a row cover every kind."""
    chance = random.Random(f"plan {seed}")
    main = ["kill", "freeze", "restart_broker", "kill_in_rebalance", "lose_broker"][seed % 5]
    faults = [main, chance.choice(["join", "leave", "kill"])]
    chance.shuffle(faults)
    return 3 if main == "lose_broker" else 1, faults


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--runs", type=int, default=30)
    parser.add_argument("--first-seed", type=int, default=0)
    args = parser.parse_args()
    seeds, results = range(args.first_seed, args.first_seed + args.runs), []
    for size in sorted({plan(seed)[0] for seed in seeds}):
        with ExitStack() as stack:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            brokers = start_cluster(folder, size, stack)
            addresses = ",".join(broker.address for broker in brokers)
            for seed in [seed for seed in seeds if plan(seed)[0] == size]:
                for broker in brokers:
                    if not broker.running:
                        broker.start()
                settings = Settings(broker=addresses, prefix=f"run-{seed}", entities=write_entities(folder))
                started, faults = time.monotonic(), plan(seed)[1]
                try:
                    with Stream(settings, folder) as stream:
                        result = Run(stream, brokers, seed).play(faults)
                    asyncio.run(delete_topics(settings))  # or each restart of a broker takes longer
                except Exception as error:
                    result = {"passed": False, "error": repr(error), "failovers_s": []}
                seconds = round(time.monotonic() - started)
                results.append(
                    {"seed": seed, "brokers": size, "faults": faults, **result, "seconds": seconds}
                )
                print(json.dumps(results[-1]), flush=True)

    passed = sum(result["passed"] for result in results)
    print(f"{passed} of {len(results)} runs passed", file=sys.stderr)
    if times := [seconds for result in results for seconds in result["failovers_s"]]:
        summary = f"median {statistics.median(times):.1f} s, longest {max(times):.1f} s"
        print(f"{len(times)} failovers: {summary}", file=sys.stderr)
    return 0 if passed == len(results) else 1


if __name__ == "__main__":
    sys.exit(main())
