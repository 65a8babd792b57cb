"""Every feature through every interface at four sizes, the start of a command, and an idle worker.

A command's time includes its start. The library and the worker have loaded their dictionary. A topic's time
is from the producer to the broker's stamp on the last record that results.
"""

import csv
import subprocess
import time
from collections import defaultdict
from urllib.parse import quote
from urllib.request import ProxyHandler, Request, build_opener

import orjson

from benchmarks.figures import check, spread, table, timed
from benchmarks.rig import cpu_s
from newsvane import Analyzer
from newsvane.cli.up import environment
from newsvane.settings import Settings
from tests.pipeline.harness import NEWSVANE, wait_until

LARGE_BYTES = 500_000
HEADLINE = "Canada praises Kenya for its excellent flood relief"


def sizes(rig):
    """For each size, a function that makes new articles of it."""
    corpus, batch = rig.corpus, rig.options.batch
    usual = sorted(range(len(corpus)), key=lambda place: len(corpus.originals[place]["text"]))[
        len(corpus) // 2
    ]

    def article(place):
        return orjson.loads(corpus.article(place))

    def headline():
        own = article(0)
        return [own | {"title": "", "text": f"{HEADLINE} {own['id']}"}]

    def large():
        texts = (article(place)["text"] for place in range(2 * int(LARGE_BYTES / corpus.size)))
        return [article(0) | {"text": "\n\n".join(texts).encode()[:LARGE_BYTES].decode(errors="ignore")}]

    return {
        "Headline": headline,
        "Usual article": lambda: [article(usual)],
        "500 KB article": large,
        f"{batch:,} articles": lambda: list(map(article, range(batch))),
    }


def without_language(article):
    return {name: value for name, value in article.items() if name != "language"}


def with_targets(article):
    """The first word of every paragraph."""
    text = article["text"]
    starts = [at for at, letter in enumerate(text) if letter.isalpha() and text[at - 1 : at] in ("", "\n")]
    return article | {
        "targets": [{"start": at, "end": at + len(text[at : at + 40].split()[0])} for at in starts]
    }


def write_watchlist(rig):
    path = rig.folder / "watchlist.csv"
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([["name"], *([name] for name in rig.corpus.names if " " in name)])
    return str(path)


def command(settings, *words):
    return subprocess.run(
        [*NEWSVANE, *words], env=environment(settings), capture_output=True, check=True
    ).stdout


def request(worker, path, body=None):
    asked = Request(worker.url + path, body, {"Content-Type": "application/json"})
    with build_opener(ProxyHandler({})).open(asked) as answer:
        return answer.read()


def mentions_in(records):
    return sum(len(record["mentions"]) for record in records)


