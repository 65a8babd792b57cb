"""Quix Streams, with state in RocksDB and a changelog.

Its operators take one event at a time, and only a sink sees batches. So a sink scores the articles and sends
each entity's sum at every checkpoint, which is far cheaper than `group_by` on every mention.
"""

import os

import orjson
from quixstreams import Application
from quixstreams.sinks import BaseSink

from benchmarks.peers.scoring import (
    BATCH,
    CONSUMER,
    PRODUCER,
    added,
    chosen_scorer,
    new_totals,
    producer,
    topic,
)


class Sums(BaseSink):
    def __init__(self):
        super().__init__()
        self._scorer, self._producer = chosen_scorer(), producer()
        self._articles, self._sums = [], new_totals()

    def add(self, value, *_, **__):
        self._articles.append(value)
        if len(self._articles) == BATCH:
            self._score()

    def _score(self):
        if self._articles:
            self._scorer.count(self._articles, self._sums)
            self._articles = []

    def flush(self):
        self._score()
        for entity, counts in self._sums.items():
            self._producer.produce(topic("sums"), orjson.dumps(counts), entity)
        self._producer.flush()
        self._sums.clear()


def add(more, state):
    after = added(state.get("counts"), more)
    state.set("counts", after)
    return after


def main():
    app = Application(
        os.environ["BROKER"],
        consumer_group=os.environ["PREFIX"],
        auto_offset_reset="earliest",
        commit_interval=1,  # as a worker does. The default of 5 s would hold back the last sums as long.
        consumer_extra_config=CONSUMER,
        producer_extra_config=PRODUCER,
        state_dir=os.environ["STATE"],
        loglevel="WARNING",
    )
    app.dataframe(app.topic(topic("articles"))).sink(Sums())
    app.dataframe(app.topic(topic("sums"))).apply(add, stateful=True).to_topic(app.topic(topic("totals")))
    app.run()


if __name__ == "__main__":
    main()
