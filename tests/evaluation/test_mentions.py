import json

import pytest

from newsvane.cli import main
from newsvane.evaluation.measures import Confusion

NAMES = {-1: "negative", 0: "neutral", 1: "positive"}


def labelled(path, rows):
    """Each row is a sentence that starts with a one-word name, and its label."""
    records = (
        {"text": text, "targets": [{"start": 0, "end": text.index(" "), "polarity": NAMES[label]}]}
        for text, label in rows
    )
    path.write_text("\n".join(map(json.dumps, records)))
    return str(path)


def evaluate(capsys, *arguments):
    assert main(["evaluate", *map(str, arguments), "--profile", "paper"]) == 0
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_the_measures_on_a_table_worked_by_hand():
    confusion = Confusion([1, 1, 0, 0, 0, 0, -1, -1], [1, 0, 0, 0, 0, -1, -1, 1])
    assert (confusion.accuracy, confusion.all_neutral, confusion.random) == (5 / 8, 4 / 8, 24 / 64)
    assert confusion.kappa == pytest.approx(0.4)
    assert (confusion.precision("neutral"), confusion.recall("positive_or_negative")) == (3 / 4, 2 / 4)
    assert confusion.macro_f1 == pytest.approx((1 / 2 + 3 / 4 + 1 / 2) / 3)


def test_tables_two_and_three(tmp_path, capsys):
    rows = (
        [("Kenya is good", 1)] * 5
        + [("Peru is bad", 1)] * 2
        + [("Chile is bad", 0)] * 2
        + [("Cuba is bad", -1)]
    )
    mentions, *entities = evaluate(capsys, "mentions", labelled(tmp_path / "gold.en.jsonl", rows))
    assert (mentions["accuracy"], mentions["positive_precision"], mentions["negative_precision"]) == (
        0.6,
        1,
        0.2,
    )
    assert [(e["gate"], e["precision"], e["entities"], e["precision_with_neutral"]) for e in entities] == [
        ("threshold 1", 0.6667, 3, 0.5),
        ("threshold 2", 0.5, 2, 0.3333),
        ("threshold 3", 1, 1, 1),
        ("paper gate", 0.5, 2, 0.3333),
    ]


def test_labels_are_projected_by_entity_id(tmp_path, capsys):
    gold = labelled(
        tmp_path / "gold.en.jsonl", [("France is good", 1), ("Kenya is bad", -1), ("Peru is bad", -1)]
    )
    (tmp_path / "news.de").write_text("Gut ist Frankreich\nEs ist schlecht\nPeru ist gut\n")
    projected = evaluate(capsys, "mentions", gold, "--project", tmp_path / "news.de")[1]
    assert (projected["data"], projected["mentions"], projected["accuracy"]) == ("news.de", 2, 0.5)


def test_agreement_between_labels_and_between_languages(tmp_path, capsys):
    first = labelled(tmp_path / "a.jsonl", [("A b", 1), ("A c", 0), ("A d", -1), ("A e", 0)])
    second = labelled(tmp_path / "b.jsonl", [("A b", 1), ("A c", 0), ("A d", 0), ("A e", 0)])
    (record,) = evaluate(capsys, "agreement", first, second)
    assert (record["all"], record["positive"], record["neutral"], record["negative"]) == (0.75, 1, 0.8, 0)

    (tmp_path / "news.en").write_text("France is good\nKenya is bad\n")
    (tmp_path / "news.de").write_text("Frankreich ist gut\nKenia ist schlecht\n")
    (record,) = evaluate(capsys, "parallel", tmp_path / "news")
    assert (record["data"], record["mentions"], record["kappa"]) == ("en / de", 2, 1)


def test_a_bad_label_names_its_line(tmp_path, capsys):
    (tmp_path / "gold.en.jsonl").write_text(
        '\n{"text": "A b", "targets": [{"start": 0, "end": 1, "polarity": 3}]}'
    )
    assert main(["evaluate", "mentions", str(tmp_path / "gold.en.jsonl")]) == 1
    assert "gold.en.jsonl:2: the polarity 3" in capsys.readouterr().err
