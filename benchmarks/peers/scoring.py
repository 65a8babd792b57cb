"""The peers' ways from a batch of JSON articles to [positive, negative, neutral] mentions per entity.

A peer reads BROKER, PREFIX, SCORER and NAMES (a JSON file of names and their entities) from its environment.
"""

import os
import re
from collections import defaultdict
from pathlib import Path

import ahocorasick
import msgspec
import orjson
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

BATCH = 1000
COLUMNS = {"positive": 0, "negative": 1, "neutral": 2}
NEUTRAL_BAND = 0.05  # as VADER's README advises
PRODUCER = {"linger.ms": 20, "batch.size": 1_000_000}
# By default librdkafka rests for a second whenever its queue is full, which a backlog makes it at once.
CONSUMER = {"fetch.queue.backoff.ms": 10}
_SENTENCE_END = re.compile(r"(?<=[.!?])[\"'”’]?\s+|\n+")


def topic(role):
    return f"{os.environ['PREFIX']}.{role}"


def new_totals():
    return defaultdict(lambda: [0, 0, 0])


def added(before, more):
    return [a + b for a, b in zip(before or (0, 0, 0), more, strict=True)]


def sentences(article):
    return filter(None, [article.get("title"), *_SENTENCE_END.split(article["text"])])


class Vader:
    """Unless it reads `every` sentence, VADER gets only those in which the automaton finds a name."""

    def __init__(self, names, every=False):
        self._every = every
        self._scores = SentimentIntensityAnalyzer().polarity_scores
        self._automaton = ahocorasick.Automaton()
        for name, entity in names.items():
            self._automaton.add_word(name, (len(name), entity))
        self._automaton.make_automaton()

    def count(self, articles, totals):
        for article in articles:
            for sentence in sentences(article):
                if (entities := self._entities(f" {sentence} ")) or self._every:
                    score = self._scores(sentence)["compound"]
                    column = 0 if score >= NEUTRAL_BAND else 1 if score <= -NEUTRAL_BAND else 2
                    for entity in entities:
                        totals[entity][column] += 1
        return totals

    def _entities(self, text):
        return [
            entity
            for last, (size, entity) in self._automaton.iter_long(text)
            if not (text[last - size].isalnum() or text[last + 1].isalnum())
        ]


class Ours:
    """Our analyzer. With a `producer` it also writes the scored articles, as a worker does."""

    def __init__(self, batched=True, producer=None):
        from newsvane import Analyzer

        self._analyzer, self._batched, self._producer = Analyzer(), batched, producer

    def count(self, articles, totals):
        analyzer = self._analyzer
        for scored in analyzer.analyze_batch(articles) if self._batched else map(analyzer.analyze, articles):
            for mention in scored.mentions:
                totals[mention.entity][COLUMNS[mention.polarity]] += 1
            if self._producer is not None:
                self._producer.produce(topic("mentions"), msgspec.json.encode(scored), scored.id)
        if self._producer is not None:
            self._producer.flush()
        return totals


def producer():
    from confluent_kafka import Producer

    return Producer({"bootstrap.servers": os.environ["BROKER"], **PRODUCER})


def chosen_scorer():
    names = orjson.loads(Path(os.environ["NAMES"]).read_bytes())
    return {
        "vader": lambda: Vader(names),
        "vader-all": lambda: Vader(names, every=True),
        "batch": Ours,
        "event": lambda: Ours(batched=False),
        "records": lambda: Ours(producer=producer()),
    }[os.environ["SCORER"]]()
