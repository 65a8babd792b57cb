import json
import os
import pty
import select
import subprocess
import sys

from newsvane.cli import main
from newsvane.ingest import batches
from newsvane.settings import load_settings


def score(capsysbinary, *arguments):
    status = main(["score", *map(str, arguments)])
    captured = capsysbinary.readouterr()
    return status, [json.loads(line) for line in captured.out.splitlines()], captured.err.decode()


def test_bad_lines_are_reported_and_the_others_scored_in_order(tmp_path, capsysbinary):
    lines = [{"id": "a", "text": "Kenya wins"}, [], {"text": "Hej", "language": "sv"}]
    lines += [{"id": "b", "text": "Kenia", "language": "de"}, {"id": "c", "title": "Peru", "language": "en"}]
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, lines)))
    status, records, errors = score(capsysbinary, tmp_path / "in.jsonl")
    assert status == 1
    assert [(r["schema"], r["id"], r["mentions"][0]["entity"]) for r in records] == [
        (1, "a", "kenya"),
        (1, "b", "kenya"),
        (1, "c", "peru"),
    ]
    assert [line.split(": ")[0][-10:] for line in errors.splitlines()] == ["in.jsonl:2", "in.jsonl:3"]


def test_several_processes_write_what_one_does(tmp_path, capsysbinary, monkeypatch):
    monkeypatch.setattr(batches, "_MOST_CHARACTERS", 1500)
    records = ({"id": n, "text": f"Kenya wins {n}", "published": "2027-01-02T09:30:00Z"} for n in range(60))
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, records)))
    one, two = (
        score(capsysbinary, tmp_path / "in.jsonl", "--language", "en", "--jobs", jobs) for jobs in (1, 2)
    )
    assert one == two
    assert len(one[1]) == 60


def test_a_slow_pipe_is_scored_as_it_comes():
    command = [sys.executable, "-m", "newsvane", "score", "--language", "en", "--jobs", "2"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as child:
        for number in range(12):  # the last few go to other processes
            child.stdin.write(b'{"id": %d, "text": "Kenya wins"}\n' % number)
            assert select.select([child.stdout], [], [], 30)[0], "nothing came while the pipe was open"
            assert json.loads(child.stdout.readline())["id"] == str(number)
    assert child.returncode == 0


def test_a_terminal_shows_coloured_terms_and_none_of_the_texts_own_controls():
    reader, terminal = pty.openpty()
    command = [sys.executable, "-m", "newsvane", "score", "--sentences", "--language", "en", "--text"]
    environment = {name: value for name, value in os.environ.items() if name != "NO_COLOR"} | {
        "TERM": "xterm"
    }
    subprocess.run(
        [*command, "Kenya is corrupt [bold] \x1b]0;x"], stdout=terminal, env=environment, check=True
    )
    shown = os.read(reader, 2**16).decode()
    assert "\x1b[31mcorrupt" in shown
    assert "[bold]" in shown
    assert "classifier" in shown
    assert "\x1b]" not in shown


def test_help_imports_no_heavy_library():
    code = "import sys, newsvane.cli; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout.split()
    assert not {"numpy", "faust", "aiokafka", "aiohttp", "rich"} & set(loaded)


def test_options_win_over_variables_and_variables_over_the_file(tmp_path, monkeypatch):
    (tmp_path / "newsvane.toml").write_text('threshold = 5\nprofile = "paper"\nweb-port = 1\n')
    monkeypatch.setenv("NEWSVANE_THRESHOLD", "4")
    monkeypatch.setenv("NEWSVANE_WEB_PORT", "2")
    settings = load_settings({"web_port": "3"}, str(tmp_path / "newsvane.toml"))
    assert (settings.profile, settings.threshold, settings.web_port) == ("paper", 4, 3)
