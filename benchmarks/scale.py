"""A real worker with full windows. Every article that fills them goes through the whole stream.

These articles are dated across the week. Each also names one invented person, which brings the entities up
to their number, and every second one names the same further person.
"""

import time
from itertools import count
from urllib.parse import quote

from benchmarks import live
from benchmarks.corpus import person_id
from benchmarks.figures import SPEED, check, cpu, speed, spread, table, timed, wall
from benchmarks.rig import memory_mb, peak_memory_mb, progress, times
from tests.pipeline.harness import wait_until

SPAN_S = 6.5 * 86_400  # nothing leaves the week while this runs
STEP = 40_000  # articles written at a time
HOT = 99_999_999
REQUESTS = 20
PATIENCE_S = 900
SPANS = 5


class Filling:
    def __init__(self, rig, stream, output):
        self.rig, self.stream, self.output = rig, stream, output
        self.worker = stream.start_worker().wait_ready()
        self.rounds = self.hot = 0
        self._people = max(1, rig.options.entities - len(rig.totals))
        self._serials = count()

    def _articles(self, rounds, hot, published=lambda: None):
        corpus, values = self.rig.corpus, []
        for place in range(rounds * len(corpus)):
            people = [next(self._serials) % self._people] + [HOT] * (hot and place % 2)
            values.append(corpus.article(place, people, published()))
            self.hot += len(people) - 1
        self.rounds += rounds
        return values

    def drain(self, rounds, hot=False):
        values = self._articles(rounds, hot)
        self.output.skip()
        expected = times(self.rig.totals, self.rounds)
        cost = self.rig.drain([self.worker], self.stream.topics.articles, values, self.output, expected)[0]
        check(
            not hot or sum(self.output.counts(person_id(HOT))) == self.hot, "the hot entity's total is wrong"
        )
        return cost

    def fill(self, rounds):
        rig, topics, first = self.rig, self.stream.topics, self.rounds
        dates = count(time.time() - SPAN_S, SPAN_S / max(1, (rounds - first) * len(rig.corpus)))
        while self.rounds < rounds:
            step = min(rig.corpus.rounds_for(STEP), rounds - self.rounds)
            rig.send(topics.articles, self._articles(step, True, dates.__next__))
            self.stream.drain(PATIENCE_S)
            rig.discard(topics.articles, topics.routed, topics.mentions, topics.rows)
            progress(f"{self.rounds * len(rig.corpus):,} articles, {memory_mb(self.worker):,.0f} MB")

    def request_ms(self, path):
        answers = [timed(self.worker.get, path) for _ in range(REQUESTS)]
        check(all(status == 200 for _, (status, _) in answers), f"{path} failed")
        return spread(cost.wall_s * 1e3 for cost, _ in answers)

    def recover(self):
        """Seconds from the start of a new process until it is ready. The old one has left the group."""
        held = self.worker.metric("table_mentions")
        self.worker.stop()
        self.worker = self.stream.start_worker()
        cost, _ = timed(wait_until, self.worker.ready, "the recovery", PATIENCE_S, 0.25)
        check(self.worker.metric("table_mentions") == held, "the recovery changed the number of mentions")
        return cost.wall_s


def full(rig):
    """Throughput, memory, requests and recovery with full windows, and one entity in half of all articles."""
    options, corpus = rig.options, rig.corpus
    rounds, runs = corpus.rounds_for(options.articles), range(options.runs)
    costs = {"Empty": []}
    for _ in runs:
        with rig.stream() as stream, rig.output(stream.topics.sentiment) as output:
            state = Filling(rig, stream, output)
            state.drain(1)
            costs["Empty"].append(state.drain(rounds))
            empty_mb = memory_mb(state.worker)

    with rig.stream() as stream, rig.output(stream.topics.sentiment) as output:
        state = Filling(rig, stream, output)
        state.fill(corpus.rounds_for(options.held))
        state.drain(1)  # the fill's last records are published before any clock starts
        held, full_mb = state.rounds * len(corpus), memory_mb(state.worker)
        rig.found["bytes held per article"] = (full_mb - empty_mb) * 1e6 / held
        entities, mentions = (state.worker.metric(f"table_{name}") for name in ("entities", "mentions"))
        costs["Full"] = [state.drain(rounds) for _ in runs]
        costs["Full, one entity in half of all"] = [state.drain(rounds, hot=True) for _ in runs]
        table(
            f"With {held:,} articles, {mentions:,.0f} mentions and {entities:,.0f} entities in the windows",
            ("State", *SPEED, "Speed against empty, wall", "Speed against empty, CPU"),
            [
                (name, *speed(own, rounds * len(corpus)), *(f(costs["Empty"]) / f(own) for f in (wall, cpu)))
                for name, own in costs.items()
            ],
        )
        usual = quote(sorted(rig.totals, key=lambda entity: sum(rig.totals[entity]))[-100], safe="")
        paths = {"Ranking": "", "Ranking by score": "?order=negative", "Search": "?search=united"}
        for name, entity in {"a usual entity": usual, "the hot entity": person_id(HOT)}.items():
            paths |= {f"Record of {name}": f"/{entity}", f"Mentions of {name}": f"/{entity}/mentions"}
        rows = [("Memory after one backlog, MB", empty_mb), ("Memory when full, MB", full_mb)]
        rows += [(f"{name}, ms", state.request_ms(f"/api/entities{path}")) for name, path in paths.items()]
        rows.append(("Peak memory until now, MB", peak_memory_mb(state.worker)))
        rows.append(("Recovery, with the start, s", spread(state.recover() for _ in runs)))
        rows.append(("Peak memory in recovery, MB", peak_memory_mb(state.worker)))
        state.drain(1)  # the recovered totals are right
        table("The full worker", ("Measure", "Result"), rows)


def expiry(rig):
    """Memory while a steady feed, with ever new entities, runs through short windows."""
    span, rate = rig.options.window_seconds, rig.options.latency_rate
    with rig.stream(windows=f"{max(1, span // 5)}s,{span}s") as stream:
        worker = stream.start_worker().wait_ready()
        _, samples = live.feed(rig, stream, worker, rate, int(rate * span * SPANS), every=5)
        wait_until(lambda: not worker.metric("table_entities"), "every entity to expire", PATIENCE_S, 1)
    table(
        f"{rate:,.0f} articles/s through a window of {span} s",
        ("Second", "Memory, MB", "Mentions held", "Entities held", "Articles waiting"),
        [(one.second, one.memory_mb, one.mentions, one.entities, one.waiting) for one in samples],
    )
