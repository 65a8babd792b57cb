"""How long a worker takes to recover a full week from Kafka, and in how much memory.

    python -m benchmarks.recovery [--articles 2000000] [--entities 200000]

The ledger holds the synthetic mentions of `benchmarks/state.py`, in the smallest records that a worker
writes: those of a steady trickle. The second start also reads the records that the first one published.
"""

import argparse
import json
import tempfile
import time
from collections import defaultdict
from pathlib import Path

import numpy as np

from benchmarks.rig import cpu_s, peak_memory_mb
from benchmarks.state import BATCH, WEEK_S, News
from newsvane.kafka.local import LocalKafka
from newsvane.pipeline.tables import SAVE_EVERY_S
from newsvane.settings import Settings
from tests.pipeline.harness import Stream, wait_until

SPARE_S = 7200  # so that nothing expires meanwhile
RECORDS_PER_WRITE = 20_000


def write_ledger(stream, articles, entities):
    news, now, batches = News(entities), time.time(), articles // BATCH
    edges = np.linspace(now - WEEK_S + SPARE_S, now, batches + 1)
    saves_per_batch = min(BATCH, round(WEEK_S / SAVE_EVERY_S / batches))
    records, written = defaultdict(list), 0
    for number in range(batches):
        rows = news.batch(*edges[number : number + 2])
        for saved in np.array_split(np.arange(len(rows)).reshape(BATCH, -1), saves_per_batch):
            for partition, part in rows.take(saved.ravel()).split(stream.settings.partitions):
                records[partition] += [(key.encode(), value) for key, value in part.ledger()]
        if (count := sum(map(len, records.values()))) >= RECORDS_PER_WRITE or number == batches - 1:
            stream.write(stream.topics.ledger, records)
            records, written = defaultdict(list), written + count
    return written


def recover(stream):
    started, worker = time.monotonic(), stream.start_worker()
    wait_until(worker.ready, "the recovery", 600, interval_s=0.5)
    result = {
        "ready_s": round(time.monotonic() - started, 1),
        "cpu_s": round(cpu_s(worker), 1),
    }
    entities = worker.metric("table_entities")
    wait_until(
        lambda: worker.metric("sentiment_records_total") >= entities, "all records", 600, interval_s=0.5
    )
    result |= {
        "published_s": round(time.monotonic() - started, 1),
        "entities": int(entities),
        "mentions": int(worker.metric("table_mentions")),
        "peak_mb": round(peak_memory_mb(worker)),
    }
    worker.stop()
    return result


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--articles", type=int, default=2_000_000)
    parser.add_argument("--entities", type=int, default=200_000)
    args = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        LocalKafka(Path(folder, "kafka")) as kafka,
        Stream(Settings(broker=kafka.address), Path(folder)) as stream,
    ):
        print(f"ledger records: {write_ledger(stream, args.articles, args.entities):,}", flush=True)
        for start in ("first", "second"):
            print(f"{start} start: {json.dumps(recover(stream))}", flush=True)


if __name__ == "__main__":
    main()
