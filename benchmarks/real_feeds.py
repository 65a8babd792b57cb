"""Checks what becomes of every item in a folder of saved feeds, each named for its language: `de-faz.xml`.

python benchmarks/real_feeds.py FOLDER
"""

import re
import sys
from collections import Counter
from pathlib import Path

from newsvane.errors import NewsvaneError
from newsvane.ingest import Origin, read_articles
from newsvane.settings import Settings

# Counted apart from the parser, so that an item that it drops is missed here.
ITEM = re.compile(rb'<(?:item|entry)[\s>]|"date_published"')
# Tags, entities, replacement characters and the usual pairs of text that was decoded twice.
DIRT = re.compile("</?[a-z][^>]*>|&#?\\w+;|\ufffd|â€|[ÃÐÑ][\x80-\xbf]")


def main(folder: Path) -> None:
    counts: Counter[str] = Counter()

    def rejected(origin: Origin, error: NewsvaneError) -> None:
        counts["rejected"] += 1
        print(f"{origin}: {error}")

    for path in sorted(folder.iterdir()):
        counts["items"] += len(ITEM.findall(path.read_bytes()))
        for origin, article in read_articles([str(path)], Settings(), rejected):
            counts["articles"] += 1
            counts["without a date"] += article.published is None
            if dirt := DIRT.search(f"{article.title} {article.text}"):
                counts["unclean"] += 1
                print(f"{origin}: {dirt[0]!r} is left in the text")
            if article.language != path.name.partition("-")[0]:
                counts["in another language"] += 1
                print(f"{origin}: {article.language}: {article.title}")
    print(dict(counts))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
