"""Every Prometheus metric of a worker. Each label has a closed set of values."""

from typing import get_args

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector

from newsvane.errors import Reason

SECONDS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 0.75, 1, 1.5, 2, 3, 5, 10, 30, 60, 300, 1800)


class Metrics:
    def __init__(self) -> None:
        self.registry = CollectorRegistry()
        ProcessCollector(registry=self.registry)

        def counter(name: str, text: str, *labels: str) -> Counter:
            return Counter(f"newsvane_{name}", text, labels, registry=self.registry)

        def gauge(name: str, text: str, *labels: str) -> Gauge:
            return Gauge(f"newsvane_{name}", text, labels, registry=self.registry)

        def histogram(name: str, text: str, *labels: str) -> Histogram:
            return Histogram(f"newsvane_{name}", text, labels, registry=self.registry, buckets=SECONDS)

        self.articles = counter("articles_total", "Articles scored", "language")
        self.mentions = counter("mentions_total", "Mentions scored", "language")
        self.rejected = counter("rejected_total", "Records sent to the rejected topic", "reason")
        self.copies = counter("copies_total", "Mentions whose sentence another article had first")
        self.late = counter("late_articles_total", "Articles older than the longest window")
        self.published = counter("sentiment_records_total", "Records written to the sentiment topic")
        self.alerts = counter("alerts_total", "Alerts raised")
        self.reloads = counter("reloads_total", "Changes to the watchlist or dictionaries", "result")
        self.recoveries = counter("recoveries_total", "Recoveries, one after each rebalance")
        self.batch = histogram("batch_seconds", "Time of an agent on one chunk, with delivery", "stage")
        self.latency = histogram(
            "latency_seconds", "From the Kafka timestamp of a batch's oldest article to its sentiment records"
        )
        self.lag = gauge("consumer_lag", "Records that wait in this worker's partitions", "topic")
        self.entities = gauge("table_entities", "Entities in this worker's windows")
        self.rows = gauge("table_mentions", "Mentions in this worker's windows")
        self.partitions = gauge("partitions", "Partitions of entities that this worker serves")
        self.ready = gauge("ready", "1 while /readyz passes")
        self.recovery = gauge("recovery_seconds", "Duration of the last recovery")
        self.feeds = gauge("feeds", "Feeds by their last poll; the same on every worker", "state")

        # A rate needs a first sample of zero.
        for reason in get_args(Reason):
            self.rejected.labels(reason)
        for result in ("applied", "refused"):
            self.reloads.labels(result)
