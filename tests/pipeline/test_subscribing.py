import re
import sys
from pathlib import Path

from newsvane.processes import Child
from tests.pipeline.harness import wait_until

PAGE = (Path(__file__).parents[2] / "docs" / "subscribing.md").read_text()


def test_the_documented_client_prints_what_the_page_says(stream, tmp_path):
    [program], [expected] = (
        re.findall(rf"```{kind}\n(.*?)```", PAGE, re.DOTALL) for kind in ("python", "text")
    )
    program = program.replace("127.0.0.1:9092", stream.settings.broker)
    program = program.replace('"newsvane.', f'"{stream.settings.prefix}.')
    stream.start_worker()
    with (tmp_path / "out").open("w") as out:
        client = Child([sys.executable, "-c", program], stdout=out)
    try:
        assert wait_until((tmp_path / "out").read_text, "the client's output") == expected
    finally:
        client.stop()