class Interfaces:
    """The same articles through each interface of one configuration. Each method yields seconds."""

    def __init__(self, rig, stream, scored, totals):
        self.rig, self.stream, self._scored, self._totals = rig, stream, scored, totals
        self.worker, self.analyzer = (
            stream.start_worker().wait_ready(),
            Analyzer.from_settings(stream.settings),
        )
        self._path = rig.folder / "input.jsonl"

    def score(self, articles, sentences="mentioning"):
        cost, scored = timed(self.analyzer.analyze_batch, articles, sentences=sentences)
        found = [sum(len(one.mentions) for one in scored)]
        yield "library", cost.wall_s
        cost, lines = self._command(articles, "score", *["--sentences"] * (sentences == "all"))
        found.append(mentions_in(map(orjson.loads, lines.splitlines())))
        yield "`score`", cost.wall_s
        cost, body = timed(request, self.worker, f"/api/score?sentences={sentences}", orjson.dumps(articles))
        found.append(mentions_in(orjson.loads(body)))
        yield "HTTP", cost.wall_s
        if sentences == "mentioning":  # the topic has no other form
            started, ids = self._send(articles), [article["id"] for article in articles]
            wait_until(lambda: self._scored.read() or self._scored.latest.keys() >= {*ids}, "the mentions")
            found.append(mentions_in(orjson.loads(self._scored.latest.pop(key)) for key in ids))
            yield "topics", max(self._scored.first_at[key] for key in ids) - started
        check(len(set(found)) == 1 and found[0], f"the interfaces found {found} mentions")

    def totals(self, articles):
        cost, lines = self._command(articles, "report")
        records = {
            record["entity"]: record["windows"]["7d"] for record in map(orjson.loads, lines.splitlines())
        }
        yield "`report`", cost.wall_s
        expected = {}
        for entity, window in records.items():
            before = self._totals.counts(entity) or [0, 0, 0]
            more = window["positive"], window["negative"], window["neutral"]
            expected[entity] = [a + b for a, b in zip(before, more, strict=True)]
        started = self._send(articles)
        yield "topics", self._totals.wait_for(expected) - started
        entity = quote(max(records, key=lambda entity: records[entity]["neutral"]), safe="")
        for name, path in {"ranking": "", "entity": f"/{entity}", "mentions": f"/{entity}/mentions"}.items():
            yield f"HTTP {name}", timed(request, self.worker, f"/api/entities{path}")[0].wall_s

    def feed(self, articles):
        scored = self.worker.metric("articles_total") + len(articles)
        yield "`feed`", self._command(articles, "feed")[0].wall_s
        wait_until(lambda: self.worker.metric("articles_total") == scored, "the articles that were fed")

    def _command(self, articles, name, *options):
        self._path.write_bytes(b"\n".join(map(orjson.dumps, articles)))
        return timed(command, self.stream.settings, name, self._path, *options)

    def _send(self, articles):
        values, started = list(map(orjson.dumps, articles)), time.time()
        self.rig.send(self.stream.topics.articles, values)
        return started


def features(rig):
    """By the settings that they need. Totals come first, while the checker has seen every record."""
    yield (
        {},
        {
            "Entity totals": Interfaces.totals,
            "Scoring": Interfaces.score,
            "Every sentence": lambda via, articles: via.score(articles, "all"),
            "Language detection": lambda via, articles: via.score(list(map(without_language, articles))),
            "Given targets": lambda via, articles: via.score(list(map(with_targets, articles))),
            "Sending": Interfaces.feed,
        },
    )
    yield {"profile": "paper"}, {"Paper profile": Interfaces.score}
    yield {"entities": write_watchlist(rig)}, {"Own entities": Interfaces.score}


def run(rig):
    makers, runs = sizes(rig), range(rig.options.runs)
    seconds = defaultdict(lambda: defaultdict(list))
    for settings, uses in features(rig):
        with (
            rig.stream(**settings) as stream,
            rig.output(stream.topics.mentions) as scored,
            rig.output(stream.topics.sentiment) as totals,
        ):
            via = Interfaces(rig, stream, scored, totals)
            for feature, use in uses.items():
                list(use(via, makers["Headline"]()))  # loads what the feature needs
                for size, make in makers.items():
                    for _ in runs:
                        for interface, taken in use(via, make()):
                            seconds[feature, interface][size].append(taken * 1e3)
    table(
        "Milliseconds by feature and interface",
        ("Feature", "Interface", *makers),
        [(*row, *map(spread, cells.values())) for row, cells in seconds.items()],
    )


def start_and_idle(rig):
    """The time of `--help` and of `score --text`, and the CPU of an idle worker."""
    rows = []
    for words in ["--help"], ["score", "--text", HEADLINE], ["score", "--language", "en", "--text", HEADLINE]:
        costs = [timed(command, Settings(), *words)[0] for _ in range(3 * rig.options.runs)]
        rows.append(
            (
                f"`newsvane {' '.join(words[:4]).replace(HEADLINE, '').strip()}`",
                *map(spread, zip(*costs, strict=True)),
            )
        )
    table("The start of a command", ("Command", "Wall s", "CPU s"), rows)
    with rig.stream(session_timeout_seconds=Settings().session_timeout_seconds) as stream:
        worker = stream.start_worker().wait_ready()
        with rig.output(stream.topics.sentiment) as output:
            rig.send(stream.topics.articles, rig.corpus.rounds(1))
            output.wait_for(rig.totals)
        before = cpu_s(worker)
        time.sleep(rig.options.idle_seconds)
        print(f"\nAn idle worker takes {(cpu_s(worker) - before) / rig.options.idle_seconds:.1%} of a core.")
