"""End to end: one process drains a backlog, from `articles` to the published totals of every entity.

Each run has new topics and a new process, which is warmed by one round before the clock starts.
"""

import math
import os
import signal
import sys
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path

import orjson
from confluent_kafka.admin import NewTopic

from benchmarks.figures import SPEED, Cost, check, cpu, speed, table, wall
from benchmarks.peers.scoring import Ours, Vader, new_totals
from benchmarks.rig import PARTITIONS, progress, times
from newsvane.processes import Child

ENGINES = {"quix": "Quix Streams", "bytewax": "Bytewax", "faust": "Textbook Faust"}
SCORERS = {
    "vader": "VADER on sentences with a name",
    "vader-all": "VADER on every sentence",
    "event": "our analyzer per article",
    "batch": "our analyzer per batch",
    "records": "our analyzer per batch, writing scored articles",
}
SHARES = {"event": 0.1, "vader-all": 0.3, "vader": 0.5}  # of the backlog, for the slow ones


def warm_and_drain(rig, children, topic, output, totals, share=1):
    """The cost of the backlog to each child, and to the broker, worked out from a share of it."""
    whole = rig.corpus.rounds_for(rig.options.articles)
    rounds = math.ceil(whole * share)
    rig.send(topic, rig.corpus.rounds(1))
    output.wait_for(totals)
    costs = rig.drain(children, topic, rig.corpus.rounds(rounds), output, times(totals, 1 + rounds))
    check(output.latest.keys() == totals.keys(), f"{topic} gave entities that are in no article")
    return [Cost(cost.wall_s * whole / rounds, cost.cpu_s * whole / rounds) for cost in costs]


def run_newsvane(rig):
    with rig.stream() as stream, rig.output(stream.topics.sentiment) as output:
        worker = stream.start_worker().wait_ready()
        costs = warm_and_drain(rig, [worker], stream.topics.articles, output, rig.totals)
        check(not worker.metric("copies_total"), "some sentences were skipped as copies")
        return costs


def run_peer(rig, engine, scorer, totals):
    prefix = rig.prefix()
    topics = [f"{prefix}.{role}" for role in ("articles", "mentions", "sums", "totals")]
    for created in rig.admin.create_topics([NewTopic(name, PARTITIONS) for name in topics]).values():
        created.result()
    state, names = rig.folder / prefix, rig.folder / "names.json"
    state.mkdir()
    names.write_bytes(orjson.dumps(rig.corpus.names))
    given = {"BROKER": rig.kafka.address, "PREFIX": prefix, "SCORER": scorer, "STATE": state, "NAMES": names}
    command = [sys.executable, "-m", f"benchmarks.peers.on_{engine}"]
    with ExitStack() as stack:
        child = Child(command, env=os.environ | given, cwd=Path(__file__).parents[1], stdout=sys.stderr)
        stack.callback(child.stop, signal.SIGKILL)
        output = stack.enter_context(rig.output(topics[-1], orjson.loads))
        costs = warm_and_drain(rig, [child], topics[0], output, totals, SHARES.get(scorer, 1))
    for deleted in rig.admin.delete_topics(topics).values():
        deleted.result()
    return costs


def backlog_rate(rig):
    """Articles per second, measured now unless this part has run."""
    if "rate" not in rig.found:
        articles = rig.corpus.rounds_for(rig.options.articles) * len(rig.corpus)
        rig.found["rate"] = articles / wall([run_newsvane(rig)[0] for _ in range(rig.options.runs)])
    return rig.found["rate"]


def run(rig):
    corpus = rig.corpus
    articles = corpus.rounds_for(rig.options.articles) * len(corpus)
    one_round = list(map(orjson.loads, corpus.rounds(1)))
    by_vader, by_ours = (one.count(one_round, new_totals()) for one in (Vader(corpus.names), Ours()))
    check(by_ours == rig.totals, "`newsvane report` and the library disagree")
    costs, brokers = defaultdict(list), defaultdict(list)

    def measure(*peer):
        name = f"{ENGINES[peer[0]]}, {SCORERS[peer[1]]}" if peer else "Newsvane"
        totals = by_vader if "VADER" in name else by_ours
        own, broker = run_peer(rig, *peer, totals) if peer else run_newsvane(rig)
        costs[name].append(own)
        brokers[name].append(broker)
        progress(f"{name}: {own.wall_s:.1f} s, {own.cpu_s:.1f} s of CPU")
        return own.wall_s

    # In turns, so that a slow spell of the machine falls on all alike.
    faster = None
    for _ in range(rig.options.runs):
        measure()
        seconds = {engine: measure(engine, "vader") for engine in ("quix", "bytewax")}
        faster = faster or min(seconds, key=seconds.get)
        measure(faster, "vader-all")
        # VADER takes most of both engines' time, so the other may well be the faster without it.
        for engine in seconds:
            measure(engine, "batch")
        measure(faster, "event")
        measure(faster, "records")
        measure("faust", "event")

    ours = costs["Newsvane"]
    rig.found["rate"] = articles / wall(ours)
    table(
        f"A backlog of {articles:,} articles",
        ("Pipeline", *SPEED, "Broker's CPU µs", "Newsvane's lead, wall", "Newsvane's lead, CPU"),
        [
            (
                name,
                *speed(own, articles),
                cpu(brokers[name]) / articles * 1e6,
                wall(own) / wall(ours),
                cpu(own) / cpu(ours),
            )
            for name, own in costs.items()
        ],
    )
    mentions = [sum(map(sum, totals.values())) / len(corpus) for totals in (by_ours, by_vader)]
    print("\nMentions per article: {:.1f} by our analyzer, {:.1f} by the name automaton.".format(*mentions))
