import pytest

from newsvane import Analyzer, NewsvaneError
from newsvane.lexicon.tables import read_table

TEXT = "Nørvia Sjø, NVS and Acme, Inc. are sunny."
CLEAN = 'id,name,type,aliases\nnv,Nørvia Sjø,organization,NVS|Norvia\n,"Acme, Inc.",,\n'


def found(path, text=TEXT, language="en"):
    return [(m.entity, m.type) for m in Analyzer(language=language, entities=path).analyze(text).mentions]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("NVS|Norvia", "Nor\0via; NVS").encode(),
        b"My watchlist\n\n" + CLEAN.replace("\n", "\n,,,\n").encode(),
        "sep=;\nID;Name;Type;Aliases;X\nnv; Nørvia Sjø ;Organisation;NVS | Norvia;x\n;Acme, Inc.\n".encode(),
        "Aliases\tName\tId\tType\nNVS\tNørvia Sjø\tnv\tCompany\n\tAcme, Inc.\n".encode(),
    ],
)
def test_an_entity_list_reads_the_same_however_it_was_saved(tmp_path, content):
    (tmp_path / "names.csv").write_bytes(content)
    assert found(tmp_path / "names.csv") == [("nv", "organization")] * 2 + [("acme-inc", "concept")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Norvia\nAcme\n", r"names.csv:1: the header row must name the columns: name"),
        ("name,type\nNorvia,robot\n", r"names.csv:2: the type 'robot'"),
        ("id,name\nnv,\n", r"names.csv:2: the row has no name"),
        ("name,type\nAcme, Inc.,person\n", r"names.csv:2: 3 cells under 2 columns"),
        ('name,type\n"Acme,person\nNorvia,person\n', r"names.csv:2: a quotation mark is not closed"),
        ("id,name,type\na,Acme,person\na,Norvia,country\n", r"names.csv:3: the id 'a' stands above"),
    ],
)
def test_a_mistake_in_an_entity_list_names_its_line(tmp_path, content, message):
    (tmp_path / "names.csv").write_text(content)
    with pytest.raises(NewsvaneError, match=message):
        Analyzer(entities=tmp_path / "names.csv")


def test_the_users_entities_win_and_take_over_a_shipped_one_of_their_name(tmp_path):
    path = tmp_path / "names.csv"
    path.write_text("id,name,type,aliases,aliases_ru\nfr,France,,,\nk,Kenya Ltd,organization,Kenya,Кенияко\n")
    assert found(path, "France, Kenya, Кенияко") == [("fr", "country"), ("k", "organization")]
    assert found(path, "Франция и Кенияко", "ru") == [("fr", "country"), ("k", "organization")]


def test_a_shared_alias_is_settled_within_the_article_or_left_out(tmp_path):
    path = tmp_path / "names.csv"
    path.write_text("name,aliases\nNorvia Steel,Norvia\nNorvia Air,Norvia\n")
    assert found(path, "Norvia grew.") == []
    assert [entity for entity, _ in found(path, "Norvia grew. Norvia Air said so.")] == ["norvia-air"] * 2
    assert len(found(path, "Norvia Steel and Norvia Air met. Norvia grew.")) == 2


def dictionary(tmp_path, content):
    (tmp_path / "en").mkdir()
    (tmp_path / "en" / "sentiment.tsv").write_text(content)
    return Analyzer(language="en", lexicons=tmp_path, profile="paper")


@pytest.mark.parametrize(
    "content",
    [
        "term\tvalue\nsunny\t-1.5\n",
        "Words\n\nTerm;Value;Note\nSunny;−1,5;x\n;;\n",
        'term,value\n"sunny", -1.5',
    ],
)
def test_a_folder_with_only_a_sentiment_list_replaces_the_shipped_terms(tmp_path, content):
    analyzer = dictionary(tmp_path, content)
    assert analyzer.languages == {"en"}
    assert analyzer.analyze("Kenya is not sunny but excellent").mentions[0].score == -1.5


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("rainy\tbad", "not a number"),
        ("rainy\tnan", "not a number"),
        ("*ny\t2", "only end a word"),
        ("Sunny\t4", "another value"),
    ],
)
def test_a_mistake_in_a_dictionary_names_its_line(tmp_path, row, message):
    with pytest.raises(NewsvaneError, match=rf"sentiment.tsv:3: .*{message}"):
        dictionary(tmp_path, f"term\tvalue\nsunny\t2\n{row}\n").analyze("Kenya")


def test_a_later_format_is_refused(tmp_path):
    (tmp_path / "VERSION").write_text("2\n")
    with pytest.raises(NewsvaneError, match="format 2"):
        dictionary(tmp_path, "term\tvalue\n")


def test_only_a_spreadsheets_quotation_marks_are_taken_off(tmp_path):
    (tmp_path / "a.tsv").write_text('text\tnote\n"No," she said, "never."\ta|text|b|c\n"a ""b"""\n')
    assert [row["text"] for _, row in read_table(tmp_path / "a.tsv", ["text"])] == [
        '"No," she said, "never."',
        'a "b"',
    ]
