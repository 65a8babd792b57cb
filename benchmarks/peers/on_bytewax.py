"""Bytewax: batches from the source, sums per batch, and state in its recovery store."""

import os
from datetime import timedelta
from pathlib import Path

import bytewax.operators as op
import orjson
from bytewax.connectors.kafka import KafkaSink, KafkaSinkMessage, KafkaSource
from bytewax.dataflow import Dataflow
from bytewax.recovery import RecoveryConfig, init_db_dir
from bytewax.run import cli_main

from benchmarks.peers.scoring import BATCH, CONSUMER, PRODUCER, added, chosen_scorer, new_totals, topic


def main():
    brokers, scorer = [os.environ["BROKER"]], chosen_scorer()

    def score(messages):
        return scorer.count([orjson.loads(message.value) for message in messages], new_totals()).items()

    def add(before, more):
        after = added(before, more)
        return after, after

    flow = Dataflow("counts")
    source = KafkaSource(brokers, [topic("articles")], batch_size=BATCH, add_config=CONSUMER)
    sums = op.flat_map_batch("score", op.input("articles", flow, source), score)
    totals = op.stateful_map("add", sums, add)
    records = op.map("encode", totals, lambda total: KafkaSinkMessage(total[0], orjson.dumps(total[1])))
    # This sink waits for the broker after each batch, so it must not linger.
    op.output("totals", records, KafkaSink(brokers, topic("totals"), PRODUCER | {"linger.ms": 5}))

    state = Path(os.environ["STATE"])
    init_db_dir(state, 1)
    cli_main(flow, epoch_interval=timedelta(seconds=10), recovery_config=RecoveryConfig(state))


if __name__ == "__main__":
    main()
