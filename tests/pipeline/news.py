"""Seeded, invented news whose totals do not depend on the order of arrival."""

import random
from datetime import UTC, datetime, timedelta
from itertools import product

NAMES = [
    "Norvia",
    *(
        "".join(parts)
        for parts in product(
            ["Bel", "Cor", "Dan", "Fen", "Gal", "Hol"], "aeiou", ["dix", "mex", "trix", "vex"]
        )
    ),
]
WORDS = {
    "en": {"excellent": 4, "praised": 2, "corrupt": -4, "criticised": -2, "mentioned": 0},
    "de": {"hervorragend": 4, "gelobt": 2, "korrupt": -4, "kritisiert": -2, "genannt": 0},
}
FRAMES = {"en": "{} was {} in report {} of the day.", "de": "{} wurde {} im Bericht {} des Tages."}
# Far from every edge of the default windows, so that no article crosses one while a test runs.
AGES = [timedelta(minutes=10), timedelta(hours=6), timedelta(days=3)]


def write_entities(folder):
    (folder / "entities.csv").write_text(
        "id,name,type\n" + "".join(f"{n.lower()},{n},organization\n" for n in NAMES)
    )
    return str(folder / "entities.csv")


def write_lexicons(folder):
    """Small dictionaries, with which a worker starts quickly."""
    for language, words in WORDS.items():
        path = folder / "lexicons" / language / "sentiment.tsv"
        path.parent.mkdir(parents=True)
        path.write_text(
            "term\tvalue\n" + "".join(f"{word}\t{value}\n" for word, value in words.items() if value)
        )
    return str(folder / "lexicons")


def make_articles(count, seed=0, sentences=4):
    """Distinct articles, of which one in ten is a wire copy of another."""
    chance, now, articles = random.Random(seed), datetime.now(UTC), []
    for number in range(count):
        own = {"id": f"{seed}-{number}", "source": f"outlet-{chance.randrange(12)}.example"}
        if articles and chance.random() < 0.1:
            articles.append(chance.choice(articles) | own)
            continue
        language = chance.choice(["en", "en", "en", "de"])
        title, *text = (
            FRAMES[language].format(
                chance.choice(NAMES), chance.choice([*WORDS[language]]), f"n{seed}x{number}x{place}"
            )
            for place in range(1 + sentences)
        )
        published = (now - chance.choice(AGES)).isoformat()
        articles.append(
            own | {"title": title, "text": " ".join(text), "language": language, "published": published}
        )
    return articles
