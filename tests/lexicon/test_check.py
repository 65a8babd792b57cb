import pytest

from newsvane.cli import main


def check(tmp_path, capsys, **files):
    (tmp_path / "en").mkdir()
    for name, content in ({"sentiment": "term\tvalue\ngood\t2\n"} | files).items():
        (tmp_path / "en" / f"{name}.tsv").write_text(content)
    status = main(["lexicon", "check", str(tmp_path)])
    return status, capsys.readouterr().out.replace(f"{tmp_path}/en/", "").splitlines()[:-1]


def test_a_clean_folder_has_no_findings(tmp_path, capsys):
    assert check(tmp_path, capsys) == (0, [])


def test_every_mistake_is_named_in_one_run(tmp_path, capsys):
    rows = "good\t2\nbad\tvery\n*ish\t2\nGOOD\t-2\nwell-run\t2\nwell run\t4\nx*\t2\n"
    status, lines = check(
        tmp_path, capsys, sentiment=f"term\tvalue\n{rows}", modifiers="term\tkind\nnot\tnope\n"
    )
    assert status == 1
    assert sorted(line.split(": ")[1] for line in lines) == [
        "modifiers.tsv:2",
        *(f"sentiment.tsv:{line}" for line in (3, 4, 5, 7, 8)),
    ]
    assert all(line.startswith("error") for line in lines)


@pytest.mark.parametrize(
    ("files", "status", "start", "detail"),
    [
        ({"sentiment": "term\tvalue\nwar*\t-2\n"}, 0, "warning: sentiment.tsv:2", "warm"),
        ({"sentiment": "term\tvalue\ngood\t2\nGood\t2\n"}, 0, "warning: sentiment.tsv:3", "repeats"),
        ({"sentiment": "term\tvalue\nchile\t-2\n"}, 0, "warning: sentiment.tsv:2", "name 'Chile'"),
        (
            {"sentiment": "term\tvalue\nprotest*\t-2\n", "identity": "terms\nCatholic|Protestant\n"},
            1,
            "error: sentiment.tsv:2",
            "identity word 'Protestant'",
        ),
        (
            {"examples": "text\tentity\tpolarity\nBo is good.\tBo\tpositive\nBo is.\tBo\tnegative\n"},
            1,
            "error: examples.tsv:3",
            "comes out neutral",
        ),
        (
            {"examples": "text\tentity\tpolarity\nIt is.\tNorvia\tneutral\n"},
            1,
            "error: examples.tsv:2",
            "Norvia",
        ),
        ({"corrections": "english\tterms\ngoood\tgut\n"}, 1, "error: corrections.tsv:2", "goood"),
        ({"modifiers": "word\tsort\n"}, 1, "error: modifiers.tsv:1", "header"),
    ],
)
def test_a_finding_has_its_file_and_line(tmp_path, capsys, files, status, start, detail):
    found, (line,) = check(tmp_path, capsys, **files)
    assert found == status
    assert line.startswith(start)
    assert detail in line


def test_a_neutral_row_settles_a_finding(tmp_path, capsys):
    sentiment = "term\tvalue\nprotest*\t-2\nprotestant*\t0\n"
    assert check(tmp_path, capsys, sentiment=sentiment, identity="terms\nProtestant\n") == (0, [])
