"""Scoring without Kafka: the library and `newsvane score` against VADER, by language, and by feature."""

import os
import shutil
import subprocess
from collections import defaultdict
from contextlib import contextmanager

import orjson
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from benchmarks.figures import SPEED, check, cpu, speed, spread, table, timed, wall
from benchmarks.peers.scoring import BATCH, Vader, new_totals, sentences
from newsvane import Analyzer
from newsvane.lexicon.tables import SHIPPED
from tests.pipeline.harness import NEWSVANE

VADER = "VADER, every sentence"
QUICK_RUNS = 3  # times as many runs for what takes a fraction of a second


@contextmanager
def one_core():
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [max(cores)])
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def analyze(analyzer, articles):
    """How many mentions there are."""
    batches = (articles[first : first + BATCH] for first in range(0, len(articles), BATCH))
    return sum(len(scored.mentions) for batch in batches for scored in analyzer.analyze_batch(batch))


def two_passes(articles, language="en", lexicons=None):
    """The cost of articles whose words a new analyzer has never met, and of the same once it has."""
    analyzer = Analyzer(language=language, lexicons=lexicons)
    analyzer.load([language])
    (first, found), (second, again) = (timed(analyze, analyzer, articles) for _ in range(2))
    check(found == again > 0, f"two passes in {language} found {found} and {again} mentions")
    return first, second


def score_file(path, mentions, *options):
    output = path.with_name("scored.jsonl")
    with output.open("wb") as lines:
        cost, _ = timed(subprocess.run, [*NEWSVANE, "score", path, *options], stdout=lines, check=True)
    with output.open("rb") as lines:
        found = sum(len(orjson.loads(line)["mentions"]) for line in lines)
    check(found == mentions, f"`score` found {found} mentions, not {mentions}")
    return cost


def against_vader(rig):
    corpus, articles = rig.corpus, rig.corpus.originals
    rounds, path = corpus.rounds_for(rig.options.articles), rig.folder / "articles.jsonl"
    path.write_bytes(b"\n".join(corpus.rounds(rounds)))
    mentions = rounds * analyze(Analyzer(), list(map(orjson.loads, corpus.rounds(1))))
    scores, named = SentimentIntensityAnalyzer().polarity_scores, Vader(corpus.names)
    costs = defaultdict(list)
    for _ in range(rig.options.runs):
        with one_core():
            costs[VADER, 1].append(timed(lambda: [scores(s) for a in articles for s in sentences(a)])[0])
            costs["VADER, sentences with a name", 1].append(timed(named.count, articles, new_totals())[0])
            first, second = two_passes(articles)
            costs["`Analyzer`, first pass", 1].append(first)
            costs["`Analyzer`, steady", 1].append(second)
            costs["`score`, one core", rounds].append(score_file(path, mentions, "--jobs", "1"))
        costs[f"`score`, {len(os.sched_getaffinity(0))} cores", rounds].append(score_file(path, mentions))
    vader = costs[VADER, 1]
    table(
        f"Scoring {len(corpus):,} articles; `score` takes a file of {rounds * len(corpus):,}, with its start",
        ("Scorer", *SPEED, "Lead over VADER, wall", "Lead over VADER, CPU"),
        [
            (name, *speed(own, n * len(corpus)), n * wall(vader) / wall(own), n * cpu(vader) / cpu(own))
            for (name, n), own in costs.items()
        ],
    )


def by_language(rig):
    folder, documents = rig.options.data / "parallel/fit", {}
    owners = (folder / "ntrex.documents").read_text().split()
    for language in sorted(Analyzer().languages):
        lines = defaultdict(list)
        for owner, line in zip(owners, (folder / f"ntrex.{language}").read_bytes().splitlines(), strict=True):
            lines[owner].append(line.decode())
        documents[language] = [" ".join(own) for own in lines.values()]
    first, steady = defaultdict(list), defaultdict(list)
    for _ in range(QUICK_RUNS * rig.options.runs):
        for language, texts in documents.items():
            for samples, cost in zip((first, steady), two_passes(texts, language), strict=True):
                samples[language].append(cost._replace(cpu_s=cost.cpu_s / sum(map(len, texts))))

    def cells(samples, language):
        own = samples[language]
        return spread(cost.cpu_s * 1e9 for cost in own), cpu(own) / cpu(samples["en"])

    table(
        f"CPU ns per character, on the same {len(documents['en'])} NTREX articles",
        ("Language", "First pass", "Against English", "Steady", "Against English"),
        [(language, *cells(first, language), *cells(steady, language)) for language in documents],
    )


def by_subjectivity(rig):
    check((SHIPPED / "en/subjectivity.tsv").exists(), "English has no subjectivity classifier to take out")
    bare = shutil.copytree(SHIPPED / "en", rig.folder / "bare/en")
    (bare / "subjectivity.tsv").write_text("term\tweight\n")
    (bare / "clues.tsv").write_text("term\tstrength\n")
    articles, runs = rig.corpus.originals, range(QUICK_RUNS * rig.options.runs)
    samples = [(*two_passes(articles), *two_passes(articles, lexicons=bare.parent)) for _ in runs]
    costs = list(zip(*samples, strict=True))
    table(
        "Subjectivity, in CPU µs per article",
        ("Pass", "With", "Without", "Ratio"),
        [
            (name, speed(full, len(articles))[1], speed(less, len(articles))[1], cpu(full) / cpu(less))
            for name, full, less in zip(("First", "Steady"), costs[:2], costs[2:], strict=True)
        ],
    )


def run(rig):
    against_vader(rig)
    with one_core():
        by_language(rig)
        by_subjectivity(rig)
