"""How two workers share a backlog, and what 100 million articles a day would need."""

import math

from benchmarks.backlog import warm_and_drain
from benchmarks.figures import SPEED, cpu, speed, spread, table

ARTICLES_PER_DAY = 100_000_000
DAYS = 7  # of the longest window, and of the topics' retention
PEAK = 3  # assumed: the busiest hour against the mean
LOAD = 0.8
WORKER_MEMORY_BYTES = 16e9


def share(rig):
    with rig.stream() as stream, rig.output(stream.topics.sentiment) as output:
        workers = [stream.start_worker() for _ in range(2)]
        stream.wait_shared(*workers)
        *costs, broker = warm_and_drain(rig, workers, stream.topics.articles, output, rig.totals)
        scored = [worker.metric("articles_total") for worker in workers]
        held = [worker.metric("table_mentions") for worker in workers]
        logs = (rig.kafka.folder / "topics").glob(f"{stream.settings.prefix}.*/*.log")
        disk = sum(log.stat().st_size for log in logs if ".sentiment-" not in log.parent.name)
    used = [cost.cpu_s for cost in costs]
    shares = [100 * max(amounts) / sum(amounts) for amounts in (scored, held, used)]
    return costs[0]._replace(cpu_s=sum(used)), broker, shares, disk / sum(scored)


def run(rig):
    articles = rig.corpus.rounds_for(rig.options.articles) * len(rig.corpus)
    costs, brokers, shares, disk = zip(*(share(rig) for _ in range(rig.options.runs)), strict=True)
    table(
        f"Two workers and the broker on one machine, {articles:,} articles",
        (*SPEED, *(f"Greater share of {what}, %" for what in ("articles", "mentions held", "CPU"))),
        [(*speed(costs, articles), *map(spread, zip(*shares, strict=True)))],
    )
    rate = ARTICLES_PER_DAY / 86_400
    cores = rate * cpu(costs) / articles
    rows = [
        ("Articles/s, mean", rate),
        ("Cores for workers, mean", cores),
        (f"Workers for a peak of {PEAK} times the mean, at {LOAD:.0%} load", math.ceil(PEAK * cores / LOAD)),
        ("Cores for Kafka, mean, with one replica", rate * cpu(brokers) / articles),
        (f"Kafka's disk for {DAYS} days, per replica, TB", disk[0] * ARTICLES_PER_DAY * DAYS / 1e12),
    ]
    if held := rig.found.get("bytes held per article"):  # from the part `full`
        for days in 1, DAYS:
            memory = held * ARTICLES_PER_DAY * days
            workers = math.ceil(memory / WORKER_MEMORY_BYTES)
            rows.append((f"Memory for a longest window of {days * 24} h, GB", memory / 1e9))
            rows.append((f"Workers of {WORKER_MEMORY_BYTES / 1e9:.0f} GB to hold that", workers))
    table(f"Worked out for {ARTICLES_PER_DAY:,} articles a day", ("Need", "Amount"), rows)
