import csv
import io
import json
import os
import pty
import subprocess
import sys
from datetime import UTC, datetime, timedelta

import pytest

from newsvane.cli import main

DATED = [
    {"id": "a", "published": "2024-03-01T09:00:00Z", "text": "Norvia is terrible."},
    {"id": "b", "published": "2024-03-03T09:00:00Z", "text": "Norvia is excellent."},
]


@pytest.fixture
def arguments(tmp_path):
    def write(articles):
        (tmp_path / "names.csv").write_text("name,type\nNorvia,organization\n", encoding="utf-8")
        lines = (line if isinstance(line, str) else json.dumps(line) for line in articles)
        (tmp_path / "news.jsonl").write_text("\n".join(lines), encoding="utf-8")
        names = str(tmp_path / "names.csv")
        return [
            "report",
            str(tmp_path / "news.jsonl"),
            "--language=en",
            "--profile=paper",
            "--entities",
            names,
        ]

    return write


@pytest.fixture
def report(arguments, capsys):
    def run(articles, *options):
        assert main([*arguments(articles), *options]) == 0
        [record] = map(json.loads, capsys.readouterr().out.splitlines())
        return record["as_of"], {name: window["articles"] for name, window in record["windows"].items()}

    return run


@pytest.mark.parametrize("order", [1, -1])
def test_windows_end_at_the_newest_article(report, order):
    assert report(DATED[::order]) == ("2024-03-03T09:00:00Z", {"1h": 1, "24h": 1, "7d": 2})


def test_at_leaves_out_later_articles(report):
    assert report(DATED, "--at", "2024-03-01 12:00") == ("2024-03-01T12:00:00Z", {"1h": 0, "24h": 1, "7d": 1})


@pytest.mark.parametrize("published", [None, "2099-01-01T00:00:00Z"])
@pytest.mark.parametrize("options", [(), ("--at", "2024-03-03T09:00:00Z")])
def test_an_article_without_a_believable_date_is_in_every_window_and_moves_none(report, published, options):
    articles = [{"published": published, "text": "Norvia opened an office."}, *DATED]
    assert report(articles, *options) == ("2024-03-03T09:00:00Z", {"1h": 2, "24h": 2, "7d": 3})


def test_a_date_slightly_ahead_pushes_no_undated_article_out(report):
    soon = (datetime.now(UTC) + timedelta(minutes=50)).isoformat()
    articles = [{"text": "Norvia opened an office."}, {"published": soon, "text": "Norvia is excellent."}]
    assert report(articles, "--windows", "5m")[1] == {"5m": 2}


def test_late_articles_and_bad_lines_are_reported(arguments, capsys):
    assert main([*arguments([DATED[0], "{oops", DATED[1]]), "--windows", "1d"]) == 1
    out, err = capsys.readouterr()
    assert json.loads(out)["windows"]["1d"]["positive"] == 1
    assert "news.jsonl:2" in err
    assert "older than the longest window, 1d: 1" in err


@pytest.mark.parametrize("articles", [[], [{"text": "3:1"}]])
def test_no_mentions_give_no_records(arguments, capsys, articles):
    assert main(arguments(articles)) == 0
    assert capsys.readouterr().out == ""


@pytest.mark.parametrize("option", ["--at=soon", "--windows=1", "--top=0"])
def test_a_bad_option_gets_one_line(arguments, capsys, option):
    assert main([*arguments(DATED), option]) == 1
    assert capsys.readouterr().err.count("\n") == 1


def test_csv_is_safe_in_a_spreadsheet(arguments):
    article = {"text": '=HYPERLINK("x") is terrible.', "targets": [{"start": 0, "end": 15, "entity": "@Ж"}]}
    command = [sys.executable, "-m", "newsvane", *arguments([article]), "--csv"]
    rows = list(csv.DictReader(io.StringIO(subprocess.check_output(command, encoding="utf-8"))))
    assert [row["window"] for row in rows] == ["1h", "24h", "7d"]
    assert (rows[0]["entity"], rows[0]["name"], rows[0]["score"]) == ("'@Ж", '\'=HYPERLINK("x")', "-1")


def test_a_terminal_gets_a_table(arguments):
    ours, theirs = pty.openpty()
    subprocess.run([sys.executable, "-m", "newsvane", *arguments(DATED)], stdout=theirs, check=True)
    shown = os.read(ours, 1 << 16).decode()
    os.close(ours)
    os.close(theirs)
    assert "Polarity" in shown
    assert "Norvia" in shown


def test_two_spellings_of_one_entity_in_a_sentence_are_two_mentions(tmp_path, capsys):
    targets = [{"start": 0, "end": 6, "entity": "nv"}, {"start": 11, "end": 14, "entity": "nv"}]
    (tmp_path / "a.jsonl").write_text(
        json.dumps({"text": "Norvia and NVG", "language": "en", "targets": targets})
    )
    assert main(["report", str(tmp_path / "a.jsonl")]) == 0
    assert json.loads(capsys.readouterr().out)["windows"]["1h"]["neutral"] == 2
