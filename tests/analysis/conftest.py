import pytest

from newsvane import Analyzer


@pytest.fixture
def knowing(tmp_path):
    """An analyzer with the shipped dictionaries that also knows the given names."""

    def make(*names, language="en", **options):
        path = tmp_path / "entities.csv"
        path.write_text("name,type\n" + "".join(f"{name},organization\n" for name in names), encoding="utf-8")
        return Analyzer(language=language, entities=path, **options)

    return make


@pytest.fixture(scope="session")
def english(tmp_path_factory):
    path = tmp_path_factory.mktemp("names") / "entities.csv"
    path.write_text("name,type\nNorvia,organization\nAcme,organization\nBest Trust Bank,organization\n")
    return Analyzer(language="en", entities=path)
