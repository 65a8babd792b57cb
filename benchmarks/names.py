"""What a list of 100,000 entities costs: the time to load it, and how much it slows the scan.

python -m benchmarks.names ARTICLES.jsonl WIKIDATA-NAMES.tsv.gz

The names are a table of qid, type, language and name. If it has too few entities, the first names and
surnames of its people are paired anew.
"""

import argparse
import csv
import gzip
import json
import random
import tempfile
import time
from pathlib import Path

from newsvane import Analyzer
from newsvane.articles import parse_article
from newsvane.lexicon.entity_rows import write_entities
from newsvane.lexicon.wikidata import read_query_result

ENTITIES, ROUNDS = 100_100, 7  # a few items have no usable name


def write_list(names, folder):
    with gzip.open(names, "rt", encoding="utf-8") as file:
        table = [line.rstrip("\n").split("\t") for line in file][1:]
    people = [name.split() for _, kind, language, name in table if (kind, language) == ("person", "en")]
    people, chance = [words for words in people if len(words) == 2], random.Random(1)
    for number in range(ENTITIES - len({row[0] for row in table})):
        table.append(
            [f"Q{10**12 + number}", "person", "en", f"{chance.choice(people)[0]} {chance.choice(people)[1]}"]
        )
    with (folder / "query.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("item", "type", "language", "name"), *table])
    rows, _ = read_query_result(folder / "query.csv")
    with (folder / "entities.csv").open("w", encoding="utf-8", newline="") as file:
        write_entities(file, rows)
    return len(rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("articles", type=Path)
    parser.add_argument("names", type=Path)
    parser.add_argument("--language", default="en")
    args = parser.parse_args()
    with args.articles.open(encoding="utf-8") as file:
        articles = [parse_article(json.loads(line)) for line in file]

    with tempfile.TemporaryDirectory() as folder:
        entities = write_list(args.names, Path(folder))
        start = time.process_time()
        large = Analyzer(entities=Path(folder) / "entities.csv")
        large.load([args.language])
        load = time.process_time() - start
    seconds = {Analyzer(): [], large: []}
    for _ in range(ROUNDS):
        for analyzer, times in seconds.items():
            start = time.process_time()
            analyzer.scan(articles, args.language)
            times.append(time.process_time() - start)
    shipped, with_list = map(min, seconds.values())
    figures = {"entities": entities, "load_s": round(load, 2), "slowdown": round(with_list / shipped - 1, 3)}
    print(json.dumps(figures))
    return 0 if load < 5 and figures["slowdown"] < 0.3 else 1


if __name__ == "__main__":
    raise SystemExit(main())
