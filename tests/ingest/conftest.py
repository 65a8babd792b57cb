import pytest

from newsvane.ingest import read_articles
from newsvane.settings import Settings
from tests.ingest.server import running_site


@pytest.fixture
def site():
    with running_site() as site:
        yield site


@pytest.fixture
def other_site():
    with running_site() as site:
        yield site


@pytest.fixture
def read(tmp_path, monkeypatch):
    """Read an address, or bytes saved under a name. Gives the articles and the lines of errors."""
    monkeypatch.chdir(tmp_path)

    def read(source, name="input", **settings):
        if isinstance(source, bytes):
            (tmp_path / name).write_bytes(source)
            source = name
        errors = []
        found = read_articles(
            [source], Settings(**settings), lambda *fault: errors.append("{}: {}".format(*fault))
        )
        return [article for _, article in found], errors

    return read
