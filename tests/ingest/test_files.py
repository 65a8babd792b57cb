import csv
import gzip
import io
import json
import subprocess
import sys
import tracemalloc

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from newsvane.ingest import read_articles
from newsvane.ingest.source import MAX_DOCUMENT_BYTES
from newsvane.settings import Settings

RECORDS = [
    {
        "title": "Norvia gagne à Genève",
        "text": 'Été réussi, dit-elle; "très bien".',
        "published": "2024-03-19",
    },
    {"title": "Acme déçoit", "text": "Première ligne.\nDeuxième ligne.", "published": "2024-03-20"},
]
LINES = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in RECORDS)
RENAMED = [
    {"Headline": r["title"], "description": "x", "content": r["text"], "publishedAt": r["published"]}
    for r in RECORDS
]


def table(records=RECORDS, **dialect):
    text = io.StringIO()
    writer = csv.DictWriter(text, records[0], **dialect)
    writer.writeheader()
    writer.writerows(records)
    return text.getvalue()


FORMS = {
    "lines.jsonl": LINES.encode(),
    "lines-without-a-suffix": LINES.encode(),
    "lines.json": LINES.encode(),
    "bom-crlf.jsonl": LINES.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
    "cr.jsonl": LINES.replace("\n", "\r").encode(),
    "powershell.jsonl": LINES.encode("utf-16"),
    "zipped.jsonl.gz": gzip.compress(LINES.encode()),
    "array.json": json.dumps(RECORDS).encode(),
    "indented.json.gz": gzip.compress(json.dumps(RECORDS, indent=2).encode()),
    "from-jq.jsonl": "\n".join(json.dumps(record, indent=2) for record in RECORDS).encode(),
    "answer.json": json.dumps({"status": "ok", "articles": RENAMED}).encode(),
    "comma.csv": table().encode(),
    "table-without-a-suffix": table().encode(),
    "renamed.tsv": table(RENAMED, delimiter="\t").encode("utf-16"),
    "excel.csv": ("sep=;\r\n" + table(delimiter=";") + ";;\r\n").encode("cp1252"),
    "titled.csv": ("Headline\n\n" + table()).encode("utf-8-sig"),
    "zipped.csv.gz": gzip.compress(table().encode()),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_articles(read, name):
    articles, errors = read(FORMS[name], name)
    found = [{"title": a.title, "text": a.text, "published": str(a.published.date())} for a in articles]
    assert (found, errors) == (RECORDS, [])


def test_other_field_names(read):
    record = {"body": "Gut.", "lang": "de_AT", "link": "https://a.example/1", "source": {"name": "Der Bote"}}
    [article], _ = read(json.dumps(record | {"country": float("nan")}).encode())
    assert (article.text, article.language, article.id) == ("Gut.", "de", "https://a.example/1")
    assert (article.source, article.country) == ("Der Bote", None)


@pytest.mark.parametrize(
    ("name", "content", "error"),
    [
        ("a.jsonl", b'{"title":"A"}\n\n{oops\n{"title":"B"}', "a.jsonl:3: not JSON"),
        ("a", b'oops\n{"title":"A"}\n{"title":"B"}', "a:1: not JSON"),
        ("a.jsonl", b'{"title":"A"}\n[1]\n{"title":"B"}', "a.jsonl:2: an article must be a JSON object"),
        ("a.jsonl", b'{"title":"A"}\n{"title":"\xe9"}\n{"title":"B"}', "a.jsonl:2: cannot decode"),
        ("a.jsonl", b'{"title":"A"}\n' + b"[" * 99_999 + b'\n{"title":"B"}', "a.jsonl:2: not JSON"),
        ("a.json", b'[{"title":"A"},\n{"id":"1"},\n{"title":"B"}]', "a.json:2: the article has neither"),
        ("a.json", b'[{"title":"A"},\n{"title":"B"},\n', "a.json:3: it is cut short"),
        ("a.json", b'[{"title":"A"},\n{"title":"B"},\n{\noops}]', "a.json:4: not JSON"),
        ("a.json", b'{"articles":[{"title":"A"},7,{"title":"B"}]}', "a.json:1 item 2: an article must"),
        ("a.csv", b'title,text\nA,"x\ny"\nC,x,y\nB,x', "a.csv:4: 3 cells under 2 columns"),
        ("a.csv", b'title,text\nA,x\nB,x\nC,"x\nD,y', "a.csv:4: a quotation mark is not closed"),
        ("a.csv", b"title,date\nA,\nC,01/02/2024\nB,", "a.csv:3: `published`: cannot read the date"),
        ("a.gz", gzip.compress(b'{"title":"A"}\n{"title":"B"}\n')[:-4], "a.gz: cannot read it"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_record_is_placed_and_the_rest_are_read(read, name, content, error):
    articles, [found] = read(content, name)
    assert [article.title for article in articles] == ["A", "B"]
    assert found.startswith(error)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.xlsx", b"PK\x03\x04", "save it as CSV"),
        ("a.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0", "not text"),
        ("a.csv", b"name,age\nAda,3\n", "no header row"),
        ("a.html", b"<html><body>News</body></html>", "not RSS, Atom or JSON Feed"),
        ("a.txt", b"word " * 300_000, "--lines"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_says_why(read, name, content, cause):
    articles, [error] = read(content, name)
    assert not articles and cause in error


def test_missing_and_empty_files(read):
    assert read("absent.jsonl") == ([], ["absent.jsonl: cannot read it: No such file or directory"])
    assert read(b"", "a.csv") == read(b"\n", "a.json") == read(b"[]") == ([], [])


def test_an_endless_line_is_skipped(read):
    articles, errors = read(b'{"text":"' + b"a" * MAX_DOCUMENT_BYTES + b'"}\n{oops\n{"title":"B"}', "a.jsonl")
    assert [article.title for article in articles] == ["B"]
    assert errors[0] == "a.jsonl:1: the line is over 16 MB" and errors[1].startswith("a.jsonl:2: ")


def test_plain_text_is_one_article_or_one_for_each_line(read):
    text = "[Update] Norvia wins, again.\n\nAcme loses."
    assert [article.text for article in read(text.encode())[0]] == [text]
    assert [article.text for article in read(text.encode(), lines=True)[0]] == text.split("\n\n")


def test_one_column_keeps_its_commas(read):
    assert [a.title for a in read(b'title\nA, b\n"C, d"\n', "a.csv")[0]] == ["A, b", "C, d"]


def test_date_order(read):
    [article], _ = read(b"title,date\nA,01/02/2024", "a.csv", date_order="mdy")
    assert article.published.month == 1


@pytest.mark.parametrize("suffix", ["jsonl", "json", "csv"])
def test_memory_does_not_grow_with_the_file(tmp_path, suffix):
    records = [{"text": "word " * 2_000}] * 1_500
    content = {
        "jsonl": "\n".join(map(json.dumps, records)),
        "json": json.dumps(records),
        "csv": table(records),
    }
    path = tmp_path / f"a.{suffix}"
    path.write_text(content[suffix])
    articles = read_articles([str(path)], Settings(), print)
    next(articles)
    tracemalloc.start()
    count = sum(1 for _ in articles)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 1_499 and peak < path.stat().st_size / 5


@settings(derandomize=True, deadline=None, max_examples=40, suppress_health_check=list(HealthCheck))
@given(st.lists(st.text('ab ,;"[]{}\\\n\té', max_size=20).map("x{}x".format), min_size=1, max_size=5))
def test_any_text_survives_every_format(read, texts):
    records = [{"id": "1", "text": text} for text in texts]
    for name, content in [
        ("a.jsonl", "\n".join(map(json.dumps, records))),
        ("a.json", json.dumps(records, indent=1)),
        ("a.csv", table(records)),
    ]:
        assert [article.text for article in read(content.encode(), name)[0]] == texts


def test_importing_the_reader_loads_no_heavy_library():
    code = "import sys, newsvane.ingest; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"aiohttp", "aiokafka", "babel", "chardet", "feedparser", "lxml", "numpy"} & set(
        loaded.split()
    )
